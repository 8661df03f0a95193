#include "server/service/pool.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "core/base/clock.h"

enum { WEIGHTS = 3, HEAVY = WEIGHTS - 1, SPARE_THREADS = 16, HEAVY_NICENESS = 5 };

/* The seconds that a share may have cost at each weight. */
static const double weight_limits[WEIGHTS] = {0.025, 0.25, (double)INFINITY};

typedef struct {
    ergo_pool *pool;
    pthread_t id;
    pthread_cond_t wake;
    bool takes_heavy, takes_lighter;
    bool busy;
    size_t weight;     /* While it is busy, it holds a place of this weight... */
    double held_until; /* ...until then, by ergo_now(). */
} thread;

struct ergo_pool {
    pthread_mutex_t lock;
    ergo_share *first, **end; /* Those with tasks waiting, in the order of their turns. */
    bool stopping;
    size_t places, n_threads;
    thread threads[];
};

void ergo_share_charge(ergo_share *share, double seconds)
{
    share->microseconds += (int64_t)(seconds * 1e6);
}

static double cost_of(const ergo_share *share)
{
    return (double)share->microseconds / 1e6;
}

static size_t weight_of(const ergo_share *share)
{
    size_t weight = 0;
    while (weight < HEAVY && cost_of(share) >= weight_limits[weight])
        weight++;
    return weight;
}

bool ergo_share_is_light(const ergo_share *share)
{
    return weight_of(share) == 0;
}

/* From here to run_tasks(), the lock is held. */

static void join_line(ergo_pool *pool, ergo_share *share)
{
    share->next = NULL;
    *pool->end = share;
    pool->end = &share->next;
}

/* The first free thread of each kind, so that few of them hold memory while the pool is not full.
 */
static void wake_threads(ergo_pool *pool)
{
    bool wants_heavy = false, wants_lighter = false;
    for (const ergo_share *share = pool->first; share; share = share->next)
        *(weight_of(share) == HEAVY ? &wants_heavy : &wants_lighter) = true;
    for (thread *it = pool->threads; it < pool->threads + pool->n_threads; it++) {
        bool *wanted = it->takes_heavy ? &wants_heavy : &wants_lighter;
        if (*wanted && !it->busy) {
            pthread_cond_signal(&it->wake);
            *wanted = false;
        }
    }
}

/* The link to the first share of the lightest weight that has a free place. If there is none, NULL,
 * and *retry_at is when a running task will next give its place up. */
static ergo_share **next_turn(const thread *self, double now, double *retry_at)
{
    ergo_pool *pool = self->pool;
    size_t held[WEIGHTS] = {0}, lightest = WEIGHTS;
    *retry_at = (double)INFINITY;
    for (const thread *it = pool->threads; it < pool->threads + pool->n_threads; it++) {
        if (it->busy && now < it->held_until) {
            held[it->weight]++;
            *retry_at = fmin(*retry_at, it->held_until);
        }
    }
    ergo_share **found = NULL;
    for (ergo_share **link = &pool->first; *link && lightest; link = &(*link)->next) {
        const size_t weight = weight_of(*link);
        const bool fits = weight == HEAVY ? self->takes_heavy : self->takes_lighter;
        if (fits && weight < lightest && held[weight] < pool->places) {
            lightest = weight;
            found = link;
        }
    }
    return found;
}

/* The share's first task. If it has more, it goes to the back of the line. */
static ergo_task *take(thread *self, ergo_share **link, double now)
{
    ergo_pool *pool = self->pool;
    ergo_share *share = *link;
    ergo_task *task = share->first;
    *link = share->next;
    if (!*link)
        pool->end = link;
    share->first = task->next;
    if (share->first)
        join_line(pool, share);
    self->weight = weight_of(share);
    self->held_until = now + weight_limits[self->weight] - cost_of(share);
    task->waited_seconds = now - task->queued_at;
    return task;
}

static void sleep_until(thread *self, double time)
{
    if (isinf(time)) {
        pthread_cond_wait(&self->wake, &self->pool->lock);
        return;
    }
    const struct timespec until = ergo_timespec(time);
    pthread_cond_clockwait(&self->wake, &self->pool->lock, CLOCK_MONOTONIC, &until);
}

/* Until the pool is stopping, and has no task that this thread could take. The thread that stops
 * the pool takes the rest. */
static void run_tasks(thread *self)
{
    ergo_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        double retry_at;
        const double now = ergo_now();
        ergo_share **link = next_turn(self, now, &retry_at);
        if (link) {
            ergo_task *task = take(self, link, now);
            self->busy = true;
            wake_threads(pool);
            pthread_mutex_unlock(&pool->lock);
            task->run(task->context);
            pthread_mutex_lock(&pool->lock);
            self->busy = false;
            wake_threads(pool); /* Its share may have grown too heavy for this thread. */
        } else if (pool->stopping) {
            break;
        } else {
            sleep_until(self, pool->first ? retry_at : (double)INFINITY);
        }
    }
    pthread_mutex_unlock(&pool->lock);
}

/* On Linux a thread has its own priority. With a lower one, heavy work seldom interrupts a forward
 * pass that a light question is waiting for. A thread cannot raise it again, hence the two kinds.
 */
static void *work(void *context)
{
    thread *self = context;
    if (self->takes_heavy)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + HEAVY_NICENESS);
    run_tasks(self);
    return NULL;
}

ergo_status ergo_pool_start(size_t places, ergo_pool **out, ergo_error *err)
{
    *out = NULL;
    const size_t count = WEIGHTS * places + SPARE_THREADS;
    ergo_pool *pool = calloc(1, sizeof *pool + count * sizeof(thread));
    if (!pool)
        return ergo_fail_memory(err);
    pthread_mutex_init(&pool->lock, NULL);
    pool->end = &pool->first;
    pool->places = places;
    pthread_mutex_lock(&pool->lock);
    for (thread *it = pool->threads; pool->n_threads < count; it++, pool->n_threads++) {
        const bool is_heavy = pool->n_threads < places;
        *it = (thread){.pool = pool,
                       .wake = PTHREAD_COND_INITIALIZER,
                       .takes_heavy = is_heavy,
                       .takes_lighter = !is_heavy};
        if (pthread_create(&it->id, NULL, work, it) != 0)
            break;
        pthread_setname_np(it->id, "ergo-host");
    }
    pthread_mutex_unlock(&pool->lock);
    if (pool->n_threads < count) {
        ergo_pool_stop(pool);
        ergo_pool_free(pool);
        return ergo_fail(err, ERGO_NO_MEMORY, "cannot start %zu threads; lower --threads", count);
    }
    *out = pool;
    return ERGO_OK;
}

void ergo_pool_stop(ergo_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    const size_t running = pool->stopping ? 0 : pool->n_threads;
    pool->stopping = true;
    for (size_t i = 0; i < running; i++)
        pthread_cond_signal(&pool->threads[i].wake);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < running; i++)
        pthread_join(pool->threads[i].id, NULL);
    run_tasks(&(thread){.pool = pool, .takes_heavy = true, .takes_lighter = true});
}

void ergo_pool_free(ergo_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void ergo_pool_submit(ergo_pool *pool, ergo_share *share, ergo_task *task,
                      void (*run)(void *context), void *context)
{
    *task = (ergo_task){.run = run, .context = context, .queued_at = ergo_now()};
    pthread_mutex_lock(&pool->lock);
    if (share->first) {
        share->last->next = task;
    } else {
        share->first = task;
        join_line(pool, share);
    }
    share->last = task;
    wake_threads(pool);
    pthread_mutex_unlock(&pool->lock);
}
