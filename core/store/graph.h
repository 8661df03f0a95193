/* A knowledge graph in memory. Once loaded it never changes, so threads share it without a lock. */
#ifndef ERGO_STORE_GRAPH_H
#define ERGO_STORE_GRAPH_H

#include <jansson.h>

#include "core/store/value.h"

enum { ERGO_MAX_INLINE_TRIPLES = 50000, ERGO_MAX_TRIPLES = 100000000, ERGO_MAX_CELLS = 400000000 };

typedef struct ergo_graph ergo_graph;

typedef struct {
    size_t nodes, triples, relations, classes;
    char version[17]; /* A hash of the content, in hex. */
} ergo_graph_info;

/* A node, a relation or a literal. The strings belong to the graph. */
typedef struct {
    ergo_term_kind kind;
    const char *id;    /* ERGO_NODE only: the full IRI, the name in a triple file, or table/key. */
    const char *label; /* For a string or a date, this is the value too. */
    double number;     /* The nearest double to a number; 0 or 1; a duration in seconds. */
} ergo_term;

/* It accepts NULL. */
void ergo_graph_free(ergo_graph *graph);

ergo_graph_info ergo_graph_describe(const ergo_graph *graph);

/* What the files held that their owner should hear of, such as a line that was left out. NULL
 * after the last. */
const char *ergo_graph_warning(const ergo_graph *graph, size_t index);

#endif
