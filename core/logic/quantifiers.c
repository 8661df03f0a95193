#include "core/logic/quantifiers.h"

#include "core/logic/noun_predicates.h"
#include "core/logic/referents.h"

ergo_quantity_word ergo_quantity_word_of(const ergo_chart_phrase *determiner)
{
    if (!determiner || ergo_starts_with(determiner, ERGO_WORD_IN_GENERAL))
        return ERGO_GENERIC;
    if (ergo_lexeme_is(determiner->words, "not"))
        return ergo_holds_word(determiner, ERGO_WORD_NOT_ONE) ? ERGO_NO : ERGO_NOT_EVERY;
    if (ergo_starts_with(determiner, ERGO_WORD_EVERY))
        return ERGO_EVERY;
    if (ergo_starts_with(determiner, ERGO_WORD_ANY))
        return ERGO_ANY;
    if (ergo_starts_with(determiner, ERGO_WORD_NONE))
        return ERGO_NO;
    return ergo_phrase_is(determiner->words, determiner->count, ERGO_WORD_INDEFINITE)
               ? ERGO_ONE
               : ERGO_AT_LEAST_ONE;
}

const char *ergo_outcome_of(const ergo_formula *formula)
{
    while (formula && !formula->frame)
        formula = formula->variable || !formula->left ? formula->right : formula->left;
    return formula ? formula->frame->head : "";
}

const ergo_formula *ergo_no_earlier_case(ergo_reader *reader, ergo_referent *subject,
                                         const ergo_formula *otherwise)
{
    ergo_arena *arena = reader->arena;
    const ergo_formula *none = ergo_true();
    size_t n = 0;
    for (size_t i = reader->cases.count; i--; n++) {
        const ergo_rule_case *earlier = &reader->cases.items[i];
        const size_t next = n ? earlier[1].statement : reader->statement;
        if ((earlier->statement + 1 != next && (n || !subject || !*subject->head)) ||
            !subject != !earlier->subject ||
            (subject && *subject->head && strcmp(subject->head, earlier->subject->head) != 0))
            break;
        const char *outcome = otherwise ? ergo_outcome_of(otherwise) : "";
        if (n && strcmp(earlier[1].outcome, outcome) == 0 && strcmp(earlier->outcome, outcome) != 0)
            break;
        const ergo_formula *applies =
            ergo_join(arena, ERGO_AND, earlier->restriction, earlier->condition);
        if (subject && subject != earlier->subject)
            applies = ergo_formula_replace(arena, applies, earlier->subject, subject);
        /* "All the rest" are the rest of what the rule was about. */
        if (subject && !n && subject != earlier->subject && (otherwise || !*subject->head) &&
            *earlier->subject->head) {
            const ergo_logic_frame sort = {
                earlier->subject->head,
                ERGO_NOUN,
                ERGO_DOES,
                {{"object", subject, true, ""}},
                1,
                .auxiliary = "is",
                .verb = ergo_arena_format(arena, "a %s", earlier->subject->head),
                .base = ""};
            none = ergo_atom(arena, &sort);
        }
        none = ergo_join(arena, ERGO_AND, none, ergo_not(arena, applies));
    }
    reader->partial |= n > 1 || (subject && !*subject->head);
    return n ? none : ergo_reader_fail(reader);
}

const ergo_formula *ergo_close_statement(ergo_reader *reader, const ergo_formula *body)
{
    while (reader->hoisted.count && body) {
        ergo_referent *variable = reader->hoisted.items[--reader->hoisted.count];
        body = variable->rule =
            ergo_bind(reader->arena, ERGO_ALL, variable, variable->description, body);
    }
    for (size_t i = 0; i < reader->mentions.count; i++)
        reader->mentions.items[i].referent->binder = NULL;
    reader->statement++;
    return body ? body : ergo_reader_fail(reader);
}

const ergo_formula *ergo_known_class(ergo_reader *reader, const ergo_nominal *nominal,
                                     const ergo_chart_phrase *whole, ergo_referent *referent)
{
    if (!nominal->head || nominal->n_modifiers || nominal->n_posts || nominal->of ||
        nominal->owner || whole->count < 4 || !ergo_lexeme_is(nominal->head->words - 1, "the"))
        return NULL;
    const ergo_referent *found = NULL;
    for (size_t i = 0; i < reader->classes.count; i++) {
        const ergo_referent *class = reader->classes.items[i];
        if (strcmp(class->head, nominal->head->use->lemma) != 0)
            continue;
        if (found && (found->class_owner != class->class_owner ||
                      !ergo_strings_within(&class->words, &found->words) ||
                      class->words.count != found->words.count))
            return NULL;
        found = class;
    }
    return found ? ergo_formula_replace(reader->arena, found->description, found, referent) : NULL;
}

static const ergo_formula *restrict_to(ergo_reader *reader, const ergo_quantifier *quantifier,
                                       ergo_referent *variable)
{
    ergo_nominal nominal = *quantifier->nominal;
    bool other =
        quantifier->determiner && ergo_holds_word(quantifier->determiner, ERGO_WORD_THE_REST);
    if (nominal.n_modifiers && ergo_starts_with(nominal.modifiers[0], ERGO_WORD_THE_REST)) {
        other = true;
        memmove(nominal.modifiers, nominal.modifiers + 1,
                --nominal.n_modifiers * sizeof(const ergo_chart_phrase *));
    }
    const ergo_formula *known = ergo_known_class(reader, &nominal, quantifier->whole, variable);
    if (known)
        return known;
    if (quantifier->determiner && nominal.head &&
        (nominal.owner ||
         ergo_word_within(quantifier->whole->words,
                          (size_t)(nominal.head->words - quantifier->whole->words), "the")))
        ERGO_PUSH(reader->arena, &reader->classes, variable);
    const ergo_formula *restriction =
        ergo_nominal_describe(reader, &nominal, variable, (ergo_setting){.condition = true});
    return other ? ergo_join(reader->arena, ERGO_AND, restriction,
                             ergo_no_earlier_case(reader, variable, NULL))
                 : restriction;
}

/* "All but interns may park" says that interns may not. "None but" says nothing sure of them. */
static const ergo_formula *apply_exception(ergo_reader *reader, const ergo_quantifier *quantifier,
                                           ergo_setting setting, ergo_referent *variable,
                                           const ergo_formula *body)
{
    ergo_arena *arena = reader->arena;
    if (quantifier->how == ERGO_AT_LEAST_ONE || quantifier->how == ERGO_NOT_EVERY ||
        setting.conditional)
        return ergo_reader_fail(reader);
    const ergo_formula *ruled = ergo_not(
        arena, ergo_read_is_a(reader, setting.exception,
                              (ergo_setting){.condition = true, .subject = variable}, quantifier));
    const ergo_formula *exactly = ergo_join(arena, ERGO_EQUIVALENT, ruled, body);
    return body->op == ERGO_NOT
               ? ergo_join(arena, ERGO_VAGUE, ergo_join(arena, ERGO_IMPLIES, ruled, body), exactly)
               : exactly;
}

static const ergo_formula *bind(ergo_reader *reader, ergo_logic_operator op,
                                ergo_referent *variable, const ergo_formula *body)
{
    for (size_t i = 0; i < reader->hoisted.count; i++)
        if (reader->hoisted.items[i] == variable)
            return body;
    variable->binder = ergo_bind(reader->arena, op, variable, variable->description, body);
    variable->rule = op == ERGO_ALL ? variable->binder : NULL;
    return variable->binder ? variable->binder : ergo_reader_fail(reader);
}

static const ergo_formula *finish(ergo_reader *reader, ergo_quantity_word how,
                                  ergo_referent *variable, const ergo_formula *body)
{
    ergo_arena *arena = reader->arena;
    switch (how) {
    case ERGO_OWNER:
        return ergo_true();
    case ERGO_GENERIC:
    case ERGO_ANY:
    case ERGO_EVERY:
    case ERGO_NO:
        return bind(reader, ERGO_ALL, variable, body);
    case ERGO_NOT_EVERY:
        return ergo_not(arena, bind(reader, ERGO_ALL, variable, body));
    case ERGO_AT_LEAST_ONE:
        return bind(reader, ERGO_SOME, variable, body);
    case ERGO_SOME_OR_ALL:
    case ERGO_ONE:
        return ergo_join(arena, ERGO_VAGUE, bind(reader, ERGO_SOME, variable, body),
                         bind(reader, ERGO_ALL, variable, body));
    }
    return ergo_true();
}

const ergo_formula *ergo_quantify(ergo_reader *reader, const ergo_quantifier *quantifier,
                                  ergo_setting setting, ergo_scope scope)
{
    const ergo_quantity_word how = quantifier->how;
    ergo_referent draft = ergo_nominal_draft(reader, quantifier->nominal, quantifier->whole);
    draft.sort = ERGO_VARIABLE;
    draft.in_scope = true;
    draft.class_owner = draft.owner;
    draft.owner = NULL;
    ergo_referent *variable = ergo_referent_keep(reader, &draft);
    if (!variable || !ergo_reader_step(reader))
        return ergo_reader_fail(reader);
    if (quantifier->determiner && ergo_holds_word(quantifier->determiner, ERGO_WORD_VAGUE_SHARE)) {
        reader->partial = true; /* "Most" is read as "some", which it implies. */
        reader->failed |= !ergo_is_factual(reader, setting);
    }
    reader->failed |= how == ERGO_OWNER && (reader->asking || setting.episodic);
    ergo_referent_mention(reader, variable, quantifier->subject);
    variable->description = restrict_to(reader, quantifier, variable);

    const bool universal = how == ERGO_GENERIC || how == ERGO_EVERY || how == ERGO_NO;
    const bool main = quantifier->subject && !setting.condition;
    if (how == ERGO_OWNER ||
        (main && setting.conditional && (how == ERGO_GENERIC || how == ERGO_NO)))
        ergo_referent_hoist(reader, variable);
    ergo_setting inner = setting;
    inner.general = true;
    inner.none |= how == ERGO_NO;
    inner.exception = NULL;
    const ergo_formula *body = scope.read(reader, variable, inner, scope.context);
    body = how == ERGO_NO ? ergo_not(reader->arena, body) : body;
    if (setting.exception)
        body = apply_exception(reader, quantifier, setting, variable, body);
    variable->in_scope = false;
    variable->hoistable =
        how == ERGO_OWNER || (setting.condition ? how == ERGO_AT_LEAST_ONE : universal && main);
    if (main && universal && !setting.conditional && !setting.exception)
        ERGO_PUSH(reader->arena, &reader->cases,
                  (ergo_rule_case){variable, variable->description, ergo_true(), reader->statement,
                                   ergo_outcome_of(body)});
    /* Whoever speaks of "wumpuses" in general takes it that there are some. */
    if (main && how == ERGO_GENERIC && variable->description->op == ERGO_ATOM && draft.plural &&
        !reader->asking && draft.words.count == 1) {
        const ergo_formula *exist =
            ergo_bind(reader->arena, ERGO_SOME, variable, variable->description, ergo_true());
        if (exist && setting.conditional)
            reader->presupposed = ergo_join(reader->arena, ERGO_AND, reader->presupposed, exist);
    }
    return finish(reader, how, variable, body);
}
