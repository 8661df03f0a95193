/* A bounded queue per model, and workers that take batches from them.
 *
 * In a queue, request bodies take turns, a question each, so a lone question does not wait for an
 * array. A free worker takes the queue whose first question has waited longest, and as many of its
 * questions as fit the token budget; it never waits for more. A question past the budget runs
 * alone. At each pause in a long pass, a CPU's worker fits in one batch from a short queue.
 * A GPU's second worker starts only when every GPU is busy. A batch that runs out of memory is
 * split in two. */
#ifndef ERGO_SERVER_SERVICE_SCHEDULER_H
#define ERGO_SERVER_SERVICE_SCHEDULER_H

#include <stdatomic.h>

#include "server/service/metrics.h"
#include "server/service/runners.h"

enum {
    ERGO_MAX_DEVICES = 16,
    ERGO_WORKERS_A_GPU = 2, /* The second borrows the first one's weights. */
    ERGO_MAX_WORKERS = ERGO_MAX_DEVICES * ERGO_WORKERS_A_GPU,
    ERGO_MAX_BATCH_JOBS = 1024,
};

typedef struct ergo_scheduler ergo_scheduler;

/* One question's forward pass. */
typedef struct ergo_work {
    void *job;
    size_t cost;                  /* Tokens. */
    const atomic_bool *cancelled; /* Once true, the work is dropped unless it has begun. */
    void (*done)(void *context);  /* Called once, on a worker, whether it ran or was dropped. */
    void *context;
    const void *owner; /* Work of one owner keeps its order, and takes turns with other owners'. */

    ergo_error error; /* Out: its status is ERGO_OK unless the pass failed. */
    bool device_lost; /* Out: it failed because the device is broken. */
    double queue_seconds, compute_seconds;

    double queued_at;
    size_t round;
    struct ergo_work *next;
} ergo_work;

typedef struct {
    const char *name;
    bool is_short;
    const ergo_runner_kind *kind; /* NULL for a queue that only bounds work done on the host. */
    const void *model;
    void *runners[ERGO_MAX_WORKERS]; /* One for each worker. */
    void *probes[ERGO_MAX_WORKERS];  /* A job that fails only on a broken device. */

    /* The scheduler's own. */
    char labels[96];
    size_t admitted, light; /* Questions in hand, and the light ones among them. */
    ergo_work *first;       /* In the order of their rounds. */
    size_t round;           /* Of the work that was taken last. */
} ergo_queue;

typedef struct {
    ergo_queue *queues; /* Borrowed. */
    size_t n_queues;
    size_t n_devices, n_workers; /* Worker i is on device i mod n_devices. */
    bool pauses;
    size_t max_queue, max_batch_tokens;
    ergo_metrics *metrics;
} ergo_scheduler_options;

/* Run every probe, which warms the runners up, then start the workers.
 * Ownership  Call ergo_scheduler_stop(), then ergo_scheduler_free(). Both accept NULL. */
ergo_status ergo_scheduler_start(const ergo_scheduler_options *options, ergo_scheduler **out,
                                 ergo_error *err);

/* Finish the queued work and end the workers. Work submitted afterwards fails at once. */
void ergo_scheduler_stop(ergo_scheduler *scheduler);
void ergo_scheduler_free(ergo_scheduler *scheduler);

/* The one admission point. Take a place in each of `queues`, which may repeat, or take none. A full
 * queue still takes a light question, unless those already hold an eighth of its size.
 * Returns NULL, or the queue that is full. Give each place back with ergo_scheduler_leave(). */
const ergo_queue *ergo_scheduler_admit(ergo_scheduler *scheduler, ergo_queue *const *queues,
                                       size_t count, bool is_light);
void ergo_scheduler_leave(ergo_scheduler *scheduler, ergo_queue *queue, bool is_light);

void ergo_scheduler_submit(ergo_scheduler *scheduler, ergo_queue *queue, ergo_work *work);

/* ERGO_DEVICE, for good, once a pass and then its probe have both failed. */
ergo_status ergo_scheduler_check(ergo_scheduler *scheduler, ergo_error *err);

#endif
