#include "core/grammar/query.h"

#include <string.h>

#include "core/grammar/offering.h"
#include "core/grammar/taking.h"
#include "core/plan/reading.h"

static bool awaits_condition(const ergo_query *query)
{
    return query->is_either || (query->stage == ERGO_NARROWING && !query->narrowing.count);
}

bool ergo_query_is_at(const ergo_query *query, unsigned stages)
{
    return query->stage & stages && !query->pending && !query->via && !awaits_condition(query);
}

bool ergo_query_is_whole(const ergo_query *query)
{
    return ergo_query_is_at(query, ~(unsigned)ERGO_KEYING);
}

/* A link stands for the rows that it leads to. One that leads back is offered only where it is how
 * they are reached. */
static bool is_way_there(const ergo_question *q, const ergo_routes *routes, uint32_t role)
{
    const ergo_join_route *there = &routes->route[routes->ends[role]],
                          *from = ergo_route_to(routes, role);
    const uint32_t own = ergo_graph_role(q, role);
    return !from->length || (there->length && there->roles[there->length - 1] == own) ||
           (!ergo_role_is_inverse(role) && from->roles[from->length - 1] != ergo_role_reverse(own));
}

void ergo_offer_columns(const ergo_offering *o, const ergo_subgraph *g,
                        void (*offer)(const ergo_offering *o, ergo_column_offer column))
{
    const ergo_question *q = o->q;
    const ergo_routes *routes = g->query->via ? g->query->via_routes : g->query->routes;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++) {
        if (!ergo_route_to(routes, role))
            continue;
        const bool is_link = routes->ends[role] != ERGO_NONE;
        if (!is_link || is_way_there(q, routes, role))
            offer(o, (ergo_column_offer){{.label = role, .source = g},
                                         is_link ? ERGO_NODE : ergo_shown_relation(q, role)->kind,
                                         routes->ends[role],
                                         ergo_role_is_flag(q, role)});
    }
}

void ergo_offer_values(const ergo_offering *o, const ergo_subgraph *g, unsigned stages,
                       void (*offer)(const ergo_offering *o, ergo_column_offer column))
{
    const ergo_query *query = g->query;
    const bool is_condition = ergo_op_kind(o->op)->counts_as == ERGO_SHAPE_CONDITIONS;
    if (!(query->stage & stages) || (awaits_condition(query) && !is_condition) ||
        (query->pending && query->via))
        return;
    if (!query->pending)
        ergo_offer_columns(o, g, offer);
    const ergo_expr *held = query->pending ? query->pending : query->via;
    const ergo_type type = held ? held->type : query->rows->columns->type;
    if (held || type.kind == ERGO_NODE)
        offer(o,
              (ergo_column_offer){{.label = ERGO_NONE, .source = g}, type.kind, type.class, false});
}

ergo_query *ergo_query_next(const ergo_taking *t)
{
    ergo_query *next = ERGO_NEW(t->planner->arena, ergo_query, 1);
    if (next && t->action->source)
        *next = *t->action->source->query;
    if (next)
        next->via = next->pending = NULL;
    t->out->query = next;
    return next;
}

const ergo_operation *ergo_query_hold(const ergo_taking *t, const ergo_expr *value)
{
    ergo_query *query = value ? ergo_query_next(t) : NULL;
    if (query)
        query->pending = value;
    return query ? t->action->source->operation : NULL;
}

const ergo_operation *ergo_query_add_measure(const ergo_taking *t, ergo_query *query,
                                             const ergo_expr *measure)
{
    if (!query)
        return NULL;
    query->stage = ERGO_MEASURING;
    query->measures[query->n_measures++] = (ergo_spec){.value = measure};
    measure = measure ? ergo_as_written(measure) : NULL;
    query->aggregate = measure && ergo_expr_is_aggregate(measure) ? measure : NULL;
    query->narrowing.count = 0;
    query->is_percentage = false;
    return ergo_query_groups(t, query, false, NULL);
}

const ergo_expr *ergo_query_value(const ergo_taking *t)
{
    const ergo_query *query = t->action->source->query;
    const ergo_expr *path = query->via ? query->via : ergo_expr_column(t->planner, query->rows, 0);
    if (t->action->label == ERGO_NONE)
        return query->pending ? query->pending : path;
    const ergo_join_route *route =
        ergo_route_to(query->via ? query->via_routes : query->routes, t->action->label);
    for (size_t hop = 0; hop < route->length; hop++)
        path = ergo_expr_hop(t->planner, path, (ergo_hop){route->roles[hop], false});
    return ergo_expr_hop(t->planner, path, (ergo_hop){ergo_taken_role(t), false});
}

const ergo_expr *ergo_query_part(const ergo_taking *t)
{
    const char *function = ergo_action_variant(t->action)->words;
    const ergo_expr *value = ergo_query_value(t);
    if (function && strstr(function, "_between"))
        return ERGO_APPLY(t->planner, function, value,
                          ergo_expr_constant(t->planner, t->q->request.today));
    return function ? ERGO_APPLY(t->planner, function, value) : value;
}

void ergo_offer_parts(const ergo_offering *o, ergo_column_offer column)
{
    const ergo_variant *variants = ergo_op_kind(o->op)->variants;
    for (uint32_t v = 1; v < ERGO_VARIANTS && variants[v].name; v++) {
        const ergo_cue cue = variants[v].cue;
        const bool is_usual = cue == ERGO_CUE_YEAR || cue == ERGO_CUE_MONTH ||
                              (cue == ERGO_CUE_AGE &&
                               ergo_words_of(o->q, ERGO_WORD_AGE)); /* Also in "older than 30". */
        if ((column.kind == ERGO_DATE || (column.kind == ERGO_TIME && cue == ERGO_CUE_HOUR)) &&
            (is_usual || o->q->cues.of[cue]))
            ergo_offer(o, column.action, v, v);
    }
}

static const char *cell_of(const ergo_graph *graph, uint32_t row, const ergo_expr *path)
{
    const ergo_edges edges = ergo_graph_edges(graph, row, path->type.role);
    return edges.count ? ergo_graph_term(graph, ergo_edges_end(edges, 0)).label : "";
}

const ergo_expr *ergo_row_named_by(const ergo_taking *t, const ergo_expr *first,
                                   const ergo_expr *last)
{
    const ergo_graph *graph = t->q->graph;
    if (first->form != ERGO_PATH || last->form != ERGO_PATH || !first->n_hops ||
        first->n_hops != last->n_hops)
        return NULL;
    const uint32_t example = ergo_graph_relation(graph, first->type.role)->example;
    const char *name = ergo_arena_format(t->planner->arena, "%s %s", cell_of(graph, example, first),
                                         cell_of(graph, example, last));
    if (strcmp(ergo_graph_term(graph, example).label, name) != 0)
        return NULL;
    const ergo_expr *row = ergo_expr_column(t->planner, t->action->source->query->rows, 0);
    for (size_t hop = 0; row && hop + 1 < first->n_hops; hop++)
        row = ergo_hop_same(first->hops[hop], last->hops[hop])
                  ? ergo_expr_hop(t->planner, row, first->hops[hop])
                  : NULL;
    return row;
}

/* A row that has no partner in a linked table belongs to none of its groups. */
static bool crosses_link(const ergo_expr *key)
{
    return key->n_hops > 1 || (key->n_hops && key->type.kind == ERGO_NODE);
}

static const ergo_operation *measured_rows(const ergo_taking *t, const ergo_query *query)
{
    if (!query->per_row)
        return query->rows;
    const ergo_spec column = {ergo_expr_name(t->planner, query->rows, query->per_row),
                              query->per_row, false};
    return ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_PROJECT,
                                                            .input = query->rows,
                                                            .outputs = {&column, 1},
                                                            .keep = true});
}

const ergo_operation *ergo_query_per_row(const ergo_taking *t, ergo_query *query,
                                         const ergo_expr *value)
{
    if (!query || query->rows->width > 1 || (query->per_row && query->per_row->hash != value->hash))
        return NULL;
    query->per_row = value;
    return measured_rows(t, query);
}

const ergo_operation *ergo_query_groups(const ergo_taking *t, const ergo_query *query,
                                        bool drop_missing, const ergo_operation *wanted)
{
    for (size_t k = 0; k < query->n_keys; k++)
        drop_missing |= query->keys[k].value && crosses_link(query->keys[k].value);
    return ergo_operation_make(t->planner,
                               (ergo_operation){.op = ERGO_AGGREGATE,
                                                .input = measured_rows(t, query),
                                                .other = wanted,
                                                .keys = {query->keys, query->n_keys},
                                                .outputs = {query->measures, query->n_measures},
                                                .drop_missing = drop_missing && query->n_keys});
}

uint64_t ergo_query_meaning(const ergo_query *query, const ergo_operation *operation)
{
    const bool is_filtering = query->stage == ERGO_FILTERING;
    uint64_t parts[] = {is_filtering ? query->filters[0]->hash : operation->hash,
                        query->stage,
                        query->via ? query->via->hash : 0,
                        query->pending ? query->pending->hash : 0,
                        query->is_either ? operation->hash : 0,
                        query->is_percentage,
                        query->dropped};
    for (size_t i = 0; is_filtering && i < query->conditions.count; i++)
        parts[0] += query->conditions.items[i]->hash;
    return ergo_hash(0, parts, sizeof parts);
}
