/* A graph's ConvE embeddings: a folder that `ergo-train embeddings` wrote.
 *
 * They know entities and relations by name, so they fit any graph that states the same facts,
 * whatever its files' order or its labels. */
#ifndef ERGO_NN_EMBEDDINGS_H
#define ERGO_NN_EMBEDDINGS_H

#include "core/nn/model.h"
#include "core/store/store.h"

enum { ERGO_MAX_ENTITIES = 500000, ERGO_DIGEST_BYTES = 17 };

typedef struct {
    ergo_model *model;
    ergo_arena arena;
    ergo_names entities;  /* As the graph's `terms` are written. */
    ergo_names relations; /* Ids. */
    size_t rows, columns; /* An embedding as an image. */
    size_t filters;
    const char *facts; /* The digest of the graph that they were made for. */
} ergo_embeddings;

/* Errors, ownership and threads are those of ergo_model_open(). */
ergo_status ergo_embeddings_load(const char *path, ergo_embeddings **out, ergo_error *err);
void ergo_embeddings_free(ergo_embeddings *embeddings);

/* Whether embeddings learn from this relation: one that a question can follow. */
static inline bool ergo_is_embedded(const ergo_relation *relation)
{
    return relation->offered[0];
}

/* A hash of those relations' triples, in hex, that no order changes. It reads every edge. */
void ergo_digest_facts(const ergo_graph *graph, char digest[ERGO_DIGEST_BYTES]);

bool ergo_embeddings_fit(const ergo_embeddings *embeddings, const ergo_graph *graph);

/* Between the graph's numbers and theirs. Each gives ERGO_NONE for what the other lacks. */
uint32_t ergo_embedded_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t term);
uint32_t ergo_embedded_role(const ergo_embeddings *e, const ergo_graph *graph, uint32_t role);
uint32_t ergo_entity_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t entity);

#endif
