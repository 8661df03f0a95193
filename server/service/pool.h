/* The host pool: threads that parse, tokenise, search and serialise, first come first served. */
#ifndef ERGO_SERVER_SERVICE_POOL_H
#define ERGO_SERVER_SERVICE_POOL_H

#include <stddef.h>

#include "core/base/error.h"

typedef struct ergo_pool ergo_pool;

/* The caller keeps a task alive until `run` is called; `run` may free it or submit it again. */
typedef struct ergo_task {
    void (*run)(void *context);
    void *context;
    struct ergo_task *next;
} ergo_task;

/* Ownership  Call ergo_pool_stop(), then ergo_pool_free(). Both accept NULL. */
ergo_status ergo_pool_start(size_t threads, ergo_pool **out, ergo_error *err);

/* Run the tasks that are left, and any that they submit, and end the threads. A later task runs
 * when this is called again. */
void ergo_pool_stop(ergo_pool *pool);
void ergo_pool_free(ergo_pool *pool);

/* Threads  Any. It never blocks for long and cannot fail. */
void ergo_pool_submit(ergo_pool *pool, ergo_task *task, void (*run)(void *context), void *context);

#endif
