/* The actions that start a query, work out a value, or choose the columns to show. */
#include "core/grammar/defined_terms.h"
#include "core/grammar/offering.h"
#include "core/grammar/quantifiers.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"
#include "core/store/glossary.h"

enum { READS_ROWS = 0xFF & ~ERGO_GROUPED };

/* Start from the rows of a table. */

static void offer_query(const ergo_offering *o, const ergo_subgraph *none)
{
    for (uint32_t c = 0; !o->state->n_steps && c < o->q->classes.count; c++)
        ergo_offer(o, (ergo_action){.label = c, .source = none}, 0, 0);
}

static const ergo_operation *plan_query(const ergo_taking *t)
{
    const uint32_t table = t->q->classes.items[t->action->label].index;
    ergo_query *query = ergo_query_next(t);
    if (!query)
        return NULL;
    query->stage = ERGO_FILTERING;
    query->routes = ergo_routes_from(t->planner->arena, t->q, table);
    return query->rows = query->filters[0] = ergo_scan_class(t->planner, table);
}

const ergo_action_kind ergo_query_action = {
    "query", {{.name = "plain"}}, ERGO_ON_TABLES, offer_query, plan_query, .takes_class = true,
};

/* Reach the next column by this link, where the shortest route may not be the one meant: a second
 * link between two tables, or a table's link to itself, once or at any level. */

static void offer_via(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_query *query = g->query;
    const ergo_routes *routes = query->via ? query->via_routes : query->routes;
    for (uint32_t role = 0; role < 2 * o->q->relations.count; role++) {
        const uint32_t end = ergo_route_to(routes, role) ? routes->ends[role] : ERGO_NONE;
        if (end == ERGO_NONE)
            continue;
        const bool is_own = end == routes->starts[role];
        bool is_choice = is_own || routes->route[end].length > 1;
        for (uint32_t other = 0; other < 2 * o->q->relations.count; other++)
            is_choice |= other != role && routes->ends[other] == end &&
                         ergo_route_to(routes, other) && routes->starts[other] != end;
        if (is_choice && (is_own || routes->starts[role] == routes->table))
            ergo_offer(o, (ergo_action){.label = role, .source = g}, 0, is_own);
    }
}

static const ergo_operation *plan_via(const ergo_taking *t)
{
    const ergo_query *before = t->action->source->query;
    const ergo_join_route *route =
        ergo_route_to(before->via ? before->via_routes : before->routes, t->action->label);
    const ergo_expr *path =
        before->via ? before->via : ergo_expr_column(t->planner, before->rows, 0);
    for (size_t hop = 0; hop < route->length; hop++)
        path = ergo_expr_hop(t->planner, path, (ergo_hop){route->roles[hop], false});
    path = ergo_expr_hop(t->planner, path, (ergo_hop){ergo_taken_role(t), t->action->variant});
    ergo_query *query = path ? ergo_query_next(t) : NULL;
    if (!query)
        return NULL;
    query->pending = before->pending;
    query->via = path;
    query->via_routes = ergo_routes_from(t->planner->arena, t->q, path->type.class);
    return t->action->source->operation;
}

const ergo_action_kind ergo_via_action = {
    "via",
    {{.name = "once"}, {"any_level", .cue = ERGO_CUE_LEVELS}},
    ERGO_ON_QUERY,
    offer_via,
    .plan = plan_via,
};

/* Hold a column, or a part of a date, for the next action. */

/* Whether another column has values like this one's, as a first and a final vote have. */
static bool has_peer(const ergo_question *q, uint32_t role)
{
    const ergo_relation *column = ergo_shown_relation(q, role);
    const uint32_t own = ergo_graph_role(q, role);
    if (column->example == ERGO_NONE || column->definition)
        return false;
    const ergo_edges cells = ergo_graph_edges(q->graph, column->example, own);
    for (uint32_t other = 0; cells.count && other < 2 * q->relations.count; other += 2)
        if (other != role && ergo_graph_holds(q->graph, ergo_edges_end(cells, 0),
                                              ergo_role_reverse(ergo_graph_role(q, other))))
            return true;
    return false;
}

/* Texts and rows can only be compared with their like. */
static void offer_to_pick(const ergo_offering *o, ergo_column_offer column)
{
    const bool is_text = column.kind == ERGO_STRING;
    if ((!is_text && column.kind != ERGO_NODE) || column.action.source->query->via ||
        (is_text && (o->q->cues.of[ERGO_CUE_SAME] || has_peer(o->q, column.action.label))))
        ergo_offer(o, column.action, 0, 0);
    ergo_offer_parts(o, column);
}

static void offer_pick(const ergo_offering *o, const ergo_subgraph *g)
{
    if (g->query->stage & READS_ROWS && !g->query->pending)
        ergo_offer_columns(o, g, offer_to_pick);
}

static const ergo_operation *plan_pick(const ergo_taking *t)
{
    return ergo_query_hold(t, ergo_query_part(t));
}

const ergo_action_kind ergo_pick_action = {
    "pick", ERGO_PART_VARIANTS(ERGO_CUE_NONE), ERGO_ON_QUERY, offer_pick, .plan = plan_pick,
};

/* Work the pending value together with a column or a number. */

enum { TIMES, OVER, PLUS, MINUS, PERCENT_OF, LESS_SHARE, DAYS_TO, MINUTES_TO, HOURS_TO, YEARS_TO };

static void offer_operand(const ergo_offering *o, ergo_column_offer column)
{
    const ergo_term_kind kind = column.action.source->query->pending->type.kind;
    if (kind == ERGO_NUMBER && column.kind == kind)
        ergo_offer(o, column.action, TIMES, LESS_SHARE);
    else if ((kind == ERGO_DATE || kind == ERGO_TIME) && column.kind == kind)
        ergo_offer(o, column.action, kind == ERGO_DATE ? DAYS_TO : MINUTES_TO,
                   kind == ERGO_DATE ? YEARS_TO : HOURS_TO);
}

static void offer_calculate(const ergo_offering *o, const ergo_subgraph *g)
{
    if (!g->query->pending)
        return;
    ergo_offer_columns(o, g, offer_operand);
    for (size_t i = 0; i < o->q->numbers.count && !g->query->via; i++) {
        const ergo_quantity *n = &o->q->numbers.items[i];
        if (g->query->pending->type.kind == ERGO_NUMBER && n->from.kind == ERGO_NUMBER &&
            !n->part && n->low == n->high && !ergo_number_is_earlier(n) &&
            ergo_is_unused(o, n->place))
            ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g, .number = n}, TIMES,
                       MINUS);
    }
}

static const ergo_operation *plan_calculate(const ergo_taking *t)
{
    const ergo_planner *planner = t->planner;
    const ergo_quantity *n = t->action->number;
    const ergo_expr *operand = n ? ergo_expr_constant(planner, n->from) : ergo_query_value(t);
    if (operand && operand->hash == t->action->source->query->pending->hash)
        return NULL;
    if (t->action->variant == LESS_SHARE)
        operand = ERGO_APPLY(planner, "-",
                             ergo_expr_constant(planner, ergo_value_of(ERGO_NUMBER, 1)), operand);
    return ergo_query_hold(t, ERGO_APPLY(planner, ergo_action_variant(t->action)->words,
                                         t->action->source->query->pending, operand));
}

const ergo_action_kind ergo_calculate_action = {
    "calculate",
    {{"times", ERGO_CUE_TIMES, .words = "*"},
     {"over", ERGO_CUE_RATIO, .words = "/"},
     {"plus", ERGO_CUE_PLUS, .words = "+"},
     {"minus", ERGO_CUE_DIFFERENCE, .words = "-", .may_deny = true},
     {"percent_of", ERGO_CUE_PERCENT, .words = "percent"},
     {"less_share", .words = "*"},
     {"days_to", ERGO_CUE_DAY, .words = "days_between"},
     {"minutes_to", ERGO_CUE_MINUTE, .words = "minutes_between"},
     {"hours_to", ERGO_CUE_HOUR, .words = "hours_between"},
     {"years_to", ERGO_CUE_YEAR, .words = "years_between"}},
    ERGO_ON_QUERY,
    offer_calculate,
    plan_calculate,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_ARITHMETIC,
};

/* Show a column. Whatever the rows were ranked or grouped by comes after those that are shown. */

static void offer_to_output(const ergo_offering *o, ergo_column_offer column)
{
    const ergo_query *query = column.action.source->query;
    for (size_t i = 0; i < o->state->n_steps && !query->via && !query->pending; i++)
        if (o->state->steps[i]->made_by.op == ERGO_OP_OUTPUT &&
            o->state->steps[i]->made_by.label == column.action.label &&
            column.action.label != ERGO_NONE && !o->state->steps[i]->made_by.source->query->via)
            return;
    ergo_offer(o, column.action, 0, 0);
}

static void offer_output(const ergo_offering *o, const ergo_subgraph *g)
{
    if (g->query->n_outputs < ERGO_MAX_OUTPUTS)
        ergo_offer_values(o, g, ERGO_TAKES_OUTPUTS, offer_to_output);
}

static bool is_shown(const ergo_query *query, size_t column)
{
    const ergo_heading *heading = &query->rows->columns[column];
    for (size_t i = 0; i < query->n_outputs; i++) {
        const ergo_expr *it = query->outputs[i].value;
        if (ergo_as_written(it)->form == ERGO_PATH &&
            (column ? it->type.role == heading->type.role : !it->n_hops && !it->written))
            return true;
    }
    return false;
}

/* The row to show before the columns: the one that they name, or that of each group if the question
 * asks for no such column. Else NULL. */
static const ergo_expr *leading_row(const ergo_taking *t, const ergo_query *query)
{
    if (query->n_outputs > 1)
        return ergo_row_named_by(t, query->outputs[0].value, query->outputs[1].value);
    const ergo_label *label = ergo_action_label(t->q, t->action);
    const bool is_unasked = query->measure && label && !label->matches &&
                            query->outputs->value->type.kind == ERGO_STRING;
    return is_unasked ? ergo_expr_column(t->planner, query->rows, 0) : NULL;
}

static const ergo_operation *plan_output(const ergo_taking *t)
{
    const ergo_expr *value = ergo_query_value(t);
    ergo_query *query = value ? ergo_query_next(t) : NULL;
    if (!query || !(query->rows = ergo_quantified_rows(t, value)))
        return NULL;
    const ergo_operation *rows = query->rows;
    query->stage = ERGO_SHOWING;
    query->outputs[query->n_outputs++].value = value;
    if (ergo_query_shows_measure(t->q->graph, query))
        return ergo_shown_groups(t, query);
    ergo_spec columns[ERGO_MAX_TABLE_COLUMNS];
    const ergo_expr *row = leading_row(t, query);
    size_t count = 0;
    if (row)
        columns[count++] = (ergo_spec){.value = row};
    for (size_t i = 0; i < query->n_outputs; i++)
        columns[count++] = query->outputs[i];
    for (size_t c = query->measure && !row ? 0 : 1; c < rows->width; c++)
        if (!is_shown(query, c))
            columns[count++] = (ergo_spec){.value = ergo_expr_column(t->planner, rows, c)};
    if (query->n_outputs == 1 && value->n_hops && !query->measure && count == rows->width)
        return ergo_operation_make(
            t->planner,
            (ergo_operation){.op = ERGO_FOLLOW, .input = rows, .value = value, .keep = count > 1});
    return ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_PROJECT,
                                                            .input = rows,
                                                            .outputs = {columns, count},
                                                            .distinct = count == 1});
}

const ergo_action_kind ergo_output_action = {
    "output",    {{"plain", .cue = ERGO_CUE_COLUMN}}, ERGO_ON_QUERY, offer_output,
    plan_output, .counts_as = ERGO_SHAPE_COLUMNS,
};
