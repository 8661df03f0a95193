/* What follows from a graph's terms, edges and stated names.
 *
 * A built file holds all of it, under ERGO_INDEX_VERSION. From a file of another version it is
 * derived again, so any of it may change from one release to the next. */
#ifndef ERGO_STORE_INDEX_H
#define ERGO_STORE_INDEX_H

#include "core/store/store.h"

/* Raise this whenever these stages, or the splitting and hashing of words, give other results. */
enum { ERGO_INDEX_VERSION = 2 };

typedef struct {
    ergo_graph *graph;
    ergo_arena scratch;
    size_t class_work; /* Classes and members visited while subclasses are followed. */
} ergo_indexer;

/* Derive everything. ERGO_TOO_LONG when subclasses nest too deeply. */
ergo_status ergo_graph_index(ergo_graph *graph, ergo_error *err);

/* Only what a built file leaves out: captions, sizes, and the indexes of packed tables. */
ergo_status ergo_graph_caption(ergo_graph *graph, ergo_error *err);

/* Whether subclasses nest so deeply that listing each class's members was given up. */
static inline bool ergo_classes_too_deep(const ergo_indexer *indexer)
{
    const ergo_graph *graph = indexer->graph;
    return indexer->class_work > 64 * (graph->info.triples + graph->stated_names) + 1000000;
}

static inline size_t ergo_schema_bytes(const ergo_graph *graph)
{
    return 4 * graph->relations.count * graph->relations.count / 8 + 1;
}

/* Note that some term has both roles. */
static inline void ergo_schema_allow(ergo_graph *graph, uint32_t role, uint32_t other_role)
{
    const size_t bit = (size_t)role * 2 * graph->relations.count + other_role;
    graph->schema[bit / 8] |= (uint8_t)(1u << bit % 8);
}

#endif
