/* The parts of ergo_tree_execute(). Private to core/tree. Each is false past the budget. */
#ifndef ERGO_TREE_OPERATIONS_H
#define ERGO_TREE_OPERATIONS_H

#include "core/tree/tree.h"

static inline bool ergo_tree_charge(ergo_tree_run *run, size_t edges)
{
    run->edges_touched += edges;
    return run->edges_touched <= run->edge_budget;
}

/* The edges of `role` from `member`; for ERGO_NONE, one that leads to the member, kept in `self`.
 */
static inline ergo_edges ergo_tree_edges(const ergo_graph *graph, uint32_t member, uint32_t role,
                                         ergo_edge *self)
{
    *self = (ergo_edge){role, member};
    return role == ERGO_NONE ? (ergo_edges){self, 1} : ergo_graph_edges(graph, member, role);
}

/* The role by which a filter reads its `other`: none when that is numbers or dates already. */
uint32_t ergo_tree_bound_role(const ergo_graph *graph, const ergo_tree *filter);

bool ergo_tree_filter(ergo_tree_run *run, ergo_tree *tree);
bool ergo_tree_best(ergo_tree_run *run, ergo_tree *tree);
bool ergo_tree_group(ergo_tree_run *run, ergo_tree *tree);
bool ergo_tree_remeasure(ergo_tree_run *run, ergo_tree *tree);
bool ergo_tree_aggregate(ergo_tree_run *run, ergo_tree *tree);

#endif
