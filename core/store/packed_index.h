/* What follows from a packed table's columns. No built file holds it. */
#ifndef ERGO_STORE_PACKED_INDEX_H
#define ERGO_STORE_PACKED_INDEX_H

#include "core/store/index.h"

/* The first stage of ergo_graph_index(): no edge can be read before it. */
void ergo_index_packed(ergo_indexer *indexer);

size_t ergo_count_packed_edges(const ergo_graph *graph, const ergo_packed_column *column);

/* Note in the schema each pair of roles that some row of the table has. */
void ergo_pair_row_roles(ergo_indexer *indexer, const ergo_packed_table *table);

#endif
