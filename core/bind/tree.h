/* Running computation trees, for train/ and the tests. The conventions are those of bind.h. */
#ifndef ERGO_BIND_TREE_H
#define ERGO_BIND_TREE_H

#include "core/bind/bind.h"
#include "core/store/graph.h"

/* `text` is an object with the input fields of ergo_tree, as numbers where those are enums;
 * "terms" for its members, "class_index" for its class, and "low", "high" and "is_date" for its
 * bound. The reply is {"members": [term], "measures": [number or null], "number", "sparql"}. */
char *ergo_bind_tree_run(const ergo_graph *graph, const char *text);

/* ergo_graph_summary(), whole and with its guesses. */
char *ergo_bind_graph_summary(const ergo_graph *graph);

#endif
