/* Between a graph and its embeddings: whether they fit, and each one's numbers for the other's. */
#ifndef ERGO_ASK_EMBEDDINGS_H
#define ERGO_ASK_EMBEDDINGS_H

#include "core/nn/embeddings.h"
#include "core/store/store.h"

enum { ERGO_DIGEST_BYTES = 17 };

/* Whether embeddings learn from this relation: one that a question can follow. */
static inline bool ergo_is_embedded(const ergo_relation *relation)
{
    return relation->offered[0] && !relation->derived_from;
}

/* A hash of those relations' triples, in hex, that no order changes. It reads every edge. */
void ergo_digest_facts(const ergo_graph *graph, char digest[ERGO_DIGEST_BYTES]);

bool ergo_embeddings_fit(const ergo_embeddings *embeddings, const ergo_graph *graph);

/* Between the graph's numbers and theirs. Each gives ERGO_NONE for what the other lacks. */
uint32_t ergo_embedded_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t term);
uint32_t ergo_embedded_role(const ergo_embeddings *e, const ergo_graph *graph, uint32_t role);
uint32_t ergo_entity_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t entity);

#endif
