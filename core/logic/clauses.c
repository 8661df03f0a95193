#include "core/logic/clauses.h"

#include <string.h>

#include "core/logic/amounts.h"
#include "core/logic/conditions.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/numerals.h"
#include "core/logic/places.h"
#include "core/logic/quantifiers.h"
#include "core/logic/requirements.h"
#include "core/logic/uses.h"
#include "core/logic/verb_phrases.h"

const ergo_formula *ergo_say_of(ergo_reader *reader, ergo_referent *referent, ergo_setting setting,
                                const void *context)
{
    setting.subject = referent;
    if (!setting.condition)
        reader->main_subject = referent;
    const ergo_formula *said = ergo_read_verb_phrase(reader, context, setting, NULL);
    ergo_keep_antecedent(reader, context, setting);
    reader->last_said = context;
    return said;
}

bool ergo_is_empty_subject(const ergo_chart_phrase *subject, const ergo_chart_phrase *said)
{
    const ergo_lexeme *last = &said->words[said->count - 1];
    if (subject->count != 1 || !ergo_lexeme_is(subject->words, "it"))
        return false;
    for (const ergo_lexeme *word = said->words; word <= last; word++)
        for (size_t i = 0; i < word->n_uses; i++)
            if (ergo_word_is(word->uses[i].lemma, ERGO_WORD_WEATHER))
                return true;
    return said->count <= 4 &&
           (ergo_word_is(last->text, ERGO_WORD_TIME_NOUN) ||
            ergo_word_is(last->text, ERGO_WORD_PART_OF_WEEK) ||
            (last->unit && strcmp(last->unit, ERGO_UNIT_CLOCK) == 0)) &&
           !ergo_holds_word(said, ERGO_WORD_PREPOSITION);
}

/* "A permit is needed" is about no permit in particular, nor about each. */
static bool is_any_one(const ergo_chart_phrase *subject, const ergo_chart_phrase *said,
                       ergo_setting setting)
{
    const bool indefinite = ergo_starts_with(subject, ERGO_WORD_INDEFINITE) ||
                            ergo_lexeme_is(subject->words, "no") ||
                            (subject->construction == ERGO_NP_BARE &&
                             (subject->words->opens || !subject->words->capital) &&
                             ergo_wordnet_has(subject->words[subject->count - 1].text, ERGO_NOUN));
    const ergo_chart_phrase *noun = subject->parts[subject->parts[1] != NULL];
    if (!indefinite || !noun || noun->category > ERGO_NOMINAL || setting.exception)
        return false;
    while (noun->parts[1])
        noun = noun->parts[1];
    bool passive = false;
    while (said && (said->construction == ERGO_AUXILIARY || said->construction == ERGO_DENY)) {
        passive |= said->parts[0]->category == ERGO_BE;
        said = said->parts[said->construction == ERGO_AUXILIARY];
    }
    while (said && said->construction == ERGO_COMPLETED)
        said = said->parts[0];
    const ergo_chart_phrase *head =
        said && said->category == ERGO_VO && !said->parts[1] && said->construction == ERGO_OBJECTS
            ? said->parts[0]
            : said;
    return passive && head && head->use && !(head->form & ERGO_FORM_ING) && noun->use &&
           !ergo_wordnet_is_person(noun->use->lemma) &&
           ergo_word_is(head->use->lemma, ERGO_WORD_OF_ANY_ONE);
}

static bool is_shared_amount(const ergo_chart_phrase *subject, const ergo_chart_phrase *said,
                             ergo_setting setting)
{
    if (!(subject->form & ERGO_FORM_AND) || setting.copular ||
        ergo_holds_word(said, ERGO_WORD_OF_THE_PAIR) || !subject->words[subject->count - 1].capital)
        return false;
    while (said->construction == ERGO_AUXILIARY && said->parts[1])
        said = said->parts[1];
    for (; said->construction == ERGO_COMPLETED; said = said->parts[0])
        if (said->parts[1]->category == ERGO_AMOUNT &&
            (!ergo_starts_with(said->parts[1], ERGO_WORD_PREPOSITION) ||
             ergo_starts_with(said->parts[1], ERGO_WORD_BEFORE_AGE)))
            return true;
    return false;
}

static const ergo_formula *read_subject(ergo_reader *reader, const ergo_chart_phrase *subject,
                                        const ergo_chart_phrase *said, ergo_setting setting)
{
    setting.subject = NULL;
    /* "It is the council that decides" is about no "it". */
    if (subject->count == 1 && ergo_lexeme_is(subject->words, "it") &&
        ergo_starts_with(said, ERGO_WORD_BE_ONE) && said->count > 2 &&
        ergo_lexeme_is(said->words + 1, "the") && ergo_holds_word(said, ERGO_WORD_RELATIVE))
        return ergo_reader_fail(reader);
    /* "You need a badge to enter" and "You cannot enter without one" are rules for anyone. */
    setting.conditional |=
        ergo_starts_with(subject, ERGO_WORD_YOU) && !reader->asking && !setting.condition &&
        ((setting.modal && (ergo_word_within(said->words, said->count, "without") ||
                            !strcasestr(reader->later, "you"))) ||
         (ergo_lexeme_is(said->words, "need") && ergo_word_within(said->words, said->count, "to")));
    /* "Ann and Bo are not both here" denies the pair. */
    for (size_t i = 0;
         subject->construction == ERGO_JOIN_AND && i + 1 < ERGO_MIN(said->count, (size_t)4); i++)
        if (!setting.denial_lifted && ergo_word_is(said->words[i].text, ERGO_WORD_NOT) &&
            ergo_lexeme_is(&said->words[i + 1], "both")) {
            setting.denial_lifted = setting.general = true;
            return ergo_not(reader->arena, read_subject(reader, subject, said, setting));
        }
    /* "Ann and Bo paid $100" may be said of each, or of the pair. */
    reader->failed |= is_shared_amount(subject, said, setting);
    if (is_any_one(subject, said, setting)) {
        setting.general = true;
        return ergo_read_noun_phrase(reader, subject, ERGO_AS_OBJECT, setting,
                                     (ergo_scope){ergo_say_of, said});
    }
    /* "All that glitters is not gold" may mean that not all is. */
    reader->failed |= subject->construction == ERGO_NP_WHOEVER &&
                      ergo_lexeme_is(subject->words, "all") && said->count > 1 &&
                      ergo_lexeme_is(said->words + 1, "not");
    if (!ergo_is_empty_subject(subject, said))
        return ergo_read_noun_phrase(reader, subject, ERGO_AS_SUBJECT, setting,
                                     (ergo_scope){ergo_say_of, said});
    ergo_referent *it = ergo_referent_fixed(reader, "it", false);
    return it ? ergo_say_of(reader, it, setting, said) : ergo_true();
}

/* "To vote, a member must have paid": whoever may vote, or does, has paid. */
static const ergo_formula *say_purpose(ergo_reader *reader, ergo_referent *referent,
                                       ergo_setting setting, const void *context)
{
    const ergo_chart_phrase *phrase = context;
    setting.subject = referent;
    const ergo_formula *may = ergo_read_may_or_does(reader, phrase->parts[2], setting);
    ergo_keep_demand(reader, phrase->parts[1], referent, false);
    return ergo_require(
        reader, may,
        ergo_read_verb_phrase(reader, phrase->parts[1],
                              (ergo_setting){.condition = true, .subject = referent}, NULL));
}

static ergo_referent *whoever_reads(ergo_reader *reader, ergo_setting setting)
{
    static const ergo_lexeme you = {.text = "you"};
    return ergo_pronoun_resolve(reader, &(ergo_chart_phrase){.words = &you, .count = 1},
                                ERGO_AS_SUBJECT, setting);
}

/* "Smoking is prohibited" is "You may not smoke". */
static const ergo_formula *read_permission(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                           ergo_setting setting)
{
    const ergo_chart_phrase *rest = phrase->parts[2];
    ergo_referent *subject = whoever_reads(reader, (ergo_setting){.conditional = true});
    /* "allowed for residents" says who may, and "banned by the lease" who says so. */
    if (!subject || (rest && (setting.fronted || ergo_holds_word(rest, ERGO_WORD_FOR_OR_BY))))
        return ergo_reader_fail(reader);
    setting.modality = ERGO_MAY;
    setting.auxiliary = "may";
    setting.general = true;
    setting.negated = !ergo_starts_with(phrase->parts[1], ERGO_WORD_PERMITS);
    setting.bans = ergo_starts_with(phrase->parts[1], ERGO_WORD_FORBIDS);
    setting.fronted = rest ? rest : setting.fronted;
    const ergo_formula *may = ergo_say_of(reader, subject, setting, phrase->parts[0]);
    return setting.negated ? ergo_not(reader->arena, may) : may;
}

/* "If the light is red, stop" tells whoever reads it what they must do. */
static const ergo_formula *read_command(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    setting.conditional |= phrase->parts[0]->construction == ERGO_DENY;
    ergo_referent *subject = whoever_reads(reader, setting);
    if (!subject || !setting.conditional || reader->asking)
        return ergo_reader_fail(reader);
    setting.modality = ERGO_MUST;
    setting.auxiliary = "must";
    setting.forbids_if_denied = true;
    return ergo_say_of(reader, subject, setting, phrase->parts[0]);
}

/* A copy of a verb phrase that ends in `complement`, in place of one of the same category. */
static const ergo_chart_phrase *with_last_complement(ergo_reader *reader,
                                                     const ergo_chart_phrase *phrase,
                                                     const ergo_chart_phrase *complement)
{
    if (!phrase || phrase->category == complement->category)
        return phrase ? complement : NULL;
    const bool open =
        phrase->construction == ERGO_AUXILIARY || phrase->construction == ERGO_COMPLETED;
    const ergo_chart_phrase *last =
        open ? with_last_complement(reader, phrase->parts[1], complement) : NULL;
    ergo_chart_phrase *copy = last ? ERGO_NEW(reader->arena, ergo_chart_phrase, 1) : NULL;
    if (copy) {
        *copy = *phrase;
        copy->parts[1] = last;
    }
    return copy;
}

/* "P" is "P is true". */
static const ergo_formula *read_letter(ergo_reader *reader, const ergo_chart_phrase *letter)
{
    ergo_referent draft = {.head = letter->words->text,
                           .shown = letter->words->written,
                           .named = true,
                           .definite = true,
                           .description = ergo_true()};
    ERGO_PUSH(reader->arena, &draft.words, draft.head);
    ergo_referent *referent = ergo_referent_find(reader, &draft);
    referent = referent ? referent : ergo_referent_keep(reader, &draft);
    if (!referent)
        return ergo_true();
    return ergo_atom(reader->arena, &(ergo_logic_frame){"true",
                                                        ERGO_ADJECTIVE,
                                                        ERGO_DOES,
                                                        {{"object", referent, true, ""}},
                                                        1,
                                                        .auxiliary = "is",
                                                        .verb = "true",
                                                        .base = "true"});
}

/* "At least five trustees are present" gives an amount: how many trustees are present. */
static const ergo_formula *read_counted(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    const ergo_chart_phrase *amount = phrase->parts[0], *quantity = amount->parts[1];
    if (amount->construction != ERGO_PAIR || quantity->category != ERGO_QUANTITY ||
        !quantity->parts[1] || quantity->parts[2] || quantity->words->unit)
        return ergo_reader_fail(reader);
    ergo_take_tense(phrase->parts[1], &setting);
    setting.subject = ergo_opaque_referent(reader, quantity->parts[1], NULL);
    const ergo_formula *said = setting.subject
                                   ? ergo_read_verb_phrase(reader, phrase->parts[1], setting, NULL)
                                   : ergo_true();
    if (!said->frame || said->frame->unit || said->frame->place.placing || said->frame->modality)
        return ergo_reader_fail(reader);
    /* "Two members voted" may be said though more did. */
    reader->partial |= !amount->parts[0];
    return ergo_read_threshold(reader, amount, *said->frame, setting);
}

/* "At the time of the accident, he was not insured", where no rule speaks of an accident. */
static bool is_only_occasion(const ergo_reader *reader, const ergo_chart_phrase *fronted,
                             ergo_setting setting)
{
    return ergo_phrase_at(fronted->words, fronted->count, ERGO_WORD_OPENS_OCCASION) &&
           ergo_is_factual(reader, setting) &&
           !ergo_text_has_word(reader->question, fronted->words[fronted->count - 1].text, true) &&
           strcasestr(reader->passage, fronted->words[fronted->count - 1].text) ==
               reader->passage + fronted->words[fronted->count - 1].start;
}

/* "must be a resident and must have paid", with each "must" left out. NULL if a part has none. */
static const ergo_chart_phrase *without_must(ergo_arena *arena, const ergo_chart_phrase *phrase)
{
    if (phrase->construction == ERGO_AUXILIARY)
        return ergo_phrase_is(phrase->parts[0]->words, phrase->parts[0]->count, ERGO_WORD_NEEDS)
                   ? phrase->parts[1]
                   : NULL;
    ergo_chart_phrase *copy =
        ergo_is_joined(phrase) && phrase->parts[1] ? ERGO_NEW(arena, ergo_chart_phrase, 1) : NULL;
    if (!copy)
        return NULL;
    *copy = *phrase;
    for (size_t i = 0; i < 2; i++)
        copy->parts[i] = without_must(arena, phrase->parts[i]);
    return copy->parts[0] && copy->parts[1] ? copy : NULL;
}

static const ergo_formula *read_fronted(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    const ergo_chart_phrase *fronted = phrase->parts[0], *main = phrase->parts[1];
    const ergo_chart_phrase *needed =
        fronted->construction == ERGO_INFINITIVE && main->construction == ERGO_SUBJECT
            ? without_must(reader->arena, main->parts[1])
            : NULL;
    if (needed)
        return ergo_read_clause(
            reader,
            &(ergo_chart_phrase){.construction = ERGO_PURPOSE,
                                 .parts = {main->parts[0], needed, fronted->parts[0]}},
            setting, NULL);
    reader->failed |= fronted->category == ERGO_UNPARSED || fronted->category == ERGO_V ||
                      (ergo_lexeme_is(fronted->words, "under") &&
                       ergo_holds_word(fronted, ERGO_WORD_NOT_IN_FORCE));
    /* "Under the policy" says only where the rule is from, and "Of the four" how many there are. */
    const bool counted =
        fronted->count > 2 && (fronted->words[1].is_number || fronted->words[2].is_number);
    const bool of_all = counted && (ergo_lexeme_is(fronted->words, "among") ||
                                    ergo_lexeme_is(fronted->words, "of"));
    /* "At the clinic, every nurse ..." says where the passage is set, unless that is in question.
     */
    const bool setting_only =
        ergo_word_is(fronted->words->text, ERGO_WORD_AT_OR_IN) && fronted->count > 2 &&
        ergo_word_is(fronted->words[1].text, ERGO_WORD_OF_THIS_PLACE) &&
        !ergo_holds_word(fronted, ERGO_WORD_TIME_NOUN) && !ergo_holds_word(main, ERGO_WORD_MODAL) &&
        ergo_starts_with(main, ERGO_WORD_MARKS_RULE) &&
        !strcasestr(reader->question, fronted->words[fronted->count - 1].text);
    const bool why = ergo_lexeme_is(fronted->words, "for") &&
                     ergo_word_is(fronted->words[fronted->count - 1].text, ERGO_WORD_MOTIVE);
    if (!of_all && !setting_only && !why && !is_only_occasion(reader, fronted, setting) &&
        (!ergo_lexeme_is(fronted->words, "under") || fronted->category != ERGO_PP))
        setting.fronted = fronted;
    return ergo_read_clause(reader, phrase->parts[1], setting, NULL);
}

/* Whether what follows "be" is the true subject, as in "Pilots are the only ones who fly" and "The
 * trustees are Amy and Bill". */
static bool is_turned_round(const ergo_chart_phrase *subject, const ergo_chart_phrase *said)
{
    const ergo_chart_phrase *rest =
        said->construction == ERGO_AUXILIARY && said->parts[0]->category == ERGO_BE ? said->parts[1]
                                                                                    : NULL;
    if (!rest || rest->count < 3 || subject->construction == ERGO_NP_PRONOUN ||
        subject->construction == ERGO_JOIN_ONE)
        return false;
    if (ergo_lexeme_is(rest->words, "the") && ergo_lexeme_is(rest->words + 1, "only"))
        return rest->construction == ERGO_NP_DETERMINED &&
               ergo_holds_word(rest, ERGO_WORD_RELATIVE);
    return rest->form & ERGO_FORM_AND && rest->words->capital &&
           rest->words[rest->count - 1].capital && subject->construction == ERGO_NP_DETERMINED &&
           ergo_lexeme_is(subject->words, "the") &&
           (subject->form & ERGO_FORM_FINITE) == ERGO_FORM_PLURAL;
}

static const ergo_formula *read_plain_clause(ergo_reader *reader, const ergo_chart_phrase *subject,
                                             const ergo_chart_phrase *said, ergo_setting setting)
{
    /* "An Olympian is a person who ..." may be a definition. */
    reader->partial |= ergo_starts_with(subject, ERGO_WORD_INDEFINITE) &&
                       ergo_starts_with(said, ERGO_WORD_BE_ONE) && said->parts[1] &&
                       said->parts[1]->category == ERGO_NP &&
                       ergo_holds_word(said, ERGO_WORD_RELATIVE);
    ergo_take_tense(said, &setting);
    /* The "hit" of "A bus hit her" has no "s", so it is past. */
    setting.episodic |=
        setting.may_be_past && (subject->form & ERGO_FORM_FINITE) == ERGO_FORM_SINGULAR;
    if (!is_turned_round(subject, said) || !ergo_is_factual(reader, setting))
        return read_subject(reader, subject, said, setting);
    const ergo_chart_phrase *rest = said->parts[1];
    if (rest->category != ERGO_NP)
        return ergo_reader_fail(reader);
    const ergo_formula *turned = read_subject(reader, rest, subject, setting);
    const bool one = (subject->form & ERGO_FORM_FINITE) == ERGO_FORM_SINGULAR &&
                     !ergo_starts_with(subject, ERGO_WORD_INDEFINITE);
    ergo_chart_phrase *such = one ? ERGO_NEW(reader->arena, ergo_chart_phrase, 1) : NULL;
    reader->partial |= !such;
    if (!such)
        return turned;
    /* The only nurse who drives is a nurse who drives. */
    *such = (ergo_chart_phrase){ERGO_NP, ERGO_NP_BARE, rest->parts[1]->words, rest->parts[1]->count,
                                .parts = {rest->parts[1]}};
    return ergo_join(reader->arena, ERGO_AND, turned, read_subject(reader, subject, such, setting));
}

const ergo_formula *ergo_read_clause(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, const void *context)
{
    const ergo_construction construction = phrase->construction;
    const ergo_chart_phrase *const *parts = phrase->parts;
    if (!ergo_reader_step(reader))
        return ergo_true();
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, ergo_read_clause, context);
    if (construction >= ERGO_IF && construction <= ERGO_EVEN_IF)
        return setting.condition ? ergo_reader_fail(reader)
                                 : ergo_read_conditional(reader, phrase, setting);
    if (construction == ERGO_INTRODUCTION)
        return setting.conditional || setting.condition || !parts[0]->words->capital ||
                       !ergo_starts_with(parts[1], ERGO_WORD_INDEFINITE)
                   ? ergo_reader_fail(reader)
                   : read_subject(reader, parts[0], parts[1], setting);
    if (construction == ERGO_SUBJECT && ergo_starts_with(parts[0], ERGO_WORD_INDEFINITE) &&
        parts[1]->construction == ERGO_AUXILIARY && parts[1]->count > 2 &&
        (ergo_word_is(parts[1]->words[1].text, ERGO_WORD_ANY) ||
         (parts[0]->count > 2 && ergo_lexeme_is(parts[1]->words + 1, "one") &&
          !ergo_lexeme_is(parts[1]->words + 2, "of") && parts[1]->parts[1] &&
          parts[1]->parts[1]->construction == ERGO_NP_WHOEVER)))
        return ergo_read_requirement(reader,
                                     &(ergo_chart_phrase){.construction = ERGO_DEFINITION,
                                                          .parts = {parts[0], parts[1]->parts[1]}},
                                     setting);
    /* In "A ticket is required to enter" the duty is not the ticket's. */
    const ergo_chart_phrase *duty =
        construction == ERGO_SUBJECT && parts[1]->construction == ERGO_AUXILIARY
            ? parts[1]->parts[1]
            : NULL;
    if (duty && duty->construction == ERGO_AUXILIARY && ergo_lexeme_is(duty->words, "required") &&
        ergo_word_is(parts[0]->words[parts[0]->count - 1].text, ERGO_WORD_CREDENTIAL))
        return ergo_read_requirement(reader,
                                     &(ergo_chart_phrase){.construction = ERGO_NECESSITY,
                                                          .parts = {parts[0], duty->parts[1]}},
                                     setting);
    if (construction == ERGO_SUBJECT)
        return read_plain_clause(reader, parts[0], parts[1], setting);
    if (construction == ERGO_ONE_SUBJECT)
        return read_plain_clause(reader,
                                 &(ergo_chart_phrase){ERGO_NP, ERGO_JOIN_ONE, parts[0]->words,
                                                      parts[0]->count, .parts = {parts[0]}},
                                 parts[1], setting);
    if (construction == ERGO_COUNTED)
        return read_counted(reader, phrase, setting);
    if (construction == ERGO_INVERSION) {
        const ergo_chart_phrase *words = parts[2] ? parts[2] : phrase;
        /* "If Bo goes, so does Cy." */
        if (!parts[2] && setting.conditional)
            reader->antecedents[0] = reader->antecedents[1];
        const ergo_chart_phrase said = {ERGO_VP, ERGO_AUXILIARY, words->words,
                                        parts[2] ? words->count : 2, .parts = {parts[0], parts[2]}};
        ergo_chart_phrase *kept = ERGO_NEW(reader->arena, ergo_chart_phrase, 1);
        if (!kept)
            return ergo_reader_fail(reader);
        *kept = said;
        ergo_take_tense(kept, &setting);
        return read_subject(reader, parts[1], kept, setting);
    }
    if (construction == ERGO_DENY) {
        const size_t hoisted = reader->hoisted.count;
        setting.general = true;
        const ergo_formula *denied = ergo_read_clause(reader, parts[0], setting, NULL);
        reader->failed |= reader->hoisted.count != hoisted;
        return ergo_not(reader->arena, denied);
    }
    if (construction == ERGO_PURPOSE) {
        setting.conditional = setting.modal = true;
        return ergo_read_noun_phrase(reader, parts[0], ERGO_AS_SUBJECT, setting,
                                     (ergo_scope){say_purpose, phrase});
    }
    if (construction == ERGO_BUT_NOT) {
        setting.exception = parts[1];
        return parts[0]->construction == ERGO_SUBJECT
                   ? ergo_read_clause(reader, parts[0], setting, NULL)
                   : ergo_reader_fail(reader);
    }
    if (construction == ERGO_ELLIPTIC) {
        ergo_referent *subject = setting.subject = reader->main_subject;
        if (subject && subject->sort == ERGO_VARIABLE && subject->hoistable)
            ergo_referent_hoist(reader, subject);
        return subject ? ergo_read_verb_phrase(reader, phrase, setting, NULL)
                       : ergo_reader_fail(reader);
    }
    if (construction == ERGO_GAPPED) {
        const ergo_chart_phrase *said = with_last_complement(reader, reader->last_said, parts[1]);
        return said ? read_subject(reader, parts[0], said, setting) : ergo_reader_fail(reader);
    }
    if (construction == ERGO_VARIABLE_CLAUSE)
        return read_letter(reader, parts[0]);
    if (construction == ERGO_SPACED)
        return ergo_read_spacing(reader, parts[0], setting);
    if (construction == ERGO_THERE_IS)
        return ergo_read_existence(reader, parts[0], setting, NULL);
    if (construction >= ERGO_NECESSITY && construction <= ERGO_DEFINITION)
        return ergo_read_requirement(reader, phrase, setting);
    if (construction == ERGO_OTHERWISE || construction == ERGO_IN_THAT_CASE)
        return ergo_read_otherwise(reader, phrase, setting);
    if (construction == ERGO_PERMISSION)
        return read_permission(reader, phrase, setting);
    if (construction == ERGO_COMMAND)
        return read_command(reader, phrase, setting);
    return construction == ERGO_FRONTED ? read_fronted(reader, phrase, setting)
                                        : ergo_reader_fail(reader);
}
