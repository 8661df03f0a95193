/* The kinds of forward pass, behind one face, for the queues and the check of a GPU. */
#ifndef ERGO_SERVER_SERVICE_RUNNERS_H
#define ERGO_SERVER_SERVICE_RUNNERS_H

#include "core/base/arena.h"
#include "core/nn/device.h"

enum {
    ERGO_TRIALS = 6,
    ERGO_LONGEST_TRIAL = ERGO_TRIALS - 1,
    ERGO_SCORING_COST = 128, /* A job of ConvE counts as so many tokens. */
};

typedef struct {
    /* With `first`, a runner of this model on the same GPU, the new one borrows its weights. */
    ergo_status (*create)(const void *model, ergo_device *device, size_t max_batch_tokens,
                          const void *first, void **out, ergo_error *err);
    void (*release)(void *runner); /* Accepts NULL. */
    ergo_status (*run)(void *runner, void *const *jobs, size_t n_jobs, const ergo_pause *pause,
                       ergo_error *err);
    /* One of ERGO_TRIALS fixed jobs of ragged sizes, and its tokens. The first is the least,
     * and the last is as long as the model allows. */
    ergo_status (*make_trial)(const void *model, ergo_arena *arena, size_t which, void **job,
                              size_t *cost, ergo_error *err);
    /* How far a job's results are from another run's, relative to their size. */
    double (*distance)(const void *model, const void *job, const void *wanted);
} ergo_runner_kind;

/* Their models are an ergo_choice_model, an ergo_model, and ergo_embeddings. */
extern const ergo_runner_kind ergo_choice_runners, ergo_reading_runners, ergo_scoring_runners;

#endif
