/* What a graph holds, as JSON. api/openapi.yaml describes it. */
#ifndef ERGO_STORE_SUMMARY_H
#define ERGO_STORE_SUMMARY_H

#include "core/store/graph.h"

/* The graph's version, sizes, sample questions, and its first `most` classes and relations. With
 * `guesses`, also how each file and table was read. NULL when memory runs out.
 * Ownership  Release it with json_decref(). Change only its top level: the rest may be the graph's.
 */
json_t *ergo_graph_summary(const ergo_graph *graph, size_t most, bool guesses);

#endif
