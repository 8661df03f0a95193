#include "server/service/pool.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct ergo_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    ergo_task *first, *last;
    bool stopping;
    size_t n_threads;
    pthread_t threads[];
};

/* The next task, or NULL once the pool is stopping and has none. */
static ergo_task *take(ergo_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->first && !pool->stopping)
        pthread_cond_wait(&pool->wake, &pool->lock);
    ergo_task *task = pool->first;
    if (task)
        pool->first = task->next;
    pthread_mutex_unlock(&pool->lock);
    return task;
}

static void run_tasks(ergo_pool *pool)
{
    for (ergo_task *task; (task = take(pool));)
        task->run(task->context);
}

static void *work(void *pool)
{
    pthread_setname_np(pthread_self(), "ergo-host");
    run_tasks(pool);
    return NULL;
}

ergo_status ergo_pool_start(size_t threads, ergo_pool **out, ergo_error *err)
{
    *out = NULL;
    ergo_pool *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool)
        return ergo_fail_memory(err);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (; pool->n_threads < threads; pool->n_threads++) {
        if (pthread_create(&pool->threads[pool->n_threads], NULL, work, pool) != 0) {
            ergo_pool_stop(pool);
            ergo_pool_free(pool);
            return ergo_fail(err, ERGO_NO_MEMORY, "cannot start %zu threads; lower --threads",
                             threads);
        }
    }
    *out = pool;
    return ERGO_OK;
}

void ergo_pool_stop(ergo_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    while (pool->n_threads)
        pthread_join(pool->threads[--pool->n_threads], NULL);
    run_tasks(pool);
}

void ergo_pool_free(ergo_pool *pool)
{
    if (!pool)
        return;
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void ergo_pool_submit(ergo_pool *pool, ergo_task *task, void (*run)(void *context), void *context)
{
    *task = (ergo_task){.run = run, .context = context};
    pthread_mutex_lock(&pool->lock);
    if (pool->first)
        pool->last->next = task;
    else
        pool->first = task;
    pool->last = task;
    pthread_cond_signal(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}
