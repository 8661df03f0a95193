#include "core/logic/clauses.h"

#include "core/logic/noun_phrases.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/places.h"
#include "core/logic/quantifiers.h"
#include "core/logic/verb_phrases.h"

static void keep_antecedent(ergo_reader *reader, const ergo_chart_phrase *phrase,
                            ergo_setting setting)
{
    bool after_be = setting.after_be;
    while (phrase &&
           (phrase->construction == ERGO_AUXILIARY || phrase->construction == ERGO_DENY)) {
        const bool auxiliary = phrase->construction == ERGO_AUXILIARY;
        after_be = auxiliary ? phrase->parts[0]->category == ERGO_BE : after_be;
        phrase = phrase->parts[auxiliary];
    }
    if (phrase)
        reader->antecedents[setting.condition] =
            (ergo_antecedent){phrase, after_be, reader->statement};
}

static const ergo_formula *say_of(ergo_reader *reader, ergo_referent *referent,
                                  ergo_setting setting, const void *context)
{
    setting.subject = referent;
    if (!setting.condition)
        reader->main_subject = referent;
    const ergo_formula *said = ergo_read_verb_phrase(reader, context, setting, NULL);
    keep_antecedent(reader, context, setting);
    reader->last_said = context;
    return said;
}

/* The "it" of "it rains" and "it is Sunday". */
static bool is_empty_subject(const ergo_chart_phrase *subject, const ergo_chart_phrase *said)
{
    const ergo_lexeme *last = &said->words[said->count - 1];
    if (subject->count != 1 || !ergo_lexeme_is(subject->words, "it"))
        return false;
    for (const ergo_lexeme *word = said->words; word <= last; word++)
        for (size_t i = 0; i < word->n_uses; i++)
            if (ergo_word_is(word->uses[i].lemma, ERGO_WORD_WEATHER))
                return true;
    return said->count <= 4 && ergo_word_is(last->text, ERGO_WORD_TIME_NOUN) &&
           !ergo_holds_word(said, ERGO_WORD_PREPOSITION);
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
        ((setting.modal && ergo_word_within(said->words, said->count, "without")) ||
         (ergo_lexeme_is(said->words, "need") && ergo_word_within(said->words, said->count, "to")));
    /* "Ann and Bo are not both here" denies the pair. */
    for (size_t i = 0;
         subject->construction == ERGO_JOIN_AND && i + 1 < ERGO_MIN(said->count, (size_t)4); i++)
        if (!setting.denial_lifted && ergo_word_is(said->words[i].text, ERGO_WORD_NOT) &&
            ergo_lexeme_is(&said->words[i + 1], "both")) {
            setting.denial_lifted = setting.general = true;
            return ergo_not(reader->arena, read_subject(reader, subject, said, setting));
        }
    if (!is_empty_subject(subject, said))
        return ergo_read_noun_phrase(reader, subject, ERGO_AS_SUBJECT, setting,
                                     (ergo_scope){say_of, said});
    ergo_referent *it = ergo_referent_fixed(reader, "it", false);
    return it ? say_of(reader, it, setting, said) : ergo_true();
}

/* "To vote, a member must have paid": whoever may vote, or does, has paid. */
static const ergo_formula *say_purpose(ergo_reader *reader, ergo_referent *referent,
                                       ergo_setting setting, const void *context)
{
    const ergo_chart_phrase *phrase = context;
    setting.subject = referent;
    const ergo_formula *may = ergo_read_may_or_does(reader, phrase->parts[2], setting);
    return ergo_join(reader->arena, ERGO_IMPLIES, may,
                     ergo_read_verb_phrase(reader, phrase->parts[1],
                                           (ergo_setting){.condition = true, .subject = referent},
                                           NULL));
}

/* Whether the condition is read first. A pronoun looks back, unless there is nothing to look at. */
static bool condition_first(const ergo_chart_phrase *main, const ergo_chart_phrase *condition)
{
    const bool pronoun = ergo_starts_with(condition, ERGO_WORD_SUBJECT_PRONOUN) &&
                         !ergo_starts_with(condition, ERGO_WORD_WHOEVER) &&
                         !ergo_lexeme_is(condition->words, "there");
    const bool needs_main = condition->construction == ERGO_ELLIPTIC ||
                            (pronoun && !ergo_starts_with(main, ERGO_WORD_SUBJECT_PRONOUN) &&
                             ergo_starts_with(main, ERGO_WORD_INDEFINITE));
    return condition->words < main->words && !needs_main;
}

static const ergo_formula *join_condition(ergo_reader *reader, ergo_construction how,
                                          const ergo_formula *main, const ergo_formula *condition)
{
    ergo_arena *arena = reader->arena;
    if (how == ERGO_IF)
        return ergo_join(arena, ERGO_IMPLIES, condition, main);
    if (how == ERGO_ONLY_IF)
        return ergo_join(arena, ERGO_IMPLIES, main, condition);
    if (how == ERGO_IFF)
        return ergo_join(arena, ERGO_EQUIVALENT, main, condition);
    if (how == ERGO_EVEN_IF)
        return main;
    condition = ergo_not(arena, condition);
    return ergo_join(arena, ERGO_VAGUE, ergo_join(arena, ERGO_IMPLIES, condition, main),
                     ergo_join(arena, ERGO_EQUIVALENT, condition, main));
}

static const ergo_formula *read_conditional(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                            ergo_setting setting)
{
    const ergo_chart_phrase *main = phrase->parts[0], *condition = phrase->parts[1];
    ergo_construction how = phrase->construction;
    const bool nested = setting.conditional;
    /* In "A if B, and C", C may stand alone. Taking it as a part of the rule says less, except
     * after "unless". */
    const ergo_chart_phrase *last = main->words > condition->words ? main : condition;
    const bool may_stand_alone = last->construction == ERGO_JOIN_AND &&
                                 last->category == ERGO_CLAUSES &&
                                 ergo_lexeme_is(last->parts[0]->words + last->parts[0]->count, ",");
    reader->partial |= may_stand_alone;
    reader->failed |=
        may_stand_alone && (how == ERGO_IFF || (how == ERGO_UNLESS && last == condition) ||
                            (how == ERGO_ONLY_IF && last == main));
    /* "Ann left when the bell rang" is a report, not a rule. */
    ergo_setting tense = {0};
    if (main->construction == ERGO_SUBJECT)
        ergo_take_tense(main->parts[1], &tense);
    reader->failed |= tense.episodic && how == ERGO_IF && condition->words != reader->first_word &&
                      ergo_word_is(condition->words[-1].text, ERGO_WORD_AT_THE_TIME);
    /* "A if B unless C" has one meaning; "A unless B if C" and the like have two. */
    reader->failed |= main->construction >= ERGO_IF && main->construction <= ERGO_UNLESS &&
                      main->words < condition->words &&
                      !(how == ERGO_UNLESS || how == ERGO_EVEN_IF);
    setting.conditional = true;
    const ergo_setting supposing = {.condition = true};
    const ergo_formula *supposed = condition_first(main, condition)
                                       ? ergo_read_clause(reader, condition, supposing, NULL)
                                       : NULL;
    const ergo_formula *said = ergo_read_clause(reader, main, setting, NULL);
    ergo_referent *subject = reader->main_subject;
    if (reader->floating_only && how == ERGO_IF && !supposed) {
        how = ERGO_ONLY_IF;
        reader->floating_only = false;
    }
    if (!supposed)
        supposed = ergo_read_clause(reader, condition, supposing, NULL);
    if (subject && subject->sort != ERGO_VARIABLE)
        subject = subject->owner && subject->owner->sort == ERGO_VARIABLE ? subject->owner : NULL;
    if (how == ERGO_IF && !nested)
        ERGO_PUSH(reader->arena, &reader->cases,
                  (ergo_rule_case){subject, subject ? subject->description : ergo_true(), supposed,
                                   reader->statement, ergo_outcome_of(said)});
    const ergo_formula *rule = join_condition(reader, how, said, supposed);
    if (!phrase->parts[2])
        return rule;
    const ergo_formula *in_which_case = ergo_read_clause(reader, phrase->parts[2], setting, NULL);
    return ergo_join(reader->arena, ERGO_AND, rule,
                     ergo_join(reader->arena, ERGO_IMPLIES, supposed, in_which_case));
}

static const ergo_formula *read_otherwise(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting)
{
    const size_t n_cases = reader->cases.count;
    const ergo_rule_case *last = n_cases ? &reader->cases.items[n_cases - 1] : NULL;
    if (!last || last->statement + 1 != reader->statement)
        return ergo_reader_fail(reader);
    ergo_referent *subject = last->subject;
    /* After "Students who score 70 pass", it is of students who do not that the rest is said. */
    if (subject && last->condition->op == ERGO_TRUE) {
        ergo_referent other = *subject;
        other.description = ergo_true();
        subject = ergo_referent_keep(reader, &other);
    }
    if (subject) {
        ergo_referent_mention(reader, subject, true);
        ergo_referent_hoist(reader, subject);
    }
    setting.conditional = true;
    const ergo_formula *said = ergo_read_clause(reader, phrase->parts[0], setting, NULL);
    reader->cases.count = n_cases;
    return ergo_join(reader->arena, ERGO_IMPLIES, ergo_no_earlier_case(reader, subject, said),
                     said);
}

/* "If the light is red, stop" tells whoever reads it what they must do. */
static const ergo_formula *read_command(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    static const ergo_lexeme you = {.text = "you"};
    ergo_referent *subject = ergo_pronoun_resolve(
        reader, &(ergo_chart_phrase){.words = &you, .count = 1}, ERGO_AS_SUBJECT, setting);
    if (!subject || !setting.conditional || reader->asking)
        return ergo_reader_fail(reader);
    setting.modality = ERGO_MUST;
    setting.auxiliary = "must";
    setting.forbids_if_denied = true;
    return say_of(reader, subject, setting, phrase->parts[0]);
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

static const ergo_formula *read_fronted(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    const ergo_chart_phrase *fronted = phrase->parts[0];
    /* "Under the policy" says only where the rule is from, and "Of the four" how many there are. */
    const bool counted =
        fronted->count > 2 && (fronted->words[1].is_number || fronted->words[2].is_number);
    const bool of_all = counted && (ergo_lexeme_is(fronted->words, "among") ||
                                    ergo_lexeme_is(fronted->words, "of"));
    if (!of_all && (!ergo_lexeme_is(fronted->words, "under") || fronted->category != ERGO_PP))
        setting.fronted = fronted;
    return ergo_read_clause(reader, phrase->parts[1], setting, NULL);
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
                                 : read_conditional(reader, phrase, setting);
    if (construction == ERGO_INTRODUCTION)
        return setting.conditional || setting.condition || !parts[0]->words->capital ||
                       !ergo_starts_with(parts[1], ERGO_WORD_INDEFINITE)
                   ? ergo_reader_fail(reader)
                   : read_subject(reader, parts[0], parts[1], setting);
    if (construction == ERGO_SUBJECT) {
        ergo_take_tense(parts[1], &setting);
        return read_subject(reader, parts[0], parts[1], setting);
    }
    if (construction == ERGO_INVERSION) {
        const ergo_chart_phrase *words = parts[2] ? parts[2] : parts[0];
        /* "If Bo goes, so does Cy." */
        if (!parts[2] && setting.conditional)
            reader->antecedents[0] = reader->antecedents[1];
        const ergo_chart_phrase said = {ERGO_VP, ERGO_AUXILIARY, words->words, words->count,
                                        .parts = {parts[0], parts[2]}};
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
    if (construction == ERGO_OTHERWISE)
        return read_otherwise(reader, phrase, setting);
    if (construction == ERGO_COMMAND)
        return read_command(reader, phrase, setting);
    return construction == ERGO_FRONTED ? read_fronted(reader, phrase, setting)
                                        : ergo_reader_fail(reader);
}
