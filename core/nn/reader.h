/* A model's encoder on a device, for batches of independent texts whose states go to the host. */
#ifndef ERGO_NN_READER_H
#define ERGO_NN_READER_H

#include "core/nn/device.h"
#include "core/nn/model.h"

typedef struct ergo_reader ergo_reader;

typedef struct {
    size_t n_tokens;
    const uint32_t *ids, *types; /* [n_tokens]; positions count from 0. */
    /* [n_tokens], or NULL. Rows of the model's tensor "marks.weight" [config "marks", width],
     * which are added to the embeddings before their normalisation. */
    const uint32_t *marks;
    float *states; /* [n_tokens, width] out */
    /* [n_breaks], rising. Where a further text starts, which sees only itself and counts from 0. */
    const uint32_t *breaks;
    size_t n_breaks;
} ergo_encoder_job;

/* Upload the weights, and reserve room for `max_batch_tokens` or the longest text if that is more.
 * Ownership  Release *out with ergo_reader_free(), which accepts NULL.
 *            The model and the device must outlive it. */
ergo_status ergo_reader_create(const ergo_model *model, ergo_device *device,
                               size_t max_batch_tokens, ergo_reader **out, ergo_error *err);
void ergo_reader_free(ergo_reader *reader);

/* Another reader, with the weights of `first`, which must outlive it. `device` is the same GPU,
 * opened again. The two may run at once. */
ergo_status ergo_reader_twin(const ergo_reader *first, ergo_device *device, ergo_reader **out,
                             ergo_error *err);

/* Encode one job, or several of at most `max_batch_tokens` together. Allocates nothing. */
ergo_status ergo_reader_run(ergo_reader *reader, ergo_encoder_job *const *jobs, size_t n_jobs,
                            ergo_error *err);

#endif
