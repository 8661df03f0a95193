#include "core/logic/noun_predicates.h"

#include "core/logic/descriptions.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/quantifiers.h"

static const ergo_formula *is_same(ergo_reader *reader, ergo_referent *referent,
                                   ergo_setting setting, const void *context)
{
    (void)context;
    reader->partial |= setting.condition;
    return ergo_atom(reader->arena, &(ergo_logic_frame){ERGO_SAME_AS,
                                                        ERGO_VERB,
                                                        ERGO_DOES,
                                                        {{"object", setting.subject, true, ""},
                                                         {"as", referent, true, ""}},
                                                        2,
                                                        .auxiliary = "is",
                                                        .verb = "",
                                                        .base = ""});
}

static bool is_described(const ergo_chart_phrase *phrase)
{
    return phrase->construction == ERGO_NP_BARE || phrase->construction == ERGO_NP_DETERMINED ||
           phrase->construction == ERGO_NP_WHOEVER || phrase->construction == ERGO_NP_OWNED;
}

/* Not "The wine is French". */
static bool is_proper(const ergo_description *np)
{
    return np->nominal.n_modifiers ||
           !ergo_wordnet_has(np->nominal.head->words->text, ERGO_ADJECTIVE);
}

const ergo_formula *ergo_read_is_a(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                   ergo_setting setting, const void *context)
{
    const ergo_referent *subject = setting.subject;
    /* "The only ones allowed in are pilots and engineers" lists cases. */
    const bool cases = context || (subject->sort == ERGO_VARIABLE &&
                                   strncasecmp(subject->shown, "the only ", 9) == 0);
    /* "The desserts are cake and fruit" lists them. */
    if (ergo_is_joined(phrase) && !cases && subject->plural &&
        strncasecmp(subject->shown, "the ", 4) == 0)
        return ergo_reader_fail(reader);
    if (ergo_is_joined(phrase))
        return (cases ? ergo_read_any_of : ergo_read_joined)(reader, phrase, setting,
                                                             ergo_read_is_a, cases ? phrase : NULL);
    if (phrase->construction == ERGO_DENY && !cases)
        return ergo_not(reader->arena, ergo_read_is_a(reader, phrase->parts[0], setting, NULL));
    if (!is_described(phrase) || !ergo_reader_step(reader))
        return ergo_reader_fail(reader);
    const ergo_description np = ergo_description_of(reader, phrase, setting);
    if (reader->failed)
        return ergo_true();
    if (cases &&
        (ergo_is_name(&np) || (ergo_is_definite(&np) && !(phrase->form & ERGO_FORM_PLURAL) &&
                               !ergo_wordnet_is_person(np.nominal.head->use->lemma))))
        return ergo_read_noun_phrase(reader, phrase, ERGO_AS_OBJECT, setting,
                                     (ergo_scope){is_same, NULL});
    /* "the client, Halden Foods" and "Tom is the tenant" give two names for one party. */
    const ergo_formula *same = ergo_true();
    if (ergo_is_factual(reader, setting) && subject->sort == ERGO_INDIVIDUAL && !subject->plural &&
        setting.tense != ERGO_TO_COME &&
        (subject->named ? ergo_is_definite(&np) && (np.nominal.head->form & ERGO_FORM_SINGULAR)
                        : ergo_is_name(&np) && subject->definite && is_proper(&np)))
        same = ergo_read_noun_phrase(reader, phrase, ERGO_AS_OBJECT, setting,
                                     (ergo_scope){is_same, NULL});
    if (same->op != ERGO_TRUE && !subject->named)
        return same;
    const ergo_quantity_word how = ergo_quantity_word_of(np.determiner);
    if (how == ERGO_EVERY || how == ERGO_NOT_EVERY || (how == ERGO_NO && !np.nominal.head) ||
        ergo_word_within(phrase->words, phrase->count, "only") ||
        ergo_word_within(phrase->words, phrase->count, "other"))
        return ergo_reader_fail(reader);
    /* "is the owner" says more than "is an owner", and its denial says less. */
    reader->partial |=
        ergo_is_definite(&np) && !np.nominal.owner && !cases && same->op == ERGO_TRUE;
    const ergo_formula *is = ergo_known_class(reader, &np.nominal, phrase, setting.subject);
    is = is ? is : ergo_nominal_describe(reader, &np.nominal, setting.subject, setting);
    reader->failed |= is->op == ERGO_TRUE;
    return how == ERGO_NO ? ergo_not(reader->arena, is)
                          : ergo_join(reader->arena, ERGO_AND, is, same);
}

static const ergo_formula *is_there(ergo_reader *reader, ergo_referent *referent,
                                    ergo_setting setting, const void *context)
{
    const ergo_nominal *nominal = context;
    if (nominal->n_posts)
        return ergo_true();
    return ergo_atom(reader->arena, &(ergo_logic_frame){"exist",
                                                        ERGO_VERB,
                                                        setting.modality,
                                                        {{"subject", referent, true, ""}},
                                                        1,
                                                        .verb = "exists",
                                                        .base = "exist"});
}

const ergo_formula *ergo_read_existence(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting, const void *context)
{
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, ergo_read_existence, context);
    if (!is_described(phrase) || setting.fronted)
        return ergo_reader_fail(reader);
    const ergo_description np = ergo_description_of(reader, phrase, setting);
    const ergo_quantity_word how = ergo_quantity_word_of(np.determiner);

    if (how == ERGO_EVERY || how == ERGO_NOT_EVERY || ergo_is_definite(&np) || reader->failed)
        return ergo_reader_fail(reader);
    if (how == ERGO_ONE && ergo_is_factual(reader, setting)) {
        ergo_referent *it = ergo_individual_of(reader, &np, setting, true);
        if (!it)
            return ergo_true();
        ergo_referent_mention(reader, it, true);
        return is_there(reader, it, setting, &np.nominal);
    }
    const ergo_quantifier some = {how == ERGO_NO ? ERGO_NO : ERGO_AT_LEAST_ONE, phrase,
                                  np.determiner, &np.nominal, true};
    return ergo_quantify(reader, &some, setting, (ergo_scope){is_there, &np.nominal});
}

typedef struct {
    const ergo_chart_phrase *these;
    ergo_scope scope;
} only_task;

static const ergo_formula *only_these(ergo_reader *reader, ergo_referent *referent,
                                      ergo_setting setting, const void *context)
{
    const only_task *it = context;
    const ergo_scope *scope = &it->scope;
    const ergo_formula *holds = scope->read(reader, referent, setting, scope->context);
    const ergo_formula *is = ergo_read_is_a(
        reader, it->these, (ergo_setting){.condition = true, .subject = referent}, it);
    return ergo_join(reader->arena, ERGO_IMPLIES, holds, is);
}

const ergo_formula *ergo_read_only(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                   ergo_setting setting, ergo_scope scope)
{
    if (setting.conditional || setting.negated)
        return ergo_reader_fail(reader);

    const ergo_quantifier all = {ERGO_EVERY, phrase, NULL, &(ergo_nominal){0}, false};
    const ergo_formula *no_others =
        ergo_quantify(reader, &all, setting, (ergo_scope){only_these, &(only_task){phrase, scope}});
    /* "Only the treasurer may sign" takes it that the treasurer may. */
    reader->partial |= ergo_starts_with(phrase, ERGO_WORD_DEFINITE) &&
                       (phrase->form & ERGO_FORM_FINITE) == ERGO_FORM_SINGULAR;
    const bool named =
        phrase->construction == ERGO_NP_BARE &&
        ergo_is_name(&(ergo_description){phrase, NULL, ergo_nominal_of(reader, phrase->parts[0])});
    return named ? ergo_join(reader->arena, ERGO_AND,
                             ergo_read_noun_phrase(reader, phrase, ERGO_AS_SUBJECT, setting, scope),
                             no_others)
                 : no_others;
}
