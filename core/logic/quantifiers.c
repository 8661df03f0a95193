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
        if ((earlier->statement + 1 != next && !(n && earlier->statement == next) &&
             (n || !subject || !*subject->head)) ||
            !subject != !earlier->subject ||
            (subject && *subject->head && *earlier->subject->head &&
             strcmp(subject->head, earlier->subject->head) != 0 &&
             !ergo_wordnet_relates(earlier->subject->head, ERGO_NOUN, ERGO_KIND_OF, subject->head,
                                   ERGO_NOUN, 2)))
            break;
        const char *outcome = otherwise ? ergo_outcome_of(otherwise) : "";
        if (n && strcmp(earlier[1].outcome, outcome) == 0 && strcmp(earlier->outcome, outcome) != 0)
            break;
        const ergo_formula *applies = ergo_join(
            arena, ERGO_AND, earlier->restriction,
            earlier->how == ERGO_UNLESS ? ergo_not(arena, earlier->condition) : earlier->condition);
        if (subject && subject != earlier->subject)
            applies = ergo_formula_replace(arena, applies, earlier->subject, subject);
        /* "All the rest" are the rest of what the rule was about. */
        if (subject && !n && subject != earlier->subject &&
            (otherwise ||
             (!*subject->head && !subject->person && earlier->restriction->op != ERGO_ATOM)) &&
            *earlier->subject->head) {
            const ergo_logic_frame sort = {
                earlier->subject->head,
                ERGO_NOUN,
                ERGO_DOES,
                {{"object", subject, true, ""}},
                1,
                .supposed = true,
                .auxiliary = "is",
                .verb = ergo_arena_format(arena, "a %s", earlier->subject->head),
                .base = ""};
            none = ergo_atom(arena, &sort);
        }
        none = ergo_join(arena, ERGO_AND, none, ergo_not(arena, applies));
    }
    reader->partial |= n > 1;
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

static void find_amount(void *found, const ergo_logic_frame *frame, int sign)
{
    (void)sign;
    *(bool *)found |= frame->unit != NULL;
}

bool ergo_means_the_rest(const ergo_reader *reader, const ergo_nominal *nominal)
{
    const ergo_chart_phrase *post = nominal->n_posts == 1 ? nominal->posts[0] : NULL;
    const ergo_lexeme *word = nominal->n_modifiers       ? nominal->modifiers[0]->words
                              : post && post->count <= 3 ? &post->words[post->count - 1]
                                                         : NULL;
    const ergo_rule_case *last =
        reader->cases.count ? &reader->cases.items[reader->cases.count - 1] : NULL;
    bool bounded = false;
    if (word &&
        (word->degree == ERGO_COMPARATIVE || ergo_word_is(word->text, ERGO_WORD_MORE_OR_LESS)) &&
        last && last->subject &&
        (!nominal->head || !*last->subject->head ||
         strcmp(last->subject->head, nominal->head->use->lemma) == 0))
        ergo_formula_visit(last->restriction, 1, find_amount, &bounded);
    return bounded ||
           (nominal->n_modifiers && word && ergo_word_is(word->text, ERGO_WORD_THE_REST));
}

static const ergo_formula *restrict_to(ergo_reader *reader, const ergo_quantifier *quantifier,
                                       ergo_referent *variable)
{
    ergo_nominal nominal = *quantifier->nominal;
    bool other =
        quantifier->determiner && ergo_holds_word(quantifier->determiner, ERGO_WORD_THE_REST);
    if (ergo_means_the_rest(reader, &nominal)) {
        other = true;
        if (nominal.n_modifiers)
            memmove(nominal.modifiers, nominal.modifiers + 1,
                    --nominal.n_modifiers * sizeof(const ergo_chart_phrase *));
        else
            nominal.n_posts = 0;
    }
    variable->is_rest = other;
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
        setting.conditional || setting.condition)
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
    case ERGO_ONE: {
        const ergo_formula *some = bind(reader, ERGO_SOME, variable, body),
                           *all = bind(reader, ERGO_ALL, variable, body);
        return ergo_join(arena, ERGO_VAGUE, some,
                         reader->asking ? all : ergo_join(arena, ERGO_AND, some, all));
    }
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
    reader->failed |=
        how == ERGO_OWNER && (reader->asking || (setting.episodic && !setting.condition));
    ergo_referent_mention(reader, variable, quantifier->subject);
    variable->description = restrict_to(reader, quantifier, variable);

    /* "if anyone other than a clerk opens it" says nothing of clerks. */
    if (setting.exception && how == ERGO_AT_LEAST_ONE && (setting.condition || setting.negated)) {
        variable->description = ergo_join(
            reader->arena, ERGO_AND, variable->description,
            ergo_not(reader->arena,
                     ergo_read_is_a(reader, setting.exception,
                                    (ergo_setting){.condition = true, .subject = variable},
                                    quantifier)));
        setting.exception = NULL;
    }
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
    /* What nobody has disputed is not disputed. */
    const ergo_logic_frame *denied =
        how == ERGO_NO && !draft.words.count && body->op == ERGO_NOT ? body->left->frame : NULL;
    if (denied && !setting.exception && denied->n_roles > 1 && denied->roles->filler == variable &&
        strcmp(denied->roles[1].name, "object") == 0 && !denied->modality) {
        ergo_logic_frame passive = *denied;
        memmove(passive.roles, passive.roles + 1, --passive.n_roles * sizeof *passive.roles);
        passive.auxiliary = "is";
        if (passive.tense == ERGO_OVER)
            body = ergo_join(reader->arena, ERGO_AND, body,
                             ergo_not(reader->arena, ergo_atom(reader->arena, &passive)));
    }
    if (setting.exception)
        body = apply_exception(reader, quantifier, setting, variable, body);
    variable->in_scope = false;
    const bool denied_of_all = how == ERGO_AT_LEAST_ONE && setting.negated && !quantifier->subject;
    variable->hoistable =
        how == ERGO_OWNER || (setting.condition ? how == ERGO_AT_LEAST_ONE : universal && main);
    /* "There is no other way": only they. */
    if (reader->converse == ERGO_NO_OTHER_WAY && universal && how != ERGO_NO &&
        quantifier->nominal->n_posts && !setting.conditional && !setting.condition &&
        body->op != ERGO_NOT) {
        const ergo_formula *description = variable->description;
        reader->converse = ERGO_AS_WRITTEN;
        variable->description = body;
        return bind(reader, ERGO_ALL, variable, description);
    }
    if ((main || ((how == ERGO_EVERY || denied_of_all) &&
                  quantifier->nominal->n_posts + (size_t)draft.plural && !setting.condition)) &&
        (universal || denied_of_all) && !setting.conditional && !setting.exception)
        ERGO_PUSH(reader->arena, &reader->cases,
                  (ergo_rule_case){variable, variable->description, ergo_true(), reader->statement,
                                   ergo_outcome_of(body), body->op == ERGO_NOT, ERGO_IF});
    /* Whoever speaks of "wumpuses" in general takes it that there are some. */
    if (main && how == ERGO_GENERIC && !quantifier->nominal->n_posts && *draft.head &&
        !reader->asking &&
        (draft.plural ? draft.words.count == 1 : !draft.person && !setting.modal)) {
        const ergo_formula *exist =
            ergo_bind(reader->arena, ERGO_SOME, variable, variable->description, ergo_true());
        if (exist && setting.conditional)
            reader->presupposed = ergo_join(reader->arena, ERGO_AND, reader->presupposed, exist);
    }
    return finish(reader, how, variable, body);
}
