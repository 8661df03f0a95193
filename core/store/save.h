/* Writing a built file. */
#ifndef ERGO_STORE_SAVE_H
#define ERGO_STORE_SAVE_H

#include "core/store/graph.h"

/* Write the graph as one built file, whole or not at all. Only a built file is ever replaced. */
ergo_status ergo_graph_save(const ergo_graph *graph, const char *path, ergo_error *err);

#endif
