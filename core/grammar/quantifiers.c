#include "core/grammar/quantifiers.h"

#include <string.h>

#include "core/grammar/query.h"
#include "core/grammar/taking.h"

/* A query's conditions, and how the question words them. */
typedef struct {
    const ergo_query *query;
    uint32_t words[ERGO_MAX_CONDITIONS];             /* Where each is first spoken of. */
    const ergo_subgraph *steps[ERGO_MAX_CONDITIONS]; /* The last that added to each. */
    bool follows_up;
} clauses;

static clauses clauses_of(const ergo_subgraph *last)
{
    clauses all = {.query = last->query};
    bool is_seen[ERGO_MAX_CONDITIONS] = {0};
    for (size_t i = 0; i < ERGO_MAX_CONDITIONS; i++)
        all.steps[i] = last;
    for (const ergo_subgraph *g = last; g; g = g->made_by.source) {
        all.follows_up |= g->made_by.part != NULL;
        if (!g->test)
            continue;
        const ergo_action *action = &g->made_by;
        const bool has_place = action->other || action->number || action->piece;
        const uint32_t word = has_place ? ergo_action_place(action).first : g->cursor;
        const size_t at = g->condition;
        all.words[at] = is_seen[at] ? ERGO_MIN(all.words[at], word) : word;
        all.steps[at] = is_seen[at] ? all.steps[at] : g;
        is_seen[at] = true;
    }
    return all;
}

static bool is_denial(const ergo_subgraph *step)
{
    const ergo_action *action = &step->made_by;
    return ergo_action_cue(action) == ERGO_CUE_NEGATION ||
           (ergo_action_variant(action)->may_deny &&
            !(action->number && action->number->hint == action->variant));
}

/* What a denial denies. A blank cell is no yes, though it is no "no" either. */
static const ergo_expr *denied(const ergo_taking *t, const ergo_expr *test)
{
    if (ergo_expr_is(test, "not"))
        return test->args[0];
    if (ergo_expr_is(test, "missing"))
        return ERGO_APPLY(t->planner, "present", test->args[0]);
    const ergo_expr *opposite = ERGO_APPLY(t->planner, "not", test);
    return test->form == ERGO_CALL && test->args[0]->form == ERGO_PATH
               ? ERGO_APPLY(t->planner, "and", ERGO_APPLY(t->planner, "present", test->args[0]),
                            opposite)
               : opposite;
}

static const ergo_operation *where(const ergo_taking *t, const ergo_operation *rows,
                                   const ergo_expr *test)
{
    return ergo_operation_make(t->planner,
                               (ergo_operation){.op = ERGO_FILTER, .input = rows, .value = test});
}

/* That some one of `rows` has the same `value`. */
static const ergo_expr *occurs_in(const ergo_taking *t, const ergo_expr *value,
                                  const ergo_operation *rows)
{
    return ergo_is_among(
        t, value,
        ergo_operation_make(t->planner,
                            (ergo_operation){.op = ERGO_FOLLOW, .input = rows, .value = value}));
}

static const ergo_expr *occurs_not_in(const ergo_taking *t, const ergo_expr *value,
                                      const ergo_operation *rows)
{
    return ERGO_APPLY(t->planner, "not", occurs_in(t, value, rows));
}

/* The conditions after the word `from` describe the rows that it must not have. So does a name
 * between it and the `subject`, as in "the baits that Kit never uses"; but not one "in Leeds". */
static const ergo_operation *never(const ergo_taking *t, const clauses *all, const ergo_expr *value,
                                   uint32_t subject, uint32_t from)
{
    const ergo_operation *own = all->query->filters[0], *barred = own;
    const ergo_expr *any = NULL;
    for (size_t i = 0; i < all->query->conditions.count; i++) {
        const ergo_expr *test = all->query->conditions.items[i];
        const uint32_t word = all->words[i];
        if (word < from &&
            (word < subject || ergo_says_any(t->q, word - 1, ERGO_WORD_PLAIN_PREPOSITION)))
            own = where(t, own, test);
        else if (is_denial(all->steps[i]))
            any = any ? ERGO_APPLY(t->planner, "or", any, denied(t, test)) : denied(t, test);
        else
            barred = where(t, barred, test);
    }
    if (value->type.kind == ERGO_NODE) /* One that has no rows here would be left out. */
        return NULL;
    return any ? where(t, own, occurs_not_in(t, value, where(t, barred, any))) : NULL;
}

/* The first condition after the word `from` has no exception. Later ones say where to look. */
static const ergo_operation *always(const ergo_taking *t, const clauses *all,
                                    const ergo_expr *value, uint32_t from)
{
    const ergo_conditions *tests = &all->query->conditions;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < tests->count; i++)
        if (all->words[i] >= from && (first == SIZE_MAX || all->words[i] < all->words[first]))
            first = i;
    if (first == SIZE_MAX)
        return all->query->rows;
    const ergo_operation *exceptions = all->query->filters[0];
    for (size_t i = 0; i < tests->count; i++)
        if (all->words[i] >= from)
            exceptions = where(t, exceptions,
                               i == first ? ERGO_APPLY(t->planner, "not", tests->items[i])
                                          : tests->items[i]);
    return where(t, all->query->rows, occurs_not_in(t, value, exceptions));
}

/* "Chat and phone" became either, since no row is both. Each needs a row of its own. */
static const ergo_operation *both(const ergo_taking *t, const ergo_subgraph *united,
                                  const ergo_expr *value)
{
    const ergo_query *query = t->action->source->query;
    const ergo_operation *rows = query->filters[0];
    for (size_t i = 0; i < query->conditions.count; i++)
        rows = i == united->condition ? rows : where(t, rows, query->conditions.items[i]);
    const ergo_operation *kept = rows;
    for (const ergo_subgraph *g = united; g; g = g->made_by.source)
        if (g->test && g->condition == united->condition)
            kept =
                where(t, kept, g->unites ? occurs_in(t, value, where(t, rows, g->test)) : g->test);
    return kept;
}

/* The first word after the subject that is not "that have", nor a condition such as "in Leeds". */
static uint32_t word_after(const ergo_question *q, uint32_t subject)
{
    const ergo_word_set idle =
        ergo_words_of(q, ERGO_WORD_BEFORE_QUANTIFIER) | ergo_linkable_words(q);
    uint32_t at = subject + 1;
    while (at < q->words.count && ergo_word_set_has(idle, at))
        at++;
    return at;
}

/* The last word for the things that are asked for, or ERGO_NONE. */
static uint32_t subject_of(const ergo_question *q, const ergo_action *action)
{
    const uint32_t target = ergo_action_target(q, action);
    const ergo_word_set words = ergo_action_label(q, action)->matches |
                                (target == ERGO_NONE ? 0 : q->classes.items[target].matches);
    if (ergo_says(q, 0, "who") || ergo_says(q, 0, "where"))
        return 0;
    for (uint32_t i = 0; i < q->words.count; i++)
        if (ergo_word_set_has(words & ~(words >> 1), i))
            return i;
    /* They go by another word, which follows "which" or "how many", or comes first. */
    const uint32_t at = ergo_says(q, 1, "many") ? 2 : ergo_says_any(q, 0, ERGO_WORD_WHAT_OR_WHICH);
    return !ergo_word_set_has(ergo_matched_words(q->classes.items, q->classes.count), at)
               ? at
               : ERGO_NONE;
}

/* Whether the word `at`, which comes first after the subject, denies something of all its rows.
 * "Did not use chat" and "has no open tickets" do. "Is not in Leeds", "has not paid" and "has no
 * date" may be about one row. */
static bool denies_of_all(const ergo_question *q, const clauses *all, uint32_t at)
{
    bool denies_value = false, denies_flag = false, denies_period = false;
    for (size_t i = 0; i < all->query->conditions.count; i++) {
        const ergo_action *action = &all->steps[i]->made_by;
        if (!is_denial(all->steps[i]))
            continue;
        denies_value |= action->op != ERGO_OP_FLAG && action->op != ERGO_OP_VERSUS;
        denies_flag |= action->op == ERGO_OP_FLAG && action->variant != ERGO_HAS_NONE;
        denies_period |= action->number && action->number->temporal;
    }
    if (ergo_says_any(q, at, ERGO_WORD_NO_ONE) || ergo_says(q, at, "without"))
        return (denies_value || denies_flag) && !ergo_occurrences(q, "some");
    const bool is_not = ergo_says(q, at, "not");
    const bool has_verb = ergo_word_set_has(q->content & ~ergo_linkable_words(q), at + 1) &&
                          ergo_says_any(q, at + 2, ERGO_WORD_PLAIN_PREPOSITION); /* "Not sold at" */
    if (denies_period || (denies_value && has_verb))
        return is_not || strstr(ergo_question_word(q, at), "n't");
    return denies_value && (ergo_says_any(q, at, ERGO_WORD_DID_NOT) ||
                            (is_not && ergo_words_of(q, ERGO_WORD_DID) & ergo_word_span(0, at)));
}

/* After the subject, a word that names no table. */
static bool is_verb(const ergo_question *q, uint32_t at)
{
    return ergo_word_set_has(q->content & ~ergo_matched_words(q->classes.items, q->classes.count),
                             at);
}

/* A later "never" is about the subject too, but not in "cities with tickets that never closed". */
static uint32_t word_for_never(const ergo_question *q, const clauses *all, uint32_t next)
{
    if (denies_of_all(q, all, next))
        return next;
    if (is_verb(q, next) && ergo_says_any(q, next + 1, ERGO_WORD_NO_ONE) &&
        denies_of_all(q, all, next + 1))
        return next + 1; /* "Have written no" */
    const ergo_word_set others = ergo_matched_words(q->classes.items, q->classes.count) |
                                 ergo_words_of(q, ERGO_WORD_DEFINES_THOSE) |
                                 ergo_words_of(q, ERGO_WORD_AND_OR_BUT) | ergo_occurrences(q, "of");
    for (uint32_t at = next; at < q->words.count && !ergo_word_set_has(others, at); at++)
        if (ergo_says(q, at, "never"))
            return at;
    return ERGO_NONE;
}

/* "Chat but not phone": of one row, the second would say nothing. Returns its word, or ERGO_NONE.
 */
static uint32_t idle_denial(const ergo_question *q, const clauses *all)
{
    const ergo_conditions *tests = &all->query->conditions;
    for (size_t i = 0; i < tests->count && ergo_words_of(q, ERGO_WORD_AND_OR_BUT); i++)
        for (size_t j = 0; j < tests->count; j++) {
            const ergo_action *held = &all->steps[i]->made_by, *barred = &all->steps[j]->made_by;
            const bool is_apart =
                held->op == ERGO_OP_IS ||
                (held->number && barred->number && held->number->part == barred->number->part &&
                 (held->number->high < barred->number->low ||
                  held->number->low > barred->number->high));
            if (all->words[i] < all->words[j] && held->op == barred->op &&
                held->label == barred->label && held->label != ERGO_NONE && !held->variant &&
                is_apart && ergo_action_cue(barred) == ERGO_CUE_NEGATION)
                return all->words[j];
        }
    return ERGO_NONE;
}

static bool has_many_rows(const ergo_taking *t, const ergo_expr *value)
{
    if (t->action->label == ERGO_NONE || value->form != ERGO_PATH || value->n_hops != 1 ||
        value->type.many)
        return false;
    const ergo_relation *column = ergo_shown_relation(t->q, t->action->label);
    const ergo_label *label = ergo_action_label(t->q, t->action);
    const bool is_code =
        column->kind == ERGO_NUMBER && !(column->periods & ERGO_HAS_FRACTIONS) &&
        ergo_after(ergo_occurrences(t->q, "which") | ergo_occurrences(t->q, "many"),
                   label->matches);
    return (column->kind == ERGO_STRING || column->kind == ERGO_NODE || is_code) &&
           (label->is_naming ? 3 * column->holders[1] <= 2 * column->triples
                             : 10 * column->holders[1] <= 9 * column->triples);
}

/* "Species that only", "species found only", "species where every". Returns its word. */
static uint32_t word_for_always(const ergo_question *q, uint32_t next)
{
    if (ergo_says_any(q, next, ERGO_WORD_ALWAYS) ||
        (ergo_says(q, next - 1, "where") && ergo_says_any(q, next, ERGO_WORD_EVERY)))
        return next;
    return is_verb(q, next) && ergo_says_any(q, next + 1, ERGO_WORD_ALWAYS) ? next + 1 : ERGO_NONE;
}

const ergo_operation *ergo_quantified_rows(const ergo_taking *t, const ergo_expr *value)
{
    const ergo_question *q = t->q;
    const ergo_query *query = t->action->source->query;
    if (query->stage != ERGO_FILTERING || !query->conditions.count || !has_many_rows(t, value))
        return query->rows;
    const clauses all = clauses_of(t->action->source);
    const uint32_t subject = subject_of(q, t->action);
    if (all.follows_up || subject == ERGO_NONE)
        return query->rows;
    const uint32_t next = word_after(q, subject), barred = idle_denial(q, &all);
    const uint32_t denial = word_for_never(q, &all, next);
    if (denial != ERGO_NONE)
        return never(t, &all, value, subject, denial);
    if (barred != ERGO_NONE && barred > subject)
        return never(t, &all, value, barred, barred);
    const uint32_t only = word_for_always(q, next);
    if (only != ERGO_NONE && !strpbrk(q->request.question, ",:;(") &&
        !strstr(q->request.question, "-only"))
        return always(t, &all, value, only);
    const ergo_word_set later = ergo_word_span(subject, ERGO_MAX_WORDS);
    for (size_t i = 0; q->cues.of[ERGO_CUE_BOTH] & later && i < query->conditions.count; i++)
        if (all.steps[i]->unites && !q->cues.of[ERGO_CUE_EITHER])
            return both(t, all.steps[i], value);
    return query->rows;
}

/* "Has Acme never", "does nobody", "are there no", "is it true that no". */
static bool asks_of_none(const ergo_question *q)
{
    const ergo_word_set denial = ergo_occurrences(q, "never") & q->cues.binding;
    const ergo_word_set subjects =
        2 | (ergo_occurrences(q, "there") & 2) << 1 |
        ergo_after(ergo_occurrences(q, "true"), ergo_occurrences(q, "that")) << 1;
    return ergo_words_of(q, ERGO_WORD_NO_ONE) & q->cues.of[ERGO_CUE_NEGATION] & subjects ||
           (denial && !(ergo_words_of(q, ERGO_WORD_ASKS_OF_ANY) & (denial - 1)));
}

static ergo_word_set words_for_all(const ergo_question *q)
{
    const ergo_word_set labels =
        ergo_matched_words(q->relations.items, q->relations.count) | ergo_linkable_words(q);
    const ergo_word_set first = ergo_words_of(q, ERGO_WORD_EVERY) & 2;
    ergo_word_set numbers = 0; /* "Only two" */
    ERGO_EACH (n, q->numbers)
        numbers |= ergo_place_words(n->place);
    const ergo_word_set always =
        ergo_words_of(q, ERGO_WORD_ALWAYS) & ~(numbers >> 1) & ~(ergo_occurrences(q, "the") << 1);
    const ergo_word_set floating =
        ergo_occurrences(q, "all") & ~(ergo_words_of(q, ERGO_WORD_BEFORE_IDLE_ALL) << 1);
    return (first | floating | always) & ~labels;
}

bool ergo_asks_of_all(const ergo_question *q)
{
    return asks_of_none(q) || (words_for_all(q) && !ergo_words_of(q, ERGO_WORD_ASKS_OF_ANY));
}

/* "Did every agent take a call" is about each agent, and not about each row. */
static bool is_about_groups(const ergo_question *q, const ergo_subgraph *last)
{
    ergo_word_set nouns = ergo_matched_words(q->relations.items, q->relations.count) |
                          ergo_matched_words(q->classes.items, q->classes.count);
    for (const ergo_subgraph *g = last; g; g = g->made_by.source) {
        const ergo_label *label = ergo_action_label(q, &g->made_by);
        nouns &= label ? ~label->matches : nouns;
    }
    const ergo_word_set every = ergo_words_of(q, ERGO_WORD_EVERY);
    return nouns &
           (every << 1 | ergo_after(every, ergo_occurrences(q, "the") | ergo_occurrences(q, "our"))
                             << 1);
}

const ergo_operation *ergo_holds_of_all(const ergo_taking *t)
{
    const ergo_query *query = t->action->source->query;
    if (!query || query->stage != ERGO_FILTERING || !query->conditions.count)
        return NULL;
    const clauses all = clauses_of(t->action->source);
    if (all.follows_up || is_about_groups(t->q, t->action->source))
        return NULL;
    /* The claim is the denial after "never", and otherwise the last thing said. */
    const bool denies = asks_of_none(t->q);
    size_t claim = SIZE_MAX, count = 0;
    for (size_t i = 0; i < query->conditions.count; i++)
        if (denies ? is_denial(all.steps[i])
                   : claim == SIZE_MAX || all.words[i] > all.words[claim]) {
            claim = i;
            count += denies;
        }
    const bool may_claim_more = query->conditions.count > 2 ||
                                (query->conditions.count > 1 && ergo_occurrences(t->q, "and"));
    if (claim == SIZE_MAX || (denies ? count > 1 : may_claim_more))
        return NULL;
    const ergo_operation *exceptions = query->filters[0];
    for (size_t i = 0; i < query->conditions.count; i++) {
        const ergo_expr *test = query->conditions.items[i];
        exceptions = where(t, exceptions,
                           i != claim ? test
                           : denies   ? denied(t, test)
                                      : ERGO_APPLY(t->planner, "not", test));
    }
    const ergo_spec none = {
        .value = ERGO_APPLY(t->planner, "=", ergo_row_count(t),
                            ergo_expr_constant(t->planner, ergo_value_of(ERGO_NUMBER, 0)))};
    return ergo_operation_make(
        t->planner,
        (ergo_operation){.op = ERGO_AGGREGATE, .input = exceptions, .outputs = {&none, 1}});
}
