/* Everything that answers questions: the catalog, the devices, the queues and the host pool.
 * It knows nothing of sockets, so the HTTP server and the terminal commands share it. */
#ifndef ERGO_SERVER_SERVICE_SERVICE_H
#define ERGO_SERVER_SERVICE_SERVICE_H

#include "server/service/file_cache.h"
#include "server/service/pool.h"
#include "server/service/scheduler.h"

/* All zeros is a closed service. */
typedef struct {
    const ergo_config *config;
    ergo_catalog catalog;
    ergo_metrics *metrics;
    ergo_budget *budget; /* The memory that requests share. */
    ergo_file_cache *file_cache;
    /* One for each worker. Those past `n_devices` are further streams on the same GPUs. */
    ergo_device *devices[ERGO_MAX_WORKERS];
    size_t n_devices, n_workers;
    double distances[ERGO_MAX_DEVICES]; /* Of each GPU's results from the CPU's, in its check. */
    size_t max_batch_tokens, max_queue, max_array_items;

    ergo_arena arena;
    /* One array: a queue for each of the catalog's models, policies and embeddings, one for
     * analysis, and one for each live graph. */
    ergo_queue *model_queues, *policy_queues, *scoring_queues, *analysis_queue;
    ergo_scheduler *scheduler;
    ergo_pool *pool;
    /* [graphs] NULL, but for a live one. Its requests have their own places in line and their own
     * threads to wait on, so that a slow database holds up no other graph. */
    ergo_queue **database_queues;
    ergo_pool **database_pools;
    size_t n_graphs;
} ergo_service;

/* The quick part of a start: check the settings and open the devices. `needs` is ERGO_NEEDS_*.
 * Ownership  `config` is borrowed. Call ergo_service_close(), after a failure too. */
ergo_status ergo_service_open(ergo_service *service, const ergo_config *config, unsigned needs,
                              ergo_error *err);

/* The slow part: load, upload, and start the threads.
 * Threads  Meanwhile other threads may use only `config`, `metrics`, `budget` and `file_cache`. */
ergo_status ergo_service_load(ergo_service *service, ergo_error *err);

/* Wait for the calls under way, and end the threads. */
void ergo_service_stop(ergo_service *service);

/* Stop, if that has not been done, then release everything. */
void ergo_service_close(ergo_service *service);

#endif
