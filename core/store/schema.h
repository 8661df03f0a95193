/* The schema, read off the data: what each relation holds, which roles occur together, and the
 * members of each class. */
#ifndef ERGO_STORE_SCHEMA_H
#define ERGO_STORE_SCHEMA_H

#include "core/store/index.h"

/* Stages of ergo_graph_index(). */
void ergo_describe_relations(ergo_indexer *indexer);
void ergo_collect_classes(ergo_indexer *indexer);

#endif
