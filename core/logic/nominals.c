#include "core/logic/nominals.h"

#include "core/logic/referents.h"
#include "core/logic/uses.h"
#include "core/logic/verb_phrases.h"

enum { ALL_SENSES = 8 };

static void add_phrase(ergo_reader *reader, const ergo_chart_phrase **list, size_t *count,
                       const ergo_chart_phrase *phrase)
{
    if (*count == ERGO_MAX_MODIFIERS)
        ergo_reader_fail(reader);
    else
        list[(*count)++] = phrase;
}

/* Whether a phrase can be taken as its words: it has no logic of its own, and no pronoun. */
static bool is_plain(const ergo_chart_phrase *phrase)
{
    static const ergo_word_class logical[] = {
        ERGO_WORD_AND_OR, ERGO_WORD_QUANTIFIER, ERGO_WORD_WHOEVER,    ERGO_WORD_NOT,
        ERGO_WORD_THEY,   ERGO_WORD_ONE_THING,  ERGO_WORD_ONE_PERSON, ERGO_WORD_BOUND,
    };
    for (size_t i = 0; i < ERGO_COUNT(logical); i++)
        if (ergo_holds_word(phrase, logical[i]))
            return false;
    return true;
}

ergo_nominal ergo_nominal_of(ergo_reader *reader, const ergo_chart_phrase *nbar)
{
    ergo_nominal nominal = {.phrase = nbar};
    for (; nbar->category == ERGO_NBAR; nbar = nbar->parts[0]) {
        const ergo_chart_phrase *post = nbar->parts[1];
        const bool of = post->category == ERGO_POST && post->construction == ERGO_PAIR;
        if (of && !nominal.of && is_plain(post))
            nominal.of = post->parts[1];
        else
            add_phrase(reader, nominal.posts, &nominal.n_posts, post);
    }
    for (; nbar->category == ERGO_NOMINAL; nbar = nbar->parts[1]) {
        const ergo_chart_phrase *modifier = nbar->parts[0];
        for (; modifier->category == ERGO_ADJECTIVES; modifier = modifier->parts[1])
            add_phrase(reader, nominal.modifiers, &nominal.n_modifiers, modifier->parts[0]);
        add_phrase(reader, nominal.modifiers, &nominal.n_modifiers, modifier);
    }
    nominal.head = nbar;
    /* A "member of the night staff" and a "staff member" are staff. */
    const ergo_chart_phrase *whole =
        nominal.of && nominal.of->construction <= ERGO_NP_DETERMINED && !ergo_is_joined(nominal.of)
            ? nominal.of->parts[nominal.of->parts[1] != NULL]
            : NULL;
    if (whole && whole->category <= ERGO_NOMINAL && !nominal.n_modifiers && !nominal.n_posts &&
        strcmp(nbar->use->lemma, "member") == 0 &&
        ergo_word_is(whole->words[whole->count - 1].text, ERGO_WORD_PLURAL_ALSO))
        return ergo_nominal_of(reader, whole);
    const ergo_chart_phrase *group = nominal.of ? nominal.of->parts[0]
                                     : nominal.n_modifiers
                                         ? nominal.modifiers[nominal.n_modifiers - 1]
                                         : NULL;
    if (group && group->use && strcmp(nbar->use->lemma, "member") == 0 &&
        ergo_word_is(group->use->lemma, ERGO_WORD_PLURAL_ALSO)) {
        nominal.head = group;
        nominal.n_modifiers -= !nominal.of;
        nominal.of = NULL;
    }
    return nominal;
}

static void add_word(ergo_reader *reader, ergo_referent *draft, const char *lemma)
{
    draft->exact |= ergo_word_is(lemma, ERGO_WORD_NOT_A_DETAIL);
    if (!ergo_strings_has(&draft->words, lemma))
        ERGO_PUSH(reader->arena, &draft->words, lemma);
}

void ergo_add_content(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_referent *draft)
{
    for (const ergo_lexeme *word = phrase->words; word < phrase->words + phrase->count; word++) {
        const bool idle = (ergo_word_is(word->text, ERGO_WORD_ARTICLE) && !word->capital) ||
                          ergo_word_is(word->text, ERGO_WORD_POSSESSIVE) ||
                          ergo_word_is(word->text, ERGO_WORD_BE_ONE) ||
                          ergo_word_is(word->text, ERGO_WORD_BE_MANY) ||
                          ergo_lexeme_is(word, "of") || ergo_lexeme_is(word, "own");
        const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
        if (!idle)
            add_word(reader, draft,
                     noun && noun->cost < 6 && !ergo_word_is(word->text, ERGO_WORD_FEMININE)
                         ? noun->lemma
                         : word->text);
    }
}

static const char *head_lemma(const ergo_nominal *nominal)
{
    const char *lemma = nominal->head ? nominal->head->use->lemma : "";
    return ergo_word_is(lemma, ERGO_WORD_LIGHT_NOUN) ? "" : lemma;
}

ergo_referent ergo_nominal_draft(ergo_reader *reader, const ergo_nominal *nominal,
                                 const ergo_chart_phrase *whole)
{
    const ergo_chart_phrase *head = nominal->head;
    const char *noun = head ? head->use->lemma : whole->words->text;
    ergo_referent draft = {
        .head = head_lemma(nominal),
        .shown = ergo_written(reader, whole),
        .noun = ergo_written(reader, nominal->phrase ? nominal->phrase : whole),
        .owner = nominal->owner,
        .description = ergo_true(),
        .plural = head && (head->form & ERGO_FORM_FINITE) == ERGO_FORM_PLURAL,
        .person = ergo_word_is(noun, ERGO_WORD_SOMEBODY) || (head && ergo_wordnet_is_person(noun)),
    };
    draft.plural |= ergo_word_is(noun, ERGO_WORD_PLURAL_ALSO);
    draft.artifact = head && ergo_wordnet_may_be_artifact(noun);
    draft.branded = head && head->words->capital && !head->words->opens;
    if (*draft.head)
        add_word(reader, &draft, draft.head);
    for (size_t i = 0; i < nominal->n_modifiers; i++)
        ergo_add_content(reader, nominal->modifiers[i], &draft);
    /* "the lid of Ann's bin" is a lid, as "the lid on it" is. */
    const bool whose =
        nominal->of && (ergo_starts_with(nominal->of, ERGO_WORD_DEFINITE) ||
                        nominal->of->construction == ERGO_NP_OWNED || nominal->of->words->capital);
    const size_t n_own = draft.words.count;
    if (nominal->of)
        ergo_add_content(reader, nominal->of, &draft);
    for (size_t i = 0; i < nominal->n_modifiers && ergo_word_is(noun, ERGO_WORD_FOR_A_PURPOSE);
         i++) {
        const ergo_word_use *verb = ergo_use_as(nominal->modifiers[i]->words, ERGO_VERB);
        draft.exact |=
            verb && verb->form & ERGO_FORM_ING && !ergo_strings_has(&reader->verbs, verb->lemma);
    }
    draft.n_own_words = whose ? n_own : draft.words.count;
    for (size_t i = 0; i < nominal->n_posts; i++)
        ergo_add_content(reader, nominal->posts[i], &draft);
    return draft;
}

ergo_referent *ergo_opaque_referent(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_referent *subject)
{
    ergo_referent draft = {ERGO_KIND, "", .shown = ergo_written(reader, phrase),
                           .description = ergo_true()};
    /* "for refuelling it" is "for refuelling the van". */
    const ergo_chart_phrase last = {.words = &phrase->words[phrase->count - 1], .count = 1};
    ergo_chart_phrase words = *phrase;
    const bool failed = reader->failed;
    const ergo_referent *it = ergo_lexeme_is(last.words, "it") && subject
                                  ? ergo_pronoun_resolve(reader, &last, ERGO_AS_OBJECT,
                                                         (ergo_setting){.subject = subject})
                                  : NULL;
    reader->failed = failed;
    words.count -= it && it->sort == ERGO_INDIVIDUAL;
    reader->partial |= !is_plain(&words) && !ergo_holds_word(&words, ERGO_WORD_POSSESSIVE);
    reader->failed |= ergo_holds_word(&words, ERGO_WORD_AND_OR);
    ergo_add_content(reader, &words, &draft);
    for (size_t i = 0; it && words.count < phrase->count && i < it->words.count; i++)
        add_word(reader, &draft, it->words.items[(i + 1) % it->words.count]);
    ergo_chars all = {0};
    for (size_t i = 0; i < draft.words.count; i++) {
        ergo_chars_put(reader->arena, &all, i ? " " : "");
        ergo_chars_put(reader->arena, &all, draft.words.items[i]);
    }
    draft.head = ergo_chars_text(&all);
    draft.exact = true;
    return ergo_referent_keep(reader, &draft);
}

const ergo_formula *ergo_property(ergo_reader *reader, ergo_logic_frame frame)
{
    const bool non = strncmp(frame.head, "non-", 4) == 0;
    if (!non)
        return ergo_atom(reader->arena, &frame);
    frame.head += 4;
    frame.verb = frame.base = frame.head;
    return frame.n_roles > 1 ? ergo_reader_fail(reader)
                             : ergo_not(reader->arena, ergo_atom(reader->arena, &frame));
}

const ergo_formula *ergo_is_member(ergo_reader *reader, const char *body, ergo_setting setting)
{
    ergo_logic_frame member = {
        "member",
        ERGO_NOUN,
        setting.modality,
        {{"object", setting.subject, true, ""}, ergo_word_role(reader->arena, body, false, "")},
        2,
        .supposed = setting.condition,
        .auxiliary = setting.auxiliary ? setting.auxiliary : "is",
        .verb = ergo_arena_format(reader->arena, "on the %s", body),
        .base = ""};
    ergo_settle_modality(reader, &member, setting, false);
    return ergo_atom(reader->arena, &member);
}

/* An adjective or a participle is a property of its own. Other modifiers belong to the noun. */
static const ergo_formula *read_modifier(ergo_reader *reader, const ergo_chart_phrase *modifier,
                                         ergo_setting setting, ergo_logic_frame *noun)
{
    if (modifier->category == ERGO_MEASURE ||
        (modifier->category == ERGO_NUMBER && modifier->words->unit))
        return ergo_read_verb_phrase(reader, modifier, setting, NULL);
    const bool property = (modifier->category == ERGO_ADJ && !modifier->words->ordinal) ||
                          (modifier->category == ERGO_V && !(modifier->form & ERGO_FORM_ING));
    if (property && !ergo_starts_with(modifier, ERGO_WORD_NOT_A_DETAIL) &&
        !(ergo_starts_with(modifier, ERGO_WORD_RELATIVE_TO_NOUN) &&
          ergo_wordnet_is_person(noun->head)))
        return ergo_read_verb_phrase(reader, modifier, setting, NULL);
    ergo_referent words = {0};
    ergo_add_content(reader, modifier, &words);
    /* WordNet knows that a sea lion is no lion. */
    const char *compound =
        ergo_arena_format(reader->arena, "%s_%s", modifier->words->text, noun->head);
    words.exact |=
        ergo_wordnet_has(compound, ERGO_NOUN) &&
        !ergo_wordnet_relates(compound, ERGO_NOUN, ERGO_KIND_OF, noun->head, ERGO_NOUN,
                              ALL_SENSES) &&
        !ergo_wordnet_relates(compound, ERGO_NOUN, ERGO_SYNONYM, noun->head, ERGO_NOUN, ALL_SENSES);
    for (size_t i = 0; i < words.words.count; i++)
        ergo_add_role(reader, noun, (ergo_role){words.words.items[i], NULL, words.exact, ""});
    noun->verb = ergo_arena_format(reader->arena, "%s %s",
                                   modifier->count == 1 && modifier->words->opens &&
                                           ergo_wordnet_has(modifier->words->text, ERGO_NOUN)
                                       ? modifier->words->text
                                       : ergo_written(reader, modifier),
                                   noun->verb);
    return ergo_true();
}

static void finish_noun(ergo_reader *reader, const ergo_nominal *nominal, ergo_logic_frame *noun)
{
    const bool countless =
        ergo_word_is(noun->head, ERGO_WORD_PLURAL_ALSO) || strlen(noun->verb) == 1;
    noun->verb = ergo_arena_format(reader->arena, "%s%s",
                                   countless                      ? ""
                                   : strchr("aeiou", *noun->verb) ? "an "
                                                                  : "a ",
                                   noun->verb);
    if (nominal->of) {
        ergo_referent words = {0};
        ergo_add_content(reader, nominal->of, &words);
        for (size_t i = 0; i < words.words.count; i++)
            ergo_add_role(reader, noun, (ergo_role){words.words.items[i], NULL, words.exact, ""});
        noun->verb = ergo_arena_format(reader->arena, "%s of %s", noun->verb,
                                       ergo_written(reader, nominal->of));
    }
    if (nominal->owner)
        ergo_add_role(reader, noun, (ergo_role){"of", nominal->owner, false, "of"});
}

const ergo_formula *ergo_nominal_describe(ergo_reader *reader, const ergo_nominal *nominal,
                                          ergo_referent *referent, ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    const ergo_setting said = setting;
    setting.subject = referent;
    setting.after_be = true;
    setting.negated = setting.none = false;
    setting.fronted = setting.exception = NULL;
    setting.auxiliary = setting.auxiliary ? setting.auxiliary : "is";
    ergo_logic_frame noun = {head_lemma(nominal),
                             ERGO_NOUN,
                             setting.modality,
                             {{"object", referent, true, ""}},
                             1,
                             .tense = setting.lasts ? ERGO_PRESENT : setting.tense,
                             .supposed = setting.condition,
                             .auxiliary = setting.auxiliary};
    const bool letter = nominal->head && !nominal->head->words->text[1];
    noun.verb = noun.base = letter       ? nominal->head->words->written
                            : *noun.head ? noun.head
                                         : "thing";
    const ergo_formula *all = ergo_true();
    for (size_t i = nominal->n_modifiers; i--;)
        all = ergo_join(arena, ERGO_AND,
                        read_modifier(reader, nominal->modifiers[i], setting, &noun), all);
    finish_noun(reader, nominal, &noun);
    ergo_settle_modality(reader, &noun, said, false);
    if (*noun.head || noun.n_roles > 1)
        all = ergo_join(arena, ERGO_AND, ergo_property(reader, noun), all);
    setting.after_be = false;
    setting.tense = ERGO_PRESENT;
    setting.auxiliary = NULL;
    for (size_t i = nominal->n_posts; i--;) {
        all = ergo_join(arena, ERGO_AND, all,
                        ergo_read_verb_phrase(reader, nominal->posts[i], setting, NULL));
        if (setting.condition && nominal->posts[i]->form & ERGO_FORM_FINITE)
            ergo_keep_antecedent(reader, nominal->posts[i], setting);
    }
    return all;
}
