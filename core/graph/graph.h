/* A knowledge graph in memory. Once loaded it never changes, so threads share it without a lock. */
#ifndef ERGO_GRAPH_GRAPH_H
#define ERGO_GRAPH_GRAPH_H

#include "core/base/arena.h"

enum { ERGO_MAX_INLINE_TRIPLES = 50000 };

typedef struct ergo_graph ergo_graph;

typedef struct {
    size_t nodes, triples, relations, classes;
    char version[17]; /* A hash of the content, in hex. */
} ergo_graph_info;

typedef enum { ERGO_NODE, ERGO_NUMBER, ERGO_DATE, ERGO_STRING, ERGO_BOOLEAN } ergo_term_kind;

/* A node, a relation or a literal. The strings belong to the graph. */
typedef struct {
    ergo_term_kind kind;
    const char *id;    /* ERGO_NODE only: the full IRI, or the name in a triple file. */
    const char *label; /* For a string or a date, this is the value too. */
    double number;     /* ERGO_NUMBER: the value. ERGO_BOOLEAN: 0 or 1. */
} ergo_term;

/* Load `paths`, separated by commas, as one graph. Each is a file of tab-separated triples,
 * Turtle or N-Triples, perhaps gzipped, or a folder with a file graph.ttl or graph.tsv.
 *
 * Errors     ERGO_IO: unreadable. ERGO_INVALID: malformed; the message names the file and line.
 * Ownership  Release *out with ergo_graph_free(), which accepts NULL. */
ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err);

/* Build a graph from `cells` [count, 3], read as the cells of a triple file are. A blank cell is
 * ERGO_INVALID, with err->pointer "/triples/<row>/<column>". */
ergo_status ergo_graph_from_triples(const char *const *cells, size_t count, ergo_graph **out,
                                    ergo_error *err);

void ergo_graph_free(ergo_graph *graph);

ergo_graph_info ergo_graph_describe(const ergo_graph *graph);

#endif
