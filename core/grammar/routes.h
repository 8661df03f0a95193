/* The shortest way from one table to each of the others, so that a policy need only pick a column.
 * A link that leads to one row is shorter than one that leads to many. */
#ifndef ERGO_GRAMMAR_ROUTES_H
#define ERGO_GRAMMAR_ROUTES_H

#include "core/question/question.h"

enum { ERGO_MAX_ROUTE = 4 };

typedef struct {
    bool exists;
    bool many; /* It may lead to several rows. */
    unsigned length, cost;
    uint32_t roles[ERGO_MAX_ROUTE]; /* The graph's. */
} ergo_join_route;

typedef struct {
    uint32_t table;               /* A class of the graph. */
    const ergo_join_route *route; /* [classes] */
    /* By shown role: the table that it starts from, and the one that it leads to or ERGO_NONE. */
    uint32_t starts[2 * ERGO_SHOWN_RELATIONS], ends[2 * ERGO_SHOWN_RELATIONS];
} ergo_routes;

/* Whether all of the graph's facts are cells and links of tables. */
bool ergo_graph_is_tables(const ergo_graph *graph);

/* NULL if `table` is ERGO_NONE, or when memory runs out. */
const ergo_routes *ergo_routes_from(ergo_arena *arena, const ergo_question *question,
                                    uint32_t table);

/* The way to the table that has a shown role; NULL if there is none. */
static inline const ergo_join_route *ergo_route_to(const ergo_routes *routes, uint32_t role)
{
    const uint32_t table = routes ? routes->starts[role] : ERGO_NONE;
    return table != ERGO_NONE && routes->route[table].exists ? &routes->route[table] : NULL;
}

#endif
