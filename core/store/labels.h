/* What things are called: labels and aliases from the graph, else a name made from the id. */
#ifndef ERGO_STORE_LABELS_H
#define ERGO_STORE_LABELS_H

#include "core/store/index.h"

/* Stages of ergo_graph_index(). */
void ergo_caption_relations(ergo_indexer *indexer);
void ergo_caption_classes(ergo_indexer *indexer);
void ergo_assign_labels(ergo_indexer *indexer);

/* The label that the files give the term, or NULL. `term` may be ERGO_NONE. */
const char *ergo_stated_label(const ergo_graph *graph, uint32_t term);

/* "Blade_Runner" is "Blade Runner". For a relation or class, "birthYear" is "birth year" too.
 * The result lies in `buffer`, or is `id` itself. */
const char *ergo_name_from_id(ergo_arena *arena, ergo_chars *buffer, const char *id,
                              bool is_caption);

/* Whether an IRI belongs to the RDF, RDFS or OWL vocabulary. */
bool ergo_is_schema_iri(const char *id);

#endif
