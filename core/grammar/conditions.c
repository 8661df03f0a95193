#include "core/grammar/conditions.h"

#include "core/grammar/taking.h"

/* The value that a condition holds to one or more others, or NULL. */
static const ergo_expr *value_held(const ergo_expr *test)
{
    test = ergo_as_written(test);
    while (ergo_expr_is(test, "or") && value_held(test->args[0]) && value_held(test->args[1]) &&
           value_held(test->args[0])->hash == value_held(test->args[1])->hash)
        test = test->args[0];
    const bool holds = ergo_expr_is(test, "in") ||
                       (ergo_expr_is(test, "=") && test->args[1]->form == ERGO_CONSTANT);
    return holds ? test->args[0] : NULL;
}

static const ergo_expr *either(const ergo_taking *t, const ergo_expr *a, const ergo_expr *b)
{
    if (!ergo_expr_is(a, "in") || !ergo_expr_is(b, "in") || a->args[0]->hash != b->args[0]->hash)
        return ERGO_APPLY(t->planner, "or", a, b);
    const ergo_operation *const lists[] = {a->args[1]->rows, b->args[1]->rows};
    ERGO_VEC(ergo_value) things = {0};
    for (size_t l = 0; l < ERGO_COUNT(lists); l++)
        for (size_t i = 0; i < lists[l]->n_things; i++)
            ERGO_PUSH(t->planner->arena, &things, lists[l]->things[i]);
    return ergo_is_among(
        t, a->args[0],
        ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_SCAN,
                                                         .class = ERGO_NONE,
                                                         .things = things.items,
                                                         .n_things = things.count}));
}

/* Where the condition goes. "In France and Spain" means either, since no row could be in both. */
static size_t place_among(const ergo_query *query, const ergo_expr *test)
{
    const ergo_conditions *all = ergo_conditions_of(query);
    const ergo_expr *value = value_held(test);
    for (size_t i = 0; value && !value->type.many && !query->is_either && i < all->count; i++)
        if (value_held(all->items[i]) && value_held(all->items[i])->hash == value->hash)
            return i;
    return all->count - query->is_either;
}

static const ergo_operation *narrow_measure(const ergo_taking *t, ergo_query *query)
{
    const ergo_conditions *all = &query->narrowing;
    ergo_expr narrowed = *query->aggregate;
    narrowed.where =
        all->count == 1
            ? all->items[0]
            : ergo_expr_call(t->planner, (ergo_expr){.function = ergo_function_named("and"),
                                                     .args = all->items,
                                                     .n_args = all->count});
    const ergo_expr *part = narrowed.where ? ergo_expr_call(t->planner, narrowed) : NULL;
    query->measures[query->n_measures - 1] =
        query->is_percentage
            ? (ergo_spec){.value = ERGO_APPLY(t->planner, "percent", part, query->aggregate)}
            : (ergo_spec){.value = part};
    return ergo_query_groups(t, query, false, NULL);
}

const ergo_operation *ergo_query_add_condition(const ergo_taking *t, const ergo_expr *test)
{
    ergo_query *query = test ? ergo_query_next(t) : NULL;
    if (!query)
        return NULL;
    ergo_conditions *all = query->stage == ERGO_NARROWING ? &query->narrowing : &query->conditions;
    const size_t at = place_among(query, test);
    t->out->unites = at < all->count;
    if (!(all->items[at] = at < all->count ? either(t, all->items[at], test) : test))
        return NULL;
    all->count += at == all->count;
    query->is_either = false;
    if (query->stage == ERGO_NARROWING)
        return narrow_measure(t, query);
    t->out->test = test;
    t->out->condition = at;
    for (size_t i = at; i < all->count; i++)
        query->filters[i + 1] = ergo_operation_make(
            t->planner, (ergo_operation){
                            .op = ERGO_FILTER, .input = query->filters[i], .value = all->items[i]});
    return query->rows = query->filters[all->count];
}
