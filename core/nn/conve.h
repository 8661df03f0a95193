/* ConvE (Dettmers et al. 2018) on a device: for an entity and a role, a logit for every entity. */
#ifndef ERGO_NN_CONVE_H
#define ERGO_NN_CONVE_H

#include "core/nn/device.h"
#include "core/nn/embeddings.h"

enum { ERGO_MAX_QUERIES = 16 };

typedef struct ergo_scorer ergo_scorer;

/* Entities and roles are numbered as in the embeddings. */
typedef struct {
    size_t count;
    uint32_t entities[ERGO_MAX_QUERIES], roles[ERGO_MAX_QUERIES];
    float *logits; /* Out: [count, all entities] */
} ergo_scoring_job;

/* With `first`, a scorer of the same embeddings on the same GPU, the new one borrows its weights.
 *
 * Errors     ERGO_INVALID: a tensor is missing or damaged. ERGO_NO_MEMORY. ERGO_DEVICE.
 * Ownership  The arguments must outlive *out. Release it with ergo_scorer_free(), which accepts
 * NULL.
 */
ergo_status ergo_scorer_create(const ergo_embeddings *embeddings, ergo_device *device,
                               const ergo_scorer *first, ergo_scorer **out, ergo_error *err);
void ergo_scorer_free(ergo_scorer *scorer);

ergo_status ergo_scorer_run(ergo_scorer *scorer, const ergo_scoring_job *job, ergo_error *err);

#endif
