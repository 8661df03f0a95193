/* A manifest's own words: its definitions, its aliases of values, and its examples. */
#ifndef ERGO_SOURCE_VOCABULARY_H
#define ERGO_SOURCE_VOCABULARY_H

#include "core/import/builder.h"

/* Keep the manifest's lines with the graph, and add the values that they speak of. */
void ergo_keep_vocabulary(ergo_builder *builder, json_t *manifest);

/* Make the version of a graph that has just been read depend on those lines too. */
ergo_status ergo_stamp_vocabulary(ergo_graph *graph, ergo_error *err);

/* Check the lines against the finished graph, and give it its glossary.
 *
 * Errors     ERGO_INVALID: a mistake in one of them. ERGO_TOO_LONG: there are too many. */
ergo_status ergo_learn_vocabulary(ergo_graph *graph, ergo_error *err);

/* Whether `id` is that of a thing, a class or a relation. */
bool ergo_graph_has_id(const ergo_graph *graph, const char *id);

#endif
