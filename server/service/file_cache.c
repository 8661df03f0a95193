#include "server/service/file_cache.h"

#include <inttypes.h>
#include <math.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "core/base/clock.h"
#include "core/store/store.h"

static void discard(ergo_cached *cached)
{
    ergo_graph_free(cached->entry.graph);
    free(cached);
}

/* Drop the first graph that nobody holds, if it was last used before `time`. */
static bool drop_one(ergo_file_cache *cache, double time)
{
    pthread_mutex_lock(&cache->lock);
    ergo_cached *it = TAILQ_FIRST(&cache->line);
    while (it && it->holders)
        it = TAILQ_NEXT(it, place);
    const bool goes = it && it->last_used < time;
    if (goes) {
        TAILQ_REMOVE(&cache->line, it, place);
        cache->count--;
        cache->budget->lent -= it->bytes;
    }
    pthread_mutex_unlock(&cache->lock);
    if (goes) {
        ergo_account *own = ergo_account_swap(NULL); /* It did not pay, so it gets nothing back. */
        discard(it);
        ergo_account_swap(own);
    }
    return goes;
}

static bool give_way(void *cache)
{
    return drop_one(cache, HUGE_VAL);
}

void ergo_file_cache_open(ergo_file_cache *cache, ergo_budget *budget)
{
    *cache = (ergo_file_cache){.budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->line);
    budget->reclaim = give_way;
    budget->borrower = cache;
}

void ergo_file_cache_close(ergo_file_cache *cache)
{
    if (cache)
        ergo_file_cache_sweep(cache, HUGE_VAL);
}

void ergo_file_cache_sweep(ergo_file_cache *cache, double now)
{
    while (drop_one(cache, now - ERGO_CACHE_IDLE_SECONDS))
        continue;
}

int64_t ergo_file_cache_limit(const ergo_file_cache *cache)
{
    return cache->budget->limit / 2;
}

static bool insert(ergo_file_cache *cache, ergo_cached *cached)
{
    pthread_mutex_lock(&cache->lock);
    const bool fits = cache->count < ERGO_MAX_CACHED_GRAPHS &&
                      cache->budget->lent + cached->bytes <= ergo_file_cache_limit(cache);
    if (fits) {
        TAILQ_INSERT_TAIL(&cache->line, cached, place);
        cache->count++;
        cache->budget->lent += cached->bytes;
        ergo_account_hand_over(cached->allocated);
    }
    pthread_mutex_unlock(&cache->lock);
    return fits;
}

static ergo_status load(const ergo_file_cache *cache, const ergo_given_file *files, size_t count,
                        ergo_cached *cached, ergo_error *err)
{
    uint64_t bits[2];
    if (getrandom(bits, sizeof bits, 0) != sizeof bits)
        return ergo_fail(err, ERGO_DEVICE, "the system gives no random bytes, to name the graph");
    snprintf(cached->name, sizeof cached->name, ERGO_CACHED_PREFIX "%016" PRIx64 "%016" PRIx64,
             bits[0], bits[1]);
    cached->entry.name = cached->name;

    const int64_t before = ergo_thread_bytes();
    ERGO_TRY(ergo_graph_from_files(files, count, &cached->entry.graph, err));
    cached->allocated = ergo_thread_bytes() - before;
    cached->bytes = cached->allocated + (int64_t)cached->entry.graph->packed.spelling_bytes;
    if (cached->bytes > ergo_file_cache_limit(cache))
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the files take %" PRId64 " bytes once loaded; the limit is %" PRId64
                         ". Serve them with --graph, or raise the server's --max-request-memory",
                         cached->bytes, ergo_file_cache_limit(cache));
    return ERGO_OK;
}

ergo_status ergo_file_cache_add(ergo_file_cache *cache, const ergo_given_file *files, size_t count,
                                ergo_cached **out, ergo_error *err)
{
    *out = NULL;
    ergo_cached *cached = calloc(1, sizeof *cached);
    if (!cached)
        return ergo_fail_memory(err);
    cached->holders = 1;
    const ergo_status status = load(cache, files, count, cached, err);
    bool is_kept = false;
    while (status == ERGO_OK && !(is_kept = insert(cache, cached)) && give_way(cache))
        continue;
    if (is_kept)
        *out = cached;
    else
        discard(cached);
    return status;
}

/* The comparison takes as long whatever the name, so its time tells a guesser nothing. */
ergo_cached *ergo_file_cache_hold(ergo_file_cache *cache, const char *name)
{
    ergo_cached *it = NULL;
    if (strlen(name) + 1 != sizeof it->name)
        return NULL;
    pthread_mutex_lock(&cache->lock);
    it = TAILQ_FIRST(&cache->line);
    while (it && !memeql_sec(it->name, name, sizeof it->name))
        it = TAILQ_NEXT(it, place);
    if (it)
        it->holders++;
    pthread_mutex_unlock(&cache->lock);
    return it;
}

void ergo_file_cache_release(ergo_file_cache *cache, ergo_cached *cached)
{
    if (!cached)
        return;
    pthread_mutex_lock(&cache->lock);
    cached->holders--;
    cached->last_used = ergo_now();
    TAILQ_REMOVE(&cache->line, cached, place);
    TAILQ_INSERT_TAIL(&cache->line, cached, place);
    pthread_mutex_unlock(&cache->lock);
}
