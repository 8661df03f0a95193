/* What ConvE learns from, and its scores in C, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_EMBEDDINGS_H
#define ERGO_BIND_EMBEDDINGS_H

#include "core/ask/embeddings.h"
#include "core/bind/bind.h"
#include "core/nn/conve.h"

/* {"digest", "terms": [name], "relations": [id], "triples": [subject, relation, object, ...]}.
 * With `all`, the triples of every relation, and not only of those that are embedded. */
char *ergo_bind_facts(const ergo_graph *graph, bool all);

/* Embeddings that score on one CPU thread, in f32. */
typedef struct {
    ergo_embeddings *embeddings;
    ergo_device *device;
    ergo_scorer *scorer;
} ergo_guesser;

/* Errors are those of ergo_embeddings_load(). Release *out with ergo_guesser_free(). */
ergo_status ergo_guesser_load(const char *path, ergo_guesser **out, ergo_error *err);
void ergo_guesser_free(ergo_guesser *guesser);

/* {"fits"}: whether they were made for this graph. */
char *ergo_bind_guesser_fits(const ergo_guesser *guesser, const ergo_graph *graph);

/* Every entity's logit, for an entity and a role as the embeddings number them. */
char *ergo_bind_guesser_logits(const ergo_guesser *guesser, uint32_t entity, uint32_t role);

#endif
