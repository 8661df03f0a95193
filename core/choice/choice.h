/* Multiple-choice questions, by Logiformer. A question goes host, worker, host:
 * ergo_choice_prepare(), then ergo_choice_run() in a batch, then its results are read. */
#ifndef ERGO_CHOICE_CHOICE_H
#define ERGO_CHOICE_CHOICE_H

#include "core/choice/layout.h"
#include "core/nn/device.h"
#include "core/nn/model.h"

typedef struct ergo_choice_model ergo_choice_model;
typedef struct ergo_choice_runner ergo_choice_runner;

typedef struct {
    float logit, probability;
    float gate;                      /* The mean of Eq. 11's λ. */
    float *attention[ERGO_BRANCHES]; /* [units, units] The last layer, averaged over heads. */
    float *question_attention;       /* [logical units] Eq. 14's weights; they sum to 1. */
} ergo_option_result;

typedef struct {
    ergo_choice_layout layout;
    size_t cost;   /* Its tokens in the widest layer: what it counts for in a batch. */
    bool is_exact; /* As in its request. */
    ergo_option_result options[ERGO_MAX_OPTIONS];
    size_t answer; /* The most probable option. */
} ergo_choice_job;

/* Errors, ownership and threads are those of ergo_model_open(). */
ergo_status ergo_choice_model_load(const char *path, const ergo_hub_options *hub,
                                   ergo_choice_model **out, ergo_error *err);
void ergo_choice_model_free(ergo_choice_model *model);

const ergo_model_info *ergo_choice_model_describe(const ergo_choice_model *model);
size_t ergo_choice_shared_layers(const ergo_choice_model *model);

/* Lay the request out, and make room in `arena` for its results. Errors: ergo_choice_lay_out(). */
ergo_status ergo_choice_prepare(const ergo_choice_model *model, ergo_arena *arena,
                                const ergo_choice_request *request, ergo_choice_job *job,
                                ergo_error *err);

/* Upload the weights, and reserve room for `max_batch_tokens` or the largest legal question.
 * Ownership  Release *out with ergo_choice_runner_free(), which accepts NULL.
 *            The model and the device must outlive it. */
ergo_status ergo_choice_runner_create(const ergo_choice_model *model, ergo_device *device,
                                      size_t max_batch_tokens, ergo_choice_runner **out,
                                      ergo_error *err);
void ergo_choice_runner_free(ergo_choice_runner *runner);

/* Another runner, with the weights of `first`, which must outlive it. `device` is the same GPU,
 * opened again. The two may run at once. */
ergo_status ergo_choice_runner_twin(const ergo_choice_runner *first, ergo_device *device,
                                    ergo_choice_runner **out, ergo_error *err);

/* Answer one job, or several that cost at most `max_batch_tokens` together. Allocates nothing.
 * `pause` may be NULL. A result that is not finite is ERGO_DEVICE. */
ergo_status ergo_choice_run(ergo_choice_runner *runner, ergo_choice_job *const *jobs, size_t n_jobs,
                            const ergo_pause *pause, ergo_error *err);

#endif
