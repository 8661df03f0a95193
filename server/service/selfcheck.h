/* Holding a GPU's results to the CPU's, before it takes any request. */
#ifndef ERGO_SERVER_SERVICE_SELFCHECK_H
#define ERGO_SERVER_SERVICE_SELFCHECK_H

#include "server/service/runners.h"

typedef struct {
    const ergo_runner_kind *kind;
    const void *model;
    ergo_arena arena;
    void *wanted[ERGO_TRIALS]; /* The trial jobs, with the CPU's results. */
} ergo_selfcheck;

/* Run a model's trial jobs on `cpu`.
 * Ownership  Release check->arena, after a failure too. */
ergo_status ergo_selfcheck_begin(ergo_selfcheck *check, const ergo_runner_kind *kind,
                                 const void *model, ergo_device *cpu, ergo_error *err);

/* Run them on `runner`: alone, together, repeated up to a full batch, and then the longest. That
 * reaches the kernels for each size of batch and of input, and warms them up. *distance is the
 * furthest that a result was off.
 *
 * Errors     ERGO_DEVICE: further than the rounding of `precision` explains. Those of the pass. */
ergo_status ergo_selfcheck_run(const ergo_selfcheck *check, void *runner, const char *precision,
                               size_t max_batch_tokens, double *distance, ergo_error *err);

#endif
