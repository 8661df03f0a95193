/* The action that carries a part of the earlier query into a follow-up, or drops a condition. The
 * earlier steps, such as a limit, are made again by their own actions. */
#include "core/grammar/conditions.h"
#include "core/grammar/earlier.h"
#include "core/grammar/offering.h"

/* The way from the query's rows to those that the part is about, or NULL. */
static const ergo_join_route *way_to(const ergo_query *query, const ergo_part *part)
{
    const ergo_join_route *route =
        query->routes && part->table != ERGO_NONE ? &query->routes->route[part->table] : NULL;
    return route && route->exists ? route : NULL;
}

/* The variant that keeps the whole part, if the query has room for it. Else ERGO_NONE. */
static uint32_t keeping(const ergo_query *query, const ergo_part *part)
{
    bool has_room = false;
    uint32_t variant = ERGO_NONE;
    switch (part->kind) {
    case ERGO_PART_CONDITION:
        variant = ERGO_KEEP_CONDITION;
        has_room = ergo_query_takes_condition(query);
        break;
    case ERGO_PART_KEY:
        variant = ERGO_KEEP_KEY;
        has_room = ergo_query_is_at(query, ERGO_TAKES_KEYS) && query->n_keys < ERGO_MAX_KEYS;
        break;
    case ERGO_PART_MEASURE: /* It may count the rows, so they must be the same. */
        variant = ERGO_KEEP_MEASURE;
        has_room = ergo_query_is_at(query, ERGO_TAKES_MEASURES) &&
                   query->n_measures < ERGO_MAX_MEASURES && !way_to(query, part)->length;
        break;
    case ERGO_PART_COLUMN:
        variant = ERGO_KEEP_COLUMN;
        has_room =
            ergo_query_is_at(query, ERGO_TAKES_OUTPUTS) && query->n_outputs < ERGO_MAX_OUTPUTS;
        break;
    case ERGO_PART_TABLE:
    case ERGO_PART_STEP:
        break;
    }
    return has_room ? variant : ERGO_NONE;
}

static void offer_keep(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_earlier *earlier = &o->q->earlier;
    const ergo_query *query = g->query;
    for (const ergo_part *part = earlier->parts; part < earlier->parts + earlier->count; part++) {
        const ergo_action action = {.label = ERGO_NONE, .source = g, .part = part};
        const bool is_open = !ergo_step_on_part(g, part);
        if (is_open && part->kind == ERGO_PART_CONDITION && ergo_query_is_at(query, ERGO_FILTERING))
            ergo_offer(o, action, ERGO_DROP_CONDITION, ERGO_DROP_CONDITION);
        if (query->pending || query->via || !way_to(query, part))
            continue;
        const uint32_t variant = is_open ? keeping(query, part) : ERGO_NONE;
        if (variant != ERGO_NONE)
            ergo_offer(o, action, variant, variant);
        if (part->value && query->stage != ERGO_GROUPED)
            ergo_offer(o, action, ERGO_KEEP_VALUE, ERGO_KEEP_VALUE);
    }
}

/* The same expression, for a row from which `way` leads to the one that it was about. */
static const ergo_expr *from_afar(const ergo_taking *t, const ergo_join_route *way,
                                  const ergo_expr *expr)
{
    if (!way->length)
        return expr;
    expr = ergo_as_written(expr);
    if (expr->form == ERGO_CALL && !expr->rows) {
        const ergo_expr *args[ERGO_MAX_ARGUMENTS];
        ergo_expr call = *expr;
        for (size_t i = 0; i < expr->n_args; i++)
            args[i] = from_afar(t, way, expr->args[i]);
        call.args = args;
        call.where = expr->where ? from_afar(t, way, expr->where) : NULL;
        return !call.where == !expr->where ? ergo_expr_call(t->planner, call) : NULL;
    }
    if (expr->form != ERGO_PATH)
        return expr;
    size_t there = way->length, own = 0;
    for (; there && own < expr->n_hops && !expr->hops[own].repeats &&
           expr->hops[own].role == ergo_role_reverse(way->roles[there - 1]);
         own++)
        there--;
    const ergo_expr *path =
        expr->column ? NULL : ergo_expr_column(t->planner, t->action->source->query->rows, 0);
    for (size_t hop = 0; hop < there; hop++)
        path = ergo_expr_hop(t->planner, path, (ergo_hop){way->roles[hop], false});
    for (; own < expr->n_hops; own++)
        path = ergo_expr_hop(t->planner, path, expr->hops[own]);
    return path;
}

/* What another action makes of `value`, as if that were pending. */
static const ergo_operation *hand_to(const ergo_taking *t, ergo_op op, const ergo_expr *value)
{
    ergo_query query = *t->action->source->query;
    ergo_subgraph source = *t->action->source;
    query.pending = value;
    source.query = &query;
    const ergo_action action = {op, .label = ERGO_NONE, .source = &source};
    return ergo_op_kind(op)->plan(&(ergo_taking){t->planner, t->q, &action, t->out});
}

static bool reads_later_column(const ergo_expr *expr)
{
    bool reads = expr->column || (expr->where && !expr->rows && reads_later_column(expr->where));
    for (size_t i = 0; i < expr->n_args && !expr->rows; i++)
        reads |= reads_later_column(expr->args[i]);
    return reads;
}

/* The new query's rows have no later column, unless it is made again. */
static const ergo_operation *keep_measure(const ergo_taking *t, const ergo_expr *measure)
{
    const ergo_expr *per_row = t->action->part->per_row;
    ergo_query *query = ergo_query_next(t);
    if (reads_later_column(measure) && !(per_row && ergo_query_per_row(t, query, per_row)))
        return NULL;
    return ergo_query_add_measure(t, query, measure);
}

static const ergo_operation *plan_keep(const ergo_taking *t)
{
    const ergo_part *part = t->action->part;
    const uint32_t variant = t->action->variant;
    if (variant == ERGO_DROP_CONDITION) {
        ergo_query *query = ergo_query_next(t);
        if (query)
            query->dropped |= 1u << (part - t->q->earlier.parts);
        return query ? t->action->source->operation : NULL;
    }
    const ergo_expr *expr = from_afar(t, way_to(t->action->source->query, part),
                                      variant == ERGO_KEEP_VALUE ? part->value : part->expr);
    return !expr                            ? NULL
           : variant == ERGO_KEEP_MEASURE   ? keep_measure(t, expr)
           : reads_later_column(expr)       ? NULL
           : variant == ERGO_KEEP_CONDITION ? ergo_query_add_condition(t, expr)
           : variant == ERGO_KEEP_KEY       ? hand_to(t, ERGO_OP_KEY, expr)
           : variant == ERGO_KEEP_COLUMN    ? hand_to(t, ERGO_OP_OUTPUT, expr)
                                            : ergo_query_hold(t, expr);
}

const ergo_action_kind ergo_keep_action = {
    "keep",
    {{.name = "condition"},
     {"drop", .may_deny = true},
     {.name = "key"},
     {.name = "measure"},
     {.name = "column"},
     {.name = "value"}},
    ERGO_ON_QUERY,
    offer_keep,
    .plan = plan_keep,
};
