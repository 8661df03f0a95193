#include "server/service/selfcheck.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "server/service/scheduler.h"

enum {
    ROUNDS = 3, /* A small batch is launched, then captured as a graph, then replayed. */
    GROWTH = 4, /* As cuDNN's plans grow. */
    MIXED = ERGO_LONGEST_TRIAL, /* The trials before it make up the batches. It would fill one. */
};

/* About ten times what rounding does to the shipped models; docs/gpu.md has those figures. */
static double tolerance(const char *precision)
{
    return strcmp(precision, "f32") == 0 ? 0.002 : strcmp(precision, "f16") == 0 ? 0.05 : 0.3;
}

ergo_status ergo_selfcheck_begin(ergo_selfcheck *check, const ergo_runner_kind *kind,
                                 const void *model, ergo_device *cpu, ergo_error *err)
{
    *check = (ergo_selfcheck){.kind = kind, .model = model};
    void *runner = NULL;
    ergo_status status = kind->create(model, cpu, 1, NULL, &runner, err);
    for (size_t i = 0, cost; i < ERGO_TRIALS && status == ERGO_OK; i++) {
        status = kind->make_trial(model, &check->arena, i, &check->wanted[i], &cost, err);
        if (status == ERGO_OK)
            status = kind->run(runner, &check->wanted[i], 1, NULL, err);
    }
    kind->release(runner);
    return status;
}

static size_t trial_at(size_t first, size_t place)
{
    return place ? (first + place) % MIXED : first;
}

/* Run *count trials, from number `first` on and round again, or as many as fit; *count says. */
static ergo_status run_batch(const ergo_selfcheck *check, void *runner, size_t first, size_t *count,
                             size_t max_tokens, double *distance, ergo_error *err)
{
    ergo_arena arena = {0};
    void *jobs[ERGO_MAX_BATCH_JOBS] = {0};
    ergo_status status = ERGO_OK;
    size_t n = 0;
    for (size_t tokens = 0, cost; n < ERGO_MIN(*count, ERGO_COUNT(jobs)); n++) {
        status =
            check->kind->make_trial(check->model, &arena, trial_at(first, n), &jobs[n], &cost, err);
        if (status != ERGO_OK || ((tokens += cost) > max_tokens && n))
            break;
    }
    if (status == ERGO_OK)
        status = check->kind->run(runner, jobs, n, NULL, err);
    for (size_t i = 0; i < n && status == ERGO_OK; i++) /* A pass that succeeds is finite. */
        *distance = fmax(*distance, check->kind->distance(check->model, jobs[i],
                                                          check->wanted[trial_at(first, i)]));
    ergo_arena_free(&arena);
    *count = n;
    return status;
}

static ergo_status judge(double distance, const char *precision, const char *when, ergo_error *err)
{
    if (distance <= tolerance(precision))
        return ERGO_OK;
    return ergo_fail(err, ERGO_DEVICE,
                     "%s, its results differ from the CPU's by %.3g, where %s allows %g", when,
                     distance, precision, tolerance(precision));
}

ergo_status ergo_selfcheck_run(const ergo_selfcheck *check, void *runner, const char *precision,
                               size_t max_batch_tokens, double *distance, ergo_error *err)
{
    size_t count = 1;
    *distance = 0;
    for (size_t size = 1;; size = size == 1 ? MIXED : size * GROWTH) {
        for (size_t round = 0; round < (size == MIXED ? ROUNDS : 1); round++) {
            count = size;
            ERGO_TRY(run_batch(check, runner, 1 + round, &count, max_batch_tokens, distance, err));
        }
        char when[48];
        snprintf(when, sizeof when, "in a batch of %zu", count);
        ERGO_TRY(judge(*distance, precision, when, err));
        if (count < size)
            break;
    }
    count = 1;
    ERGO_TRY(run_batch(check, runner, ERGO_LONGEST_TRIAL, &count, max_batch_tokens, distance, err));
    return judge(*distance, precision, "on the longest input", err);
}
