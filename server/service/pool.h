/* The host pool: threads that parse, tokenise, search and serialise.
 *
 * A task cannot be interrupted, so the pool keeps light work apart from heavy work. Each task
 * belongs to a share, which is light, middling or heavy by the processor time that it has cost.
 * Each of those weights has its own places to run in, and its shares take turns at them. A task
 * that runs past its weight gives up its place and goes on beside the others, on a spare thread. */
#ifndef ERGO_SERVER_SERVICE_POOL_H
#define ERGO_SERVER_SERVICE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

typedef struct ergo_pool ergo_pool;

/* The caller keeps a task alive until `run` is called; `run` may free it or submit it again. */
typedef struct ergo_task {
    void (*run)(void *context);
    void *context;
    double waited_seconds; /* Out: set before `run` is called. */

    double queued_at;
    struct ergo_task *next;
} ergo_task;

/* The tasks of one request body. Zero it, and keep it alive while any of them waits. */
typedef struct ergo_share {
    _Atomic int64_t microseconds;
    ergo_task *first, *last;
    struct ergo_share *next;
} ergo_share;

/* Add processor time that the share has used, or is expected to. Any thread may call it. */
void ergo_share_charge(ergo_share *share, double seconds);
bool ergo_share_is_light(const ergo_share *share);

/* With so many `places` for each weight.
 * Ownership  Call ergo_pool_stop(), then ergo_pool_free(). Both accept NULL. */
ergo_status ergo_pool_start(size_t places, ergo_pool **out, ergo_error *err);

/* Run the tasks that are left, and any that they submit, and end the threads. A later task runs
 * when this is called again. */
void ergo_pool_stop(ergo_pool *pool);
void ergo_pool_free(ergo_pool *pool);

/* Threads  Any. It never blocks for long and cannot fail. */
void ergo_pool_submit(ergo_pool *pool, ergo_share *share, ergo_task *task,
                      void (*run)(void *context), void *context);

#endif
