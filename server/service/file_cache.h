/* The graphs that requests have brought as files, kept so that later requests need only a name.
 *
 * A name is 128 random bits, and whoever has it may ask. So nothing lists or logs one. The graphs
 * may fill half of the memory for requests, but give way to those: the one that was used longest
 * ago goes first, unless a request holds it. */
#ifndef ERGO_SERVER_SERVICE_FILE_CACHE_H
#define ERGO_SERVER_SERVICE_FILE_CACHE_H

#include <pthread.h>
#include <sys/queue.h>

#include "core/base/memory.h"
#include "core/source/load.h"
#include "server/service/catalog.h"

#define ERGO_CACHED_PREFIX "files-"

enum {
    ERGO_MAX_CACHED_GRAPHS = 4096,
    ERGO_CACHE_IDLE_SECONDS = 3600,
    ERGO_CACHED_NAME_DIGITS = 32
};

typedef struct ergo_cached {
    ergo_entry entry;

    /* The cache's own. */
    char name[sizeof ERGO_CACHED_PREFIX + ERGO_CACHED_NAME_DIGITS];
    int64_t allocated;
    int64_t bytes; /* With the room for texts that questions may have it write later. */
    size_t holders;
    double last_used;
    TAILQ_ENTRY(ergo_cached) place;
} ergo_cached;

/* Any thread may use it. */
typedef struct {
    ergo_budget *budget;
    pthread_mutex_t lock;
    TAILQ_HEAD(, ergo_cached) line; /* The one that was used longest ago is first. */
    size_t count;
} ergo_file_cache;

/* Ownership  `budget` is borrowed, and calls on the cache when it is short. Close the cache once
 *            nothing is held; ergo_file_cache_close() accepts NULL. */
void ergo_file_cache_open(ergo_file_cache *cache, ergo_budget *budget);
void ergo_file_cache_close(ergo_file_cache *cache);

/* The most that the graphs may take together. */
int64_t ergo_file_cache_limit(const ergo_file_cache *cache);

/* Load the files, and keep their graph under a new name. Call it inside an account, which is
 * charged for the loading but not for the graph.
 *
 * Returns    *out is held; or NULL, with ERGO_OK, if graphs that are held leave no room.
 * Errors     Those of ergo_graph_from_files(); ERGO_TOO_LONG for a graph past the cache's limit. */
ergo_status ergo_file_cache_add(ergo_file_cache *cache, const ergo_given_file *files, size_t count,
                                ergo_cached **out, ergo_error *err);

/* The graph with this name, or NULL. It stays until it is released. */
ergo_cached *ergo_file_cache_hold(ergo_file_cache *cache, const char *name);
void ergo_file_cache_release(ergo_file_cache *cache, ergo_cached *cached); /* Accepts NULL. */

/* Drop the graphs that have been idle too long by `now`, which is ergo_now()'s. */
void ergo_file_cache_sweep(ergo_file_cache *cache, double now);

#endif
