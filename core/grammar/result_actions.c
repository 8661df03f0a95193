/* The actions that test, limit or order a query's rows or groups, or set groups side by side. */
#include "core/grammar/offering.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"
#include "core/plan/reading.h"
#include "core/question/taught_words.h"

enum { HAS_MEASURE = ERGO_MEASURING | ERGO_NARROWING | ERGO_GROUPED };

static bool has_groups(const ergo_query *query)
{
    return query->n_keys && ergo_query_is_at(query, HAS_MEASURE);
}

static ergo_action on_measure(const ergo_subgraph *g)
{
    return (ergo_action){.label = ERGO_NONE, .source = g};
}

/* "The gardener with the fewest plots" may have none. Only an unfiltered count can know of those.
 */
static const ergo_operation *every_key(const ergo_taking *t, const ergo_query *query)
{
    const ergo_expr *key = query->keys->value, *measure = query->measures->value;
    const bool counts_all = query->n_keys == 1 && query->n_measures == 1 &&
                            !query->conditions.count && ergo_expr_is(measure, "count") &&
                            !measure->where;
    return counts_all && key->n_hops && key->type.class != ERGO_NONE
               ? ergo_scan_class(t->planner, key->type.class)
               : NULL;
}

/* The step's query, whose rows are now the groups. A missing key is no answer to "which". */
static ergo_query *close_groups(const ergo_taking *t, bool chooses, bool wants_few)
{
    ergo_query *query = ergo_query_next(t);
    if (!query || query->stage == ERGO_GROUPED)
        return query;
    if (wants_few && query->adds_row && query->n_keys == 3) { /* A row with none has no parts. */
        query->n_keys = 1;
        query->adds_row = false;
    }
    query->rows = ergo_query_groups(t, query, chooses, wants_few ? every_key(t, query) : NULL);
    if (!query->rows)
        return NULL;
    query->stage = ERGO_GROUPED;
    query->measure = query->rows->width - 1;
    query->routes = ergo_routes_from(t->planner->arena, t->q, query->rows->columns->type.class);
    return query;
}

/* Keep the groups whose measure passes a number, the average, or that of a group that is named. */

enum { BELOW_AVERAGE = ERGO_COMPARATORS, ABOVE_AVERAGE, BELOW_NAMED, ABOVE_NAMED };

static const ergo_expr *last_measure(const ergo_query *query)
{
    return ergo_as_written(query->measures[query->n_measures - 1].value);
}

/* The role that leads back from a lone key, or ERGO_NONE. */
static uint32_t from_key(const ergo_query *query)
{
    const ergo_expr *key = query->keys->value;
    return query->n_keys == 1 && key->form == ERGO_PATH && key->n_hops
               ? ergo_role_reverse(key->type.role)
               : ERGO_NONE;
}

static void offer_other_groups(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_action action = on_measure(g);
    const ergo_expr *measure = last_measure(g->query);
    if (ergo_expr_is(measure, "average") ||
        (ergo_expr_is_aggregate(measure) && o->q->cues.of[ERGO_CUE_AVERAGE]))
        ergo_offer(o, action, BELOW_AVERAGE, ABOVE_AVERAGE);
    const uint32_t role = o->q->cues.of[ERGO_CUE_THAN] ? from_key(g->query) : ERGO_NONE;
    for (size_t i = o->state->n_branches; role != ERGO_NONE && i < o->state->n_sources; i++) {
        action.other = o->state->sources[i];
        bool is_key = false;
        ERGO_EACH (candidate, action.other->mention->candidates)
            is_key |= ergo_candidate_holds(o->q->graph, candidate, role);
        if (is_key)
            ergo_offer(o, action, BELOW_NAMED, ABOVE_NAMED);
    }
}

static void offer_having(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_action action = on_measure(g);
    for (size_t i = 0; ergo_query_is_at(g->query, HAS_MEASURE) && i < o->q->numbers.count; i++) {
        action.number = &o->q->numbers.items[i];
        if (ergo_is_unused(o, action.number->place) && !action.number->part)
            ergo_offer(o, action, ERGO_EQUAL, ERGO_AT_LEAST);
    }
    if (has_groups(g->query) && g->query->stage != ERGO_GROUPED)
        offer_other_groups(o, g);
}

/* A group's average is set against that of all the rows, and its total against the groups' mean. */
static const ergo_expr *bound_of(const ergo_taking *t, const ergo_operation *groups,
                                 const ergo_expr *measure)
{
    const ergo_query *before = t->action->source->query;
    if (t->action->variant < BELOW_NAMED) {
        ergo_expr overall = *last_measure(before);
        overall.rows = groups->input;
        return ergo_expr_is(&overall, "average") ? ergo_expr_call(t->planner, overall)
                                                 : ergo_aggregate_of(t, "average", measure, groups);
    }
    const ergo_expr *is_named = ergo_is_among(t, ergo_path_of(t, groups, ERGO_NONE),
                                              ergo_rows_of(t, t->action->other, from_key(before)));
    const ergo_operation *named = ergo_operation_make(
        t->planner, (ergo_operation){.op = ERGO_FILTER, .input = groups, .value = is_named});
    return named ? ergo_aggregate_of(t, t->action->variant == BELOW_NAMED ? "min" : "max", measure,
                                     named)
                 : NULL;
}

static const ergo_operation *plan_having(const ergo_taking *t)
{
    const ergo_comparator comparator = (ergo_comparator)t->action->variant;
    ergo_query *query = close_groups(t, true, t->action->variant <= ERGO_AT_MOST);
    if (!query)
        return NULL;
    const ergo_expr *measure = ergo_expr_column(t->planner, query->rows, query->measure);
    const ergo_expr *test = t->action->number
                                ? ergo_amount_test(t, measure, comparator, t->action->number)
                                : ERGO_APPLY(t->planner, ergo_action_variant(t->action)->words,
                                             measure, bound_of(t, query->rows, measure));
    return query->rows = ergo_operation_make(
               t->planner,
               (ergo_operation){.op = ERGO_FILTER, .input = query->rows, .value = test});
}

const ergo_action_kind ergo_having_action = {
    "having",
    {{.name = "equal"},
     {.name = "below"},
     {"at_most", .may_deny = true},
     {.name = "above"},
     {"at_least", .may_deny = true},
     {"below_average", ERGO_CUE_AVERAGE, "<", .direction = -1},
     {"above_average", ERGO_CUE_AVERAGE, ">", .direction = 1},
     {"below_named", ERGO_CUE_THAN, "<", .direction = -1},
     {"above_named", ERGO_CUE_THAN, ">", .direction = 1}},
    ERGO_ON_QUERY,
    offer_having,
    plan_having,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* Keep the first rows by a value, or the first groups by their measure. Rows that have keys are
 * limited within each, and so may groups be within their first key. */

enum { LOWEST, HIGHEST, LOWEST_IN_EACH, HIGHEST_IN_EACH };

static void offer_limits(const ergo_offering *o, ergo_action action, uint32_t last)
{
    ergo_offer(o, action, LOWEST, last);
    for (size_t i = 0; i < o->q->numbers.count; i++) {
        action.number = &o->q->numbers.items[i];
        if (ergo_is_unused(o, action.number->place) && ergo_could_be_limit(action.number))
            ergo_offer(o, action, LOWEST, last);
    }
}

static void offer_row_limits(const ergo_offering *o, ergo_column_offer column)
{
    if (ERGO_KIND(column.kind) & ERGO_QUANTITIES)
        offer_limits(o, column.action, HIGHEST);
}

static void offer_top(const ergo_offering *o, const ergo_subgraph *g)
{
    if (has_groups(g->query))
        offer_limits(o, on_measure(g), g->query->n_keys > 1 ? HIGHEST_IN_EACH : HIGHEST);
    ergo_offer_values(o, g, ERGO_FILTERING | ERGO_KEYING, offer_row_limits);
}

/* Sort or limit by the action's value, which is shown unless it is the row itself. */
static const ergo_operation *order_rows(const ergo_taking *t, ergo_operation draft)
{
    const ergo_expr *value = ergo_query_value(t);
    ergo_query *query = value ? ergo_query_next(t) : NULL;
    if (!query)
        return NULL;
    const bool is_row = value->form == ERGO_PATH && !value->n_hops;
    const ergo_spec key = {is_row ? NULL : ergo_expr_name(t->planner, query->rows, value), value,
                           ergo_action_variant(t->action)->direction > 0};
    draft.input = query->rows;
    draft.by = (ergo_specs){&key, 1};
    draft.keys = (ergo_specs){query->keys, query->n_keys};
    if (query->n_keys)
        draft.input = ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_PROJECT,
                                                                       .input = query->rows,
                                                                       .outputs = draft.keys,
                                                                       .keep = true});
    query->stage = ERGO_RANKED;
    query->n_keys = 0;
    return query->rows = ergo_operation_make(t->planner, draft);
}

static const ergo_operation *order_groups(const ergo_taking *t, ergo_query *query, size_t column,
                                          ergo_operation draft)
{
    const ergo_spec key = {NULL, ergo_expr_column(t->planner, query->rows, column),
                           ergo_action_variant(t->action)->direction > 0};
    draft.input = query->rows;
    draft.by = (ergo_specs){&key, 1};
    return query->rows = ergo_operation_make(t->planner, draft);
}

static const ergo_operation *plan_top(const ergo_taking *t)
{
    const ergo_quantity *n = t->action->number;
    ergo_operation limit = {
        .op = ERGO_LIMIT, .count = n ? (size_t)n->low : 1, .exact_place = n && n->is_place};
    if (!has_groups(t->action->source->query))
        return order_rows(t, limit);
    ergo_query *query = close_groups(t, true, t->action->variant == LOWEST);
    if (!query)
        return NULL;
    const ergo_spec first = {.value = ergo_expr_column(t->planner, query->rows, 0)};
    limit.keys = (ergo_specs){&first, t->action->variant >= LOWEST_IN_EACH};
    return order_groups(t, query, query->measure, limit);
}

const ergo_action_kind ergo_top_action = {
    "top",
    {{"lowest", ERGO_CUE_RANK, .direction = -1},
     {"highest", ERGO_CUE_RANK, .direction = 1},
     {"lowest_in_each", ERGO_CUE_RANK, .direction = -1},
     {"highest_in_each", ERGO_CUE_RANK, .direction = 1}},
    ERGO_ON_QUERY,
    offer_top,
    plan_top,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_LIMIT,
};

/* Sort the rows by a value; or the groups by their measure, or by their first key. */

enum { RISING, FALLING, KEY_RISING, KEY_FALLING };

static void offer_row_orders(const ergo_offering *o, ergo_column_offer column)
{
    ergo_offer(o, column.action, RISING, FALLING);
}

static void offer_order(const ergo_offering *o, const ergo_subgraph *g)
{
    if (has_groups(g->query) && g->made_by.op != ERGO_OP_ORDER)
        ergo_offer(o, on_measure(g), RISING, KEY_FALLING);
    ergo_offer_values(o, g, ERGO_FILTERING, offer_row_orders);
}

static const ergo_operation *plan_order(const ergo_taking *t)
{
    const ergo_operation sort = {.op = ERGO_SORT};
    if (!has_groups(t->action->source->query))
        return order_rows(t, sort);
    ergo_query *query = close_groups(t, false, false);
    return query
               ? order_groups(t, query, t->action->variant < KEY_RISING ? query->measure : 0, sort)
               : NULL;
}

const ergo_action_kind ergo_order_action = {
    "order",
    {{"rising", ERGO_CUE_SORT, .direction = -1},
     {"falling", ERGO_CUE_SORT, .direction = 1},
     {"key_rising", ERGO_CUE_SORT, .direction = -1},
     {"key_falling", ERGO_CUE_SORT, .direction = 1}},
    ERGO_ON_QUERY,
    offer_order,
    .plan = plan_order,
};

/* Set each group's measure beside the others'. A share may be within the first key. A change or a
 * running total goes by the last key that is a time, within the others. */

enum { SHARE, SHARE_IN_EACH, CHANGE, GROWTH, RUNNING_TOTAL };

static void offer_window(const ergo_offering *o, const ergo_subgraph *g)
{
    if (!has_groups(g->query) || g->query->stage == ERGO_GROUPED)
        return;
    ergo_offer(o, on_measure(g), SHARE, g->query->n_keys > 1 ? SHARE_IN_EACH : SHARE);
    ergo_offer(o, on_measure(g), CHANGE, RUNNING_TOTAL);
}

static const ergo_operation *plan_window(const ergo_taking *t)
{
    const uint32_t variant = t->action->variant;
    ergo_query *query = close_groups(t, false, false);
    if (!query)
        return NULL;
    size_t time = query->n_keys - 1, n_parts = 0;
    while (time && !ergo_type_is_time(t->q->graph, query->rows->columns[time].type))
        time--;
    ergo_spec parts[ERGO_COUNT(query->keys)];
    for (size_t k = 0; k < query->n_keys; k++)
        if (variant >= CHANGE ? k != time : variant == SHARE_IN_EACH && !k)
            parts[n_parts++] = (ergo_spec){.value = ergo_expr_column(t->planner, query->rows, k)};
    const ergo_spec by = {.value = ergo_expr_column(t->planner, query->rows, time)};
    const ergo_operation *rows = ergo_operation_make(
        t->planner,
        (ergo_operation){.op = variant < CHANGE          ? ERGO_SHARE
                               : variant < RUNNING_TOTAL ? ERGO_CHANGE
                                                         : ERGO_RUNNING_TOTAL,
                         .input = query->rows,
                         .value = ergo_expr_column(t->planner, query->rows, query->measure),
                         .keys = {parts, n_parts},
                         .by = {&by, variant >= CHANGE},
                         .percent = variant == GROWTH});
    query->measure++;
    return query->rows = rows;
}

const ergo_action_kind ergo_window_action = {
    "window",
    {{"share", .cue = ERGO_CUE_PERCENT},
     {"share_in_each", .cue = ERGO_CUE_PERCENT},
     {"change", .cue = ERGO_CUE_DIFFERENCE},
     {"growth", .cue = ERGO_CUE_PERCENT},
     {"running_total", .cue = ERGO_CUE_RUNNING}},
    ERGO_ON_QUERY,
    offer_window,
    plan_window,
    .meets = ERGO_CUE_BIT(ERGO_CUE_DIFFERENCE),
    .counts_as = ERGO_SHAPE_ARITHMETIC,
};

/* One value of all the groups' measures: "the average number of orders per customer". */

static void offer_overall(const ergo_offering *o, const ergo_subgraph *g)
{
    if (has_groups(g->query))
        ergo_offer(o, on_measure(g), 0, 3);
}

static const ergo_operation *plan_overall(const ergo_taking *t)
{
    ergo_query *query = close_groups(t, true, false);
    if (!query)
        return NULL;
    const ergo_spec measure = {
        .value =
            ergo_aggregate_of(t, ergo_action_variant(t->action)->name,
                              ergo_expr_column(t->planner, query->rows, query->measure), NULL)};
    query->n_keys = query->measure = 0;
    query->routes = NULL;
    query->stage = ERGO_SHOWING;
    return query->rows =
               ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_AGGREGATE,
                                                                .input = query->rows,
                                                                .outputs = {&measure, 1}});
}

const ergo_action_kind ergo_overall_action = {
    "overall",
    {{"average", .cue = ERGO_CUE_AVERAGE},
     {"median", .cue = ERGO_CUE_MEDIAN},
     {"min", ERGO_CUE_RANK, .direction = -1},
     {"max", ERGO_CUE_RANK, .direction = 1}},
    ERGO_ON_QUERY,
    offer_overall,
    plan_overall,
    .counts_as = ERGO_SHAPE_MEASURES,
};
