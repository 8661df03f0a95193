#include "core/grammar/routes.h"

#include "core/plan/expression.h"

enum { TO_ONE = 2, TO_MANY = 3, BACK_OUT = 3 };

bool ergo_graph_is_tables(const ergo_graph *graph)
{
    for (size_t r = 0; r < graph->relations.count; r++)
        if (graph->relations.items[r].meaning == ERGO_FACT && !graph->relations.items[r].table)
            return false;
    return graph->info.classes > 0;
}

typedef struct {
    uint32_t role, from, to;
    bool many;
} link;

typedef ERGO_VEC(link) links;

static links list_links(ergo_arena *arena, const ergo_graph *graph)
{
    links all = {0};
    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *relation = &graph->relations.items[r];
        if (!relation->table || relation->kind != ERGO_NODE)
            continue;
        const uint32_t ends[] = {ergo_table_at_end(graph, ergo_role(r, false)),
                                 ergo_table_at_end(graph, ergo_role(r, true))};
        for (int inverse = 0; ends[0] != ERGO_NONE && ends[1] != ERGO_NONE && inverse < 2;
             inverse++)
            ERGO_PUSH(arena, &all,
                      (link){ergo_role(r, inverse), ends[!inverse], ends[inverse],
                             relation->triples > relation->holders[inverse]});
    }
    return all;
}

/* Going to one row and then out again to all that share it is seldom what a question means. */
static void try_link(ergo_join_route *route, const link *it)
{
    const ergo_join_route *from = &route[it->from];
    const bool backs_out =
        it->many && from->length && !ergo_role_is_inverse(from->roles[from->length - 1]);
    const unsigned cost = from->cost + (it->many ? TO_MANY : TO_ONE) + (backs_out ? BACK_OUT : 0);
    if (!from->exists || from->length == ERGO_MAX_ROUTE ||
        (route[it->to].exists && route[it->to].cost <= cost))
        return;
    ergo_join_route longer = *from;
    longer.roles[longer.length++] = it->role;
    longer.cost = cost;
    longer.many |= it->many;
    route[it->to] = longer;
}

const ergo_routes *ergo_routes_from(ergo_arena *arena, const ergo_question *q, uint32_t table)
{
    ergo_routes *routes = table == ERGO_NONE ? NULL : ERGO_NEW(arena, ergo_routes, 1);
    ergo_join_route *route =
        routes ? ERGO_NEW(arena, ergo_join_route, q->graph->classes.count) : NULL;
    if (!route)
        return NULL;
    const links all = list_links(arena, q->graph);
    route[table].exists = true;
    for (size_t round = 0; round < ERGO_MAX_ROUTE; round++)
        for (size_t i = 0; i < all.count; i++)
            try_link(route, &all.items[i]);
    *routes = (ergo_routes){.table = table, .route = route};
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        routes->ends[role] = routes->starts[ergo_role_reverse(role)] =
            ergo_table_at_end(q->graph, ergo_graph_role(q, role));
    return routes;
}
