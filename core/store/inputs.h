/* The files that a graph was read from, as they were then. They decide who may read a graph that is
 * built from them, and whether a reload is safe. A built file does not keep them. */
#ifndef ERGO_STORE_INPUTS_H
#define ERGO_STORE_INPUTS_H

#include <sys/stat.h>

#include "core/base/arena.h"
#include "core/base/audience.h"
#include "core/store/graph.h"

/* How a delimited file ends, from the likeliest to be whole to the likeliest to be cut. */
typedef enum {
    ERGO_NOT_DELIMITED,
    ERGO_ENDS_WITH_LINE_END,
    ERGO_ENDS_IN_FULL_ROW,  /* With no line end. */
    ERGO_ENDS_IN_SHORT_ROW, /* With no line end, and fewer cells than the header. */
} ergo_ending;

typedef struct {
    const char *path;
    struct stat state; /* Just before it was read. */
    ergo_ending ending;
} ergo_input;

typedef ERGO_VEC(ergo_input) ergo_inputs;

/* Call it before reading any file into the graph. "-" is standard input. */
void ergo_graph_add_input(ergo_graph *graph, const char *path);

/* For the file that was added last. */
void ergo_graph_set_ending(ergo_graph *graph, ergo_ending ending);

const ergo_inputs *ergo_graph_inputs(const ergo_graph *graph);

/* For a file made from the graph: no more open than any source, or than the file that it replaces.
 */
ergo_audience ergo_graph_audience(const ergo_graph *graph, const char *path);

#endif
