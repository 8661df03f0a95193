/* A knowledge graph in memory. Once loaded it never changes, so threads share it without a lock. */
#ifndef ERGO_STORE_GRAPH_H
#define ERGO_STORE_GRAPH_H

#include <jansson.h>

#include "core/store/value.h"

enum { ERGO_MAX_INLINE_TRIPLES = 50000, ERGO_MAX_TRIPLES = 100000000 };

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

/* Load `paths`, separated by commas, as one graph. Each is a file of triples, Turtle, N-Triples or
 * a table, perhaps gzipped; a folder of those; or a JSON manifest. Or the one path is a file that
 * ergo_graph_save() wrote, which is mapped.
 *
 * Errors     ERGO_IO: unreadable. ERGO_INVALID: malformed or ambiguous; the message names the file
 *            and line. ERGO_TOO_LONG: past a limit.
 * Ownership  Release *out with ergo_graph_free(), which accepts NULL. */
ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err);

/* Build a graph from `cells` [count, 3], read as the cells of a triple file are. A blank cell is
 * ERGO_INVALID, with err->pointer "/triples/<row>/<column>". */
ergo_status ergo_graph_from_triples(const char *const *cells, size_t count, ergo_graph **out,
                                    ergo_error *err);

void ergo_graph_free(ergo_graph *graph);

ergo_graph_info ergo_graph_describe(const ergo_graph *graph);

/* What the files held that their owner should hear of, such as a line that was left out. NULL
 * after the last. */
const char *ergo_graph_warning(const ergo_graph *graph, size_t index);

/* The graph's version, sizes, sample questions, and its first `most` classes and relations. With
 * `guesses`, also how each file and table was read. NULL when memory runs out.
 * Ownership  Release it with json_decref(). Change only its top level: the rest may be the graph's.
 */
json_t *ergo_graph_summary(const ergo_graph *graph, size_t most, bool guesses);

/* Write the graph as one built file, whole or not at all. Only a built file is ever replaced. */
ergo_status ergo_graph_save(const ergo_graph *graph, const char *path, ergo_error *err);

#endif
