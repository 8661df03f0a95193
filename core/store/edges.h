/* A term's edges, whether the graph lists them or they are read off a packed table's columns.
 *
 * A role is a relation with a direction: 2 * relation goes from subject to object, and
 * 2 * relation + 1 comes back. Each term has its edges in both directions. */
#ifndef ERGO_STORE_EDGES_H
#define ERGO_STORE_EDGES_H

#include "core/store/graph.h"

/* One that the graph lists. */
typedef struct {
    uint32_t role, term;
} ergo_edge;

/* A term's edges of one role. Read their ends, which rise, with ergo_edges_end(). */
typedef struct {
    size_t count;
    uint32_t role;
    uint32_t base;           /* It is added to each of `offsets`. */
    const uint32_t *offsets; /* NULL stands for 0, 1, 2 and so on. */
    size_t stride;
} ergo_edges;

/* The term that edge `i` leads to. */
static inline uint32_t ergo_edges_end(ergo_edges edges, size_t i)
{
    return edges.base + (edges.offsets ? edges.offsets[i * edges.stride] : (uint32_t)i);
}

static inline uint32_t ergo_role(uint32_t relation, bool inverse)
{
    return 2 * relation + inverse;
}

static inline uint32_t ergo_role_relation(uint32_t role)
{
    return role / 2;
}

static inline bool ergo_role_is_inverse(uint32_t role)
{
    return role % 2;
}

static inline uint32_t ergo_role_reverse(uint32_t role)
{
    return role ^ 1;
}

ergo_edges ergo_graph_edges(const ergo_graph *graph, uint32_t term, uint32_t role);
bool ergo_edges_reach(ergo_edges edges, uint32_t term);

/* The edges of the term's first role from `role` on; none after its last. */
ergo_edges ergo_graph_next_edges(const ergo_graph *graph, uint32_t term, uint32_t role);

/* A loop in which `it` is the edges of each of the term's roles in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is a name that is declared.
#define ERGO_EACH_ROLE(it, graph, term)                                   \
    for (ergo_edges it = ergo_graph_next_edges(graph, term, 0); it.count; \
         it = ergo_graph_next_edges(graph, term, it.role + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool ergo_graph_has_edges(const ergo_graph *graph, uint32_t term)
{
    return ergo_graph_next_edges(graph, term, 0).count;
}

/* As ergo_graph_next_edges(), but only of those that the graph lists. */
ergo_edges ergo_graph_listed_edges(const ergo_graph *graph, uint32_t term, uint32_t role);

#endif
