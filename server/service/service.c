#include "server/service/service.h"

#include "core/base/parallel.h"
#include "core/english/wordnet.h"
#include "core/logic/z3.h"
#include "core/store/store.h"
#include "server/service/workers.h"

enum { MIN_HOST_PLACES = 2 };

ergo_status ergo_service_open(ergo_service *service, const ergo_config *config, unsigned needs,
                              ergo_error *err)
{
    *service = (ergo_service){.config = config, .metrics = ergo_metrics_create()};
    service->budget = ERGO_NEW(&service->arena, ergo_budget, 1);
    ergo_file_cache *cache = ERGO_NEW(&service->arena, ergo_file_cache, 1);
    if (!service->metrics || !service->budget || !cache)
        return ergo_fail_memory(err);
    service->budget->limit = (int64_t)ergo_request_memory(config);
    ergo_file_cache_open(cache, service->budget);
    service->file_cache = cache;
    ERGO_TRY(ergo_catalog_plan(config, needs, &service->catalog, err));
    return ergo_workers_open(service, err);
}

static ergo_status make_queues(ergo_service *service, size_t *count, ergo_error *err)
{
    ergo_arena *arena = &service->arena;
    const ergo_entries *models = &service->catalog.models, *policies = &service->catalog.policies;
    const ergo_entries *embeddings = &service->catalog.embeddings;
    const ergo_entries *graphs = &service->catalog.graphs;
    *count = models->count + policies->count + embeddings->count + 1;
    ERGO_EACH (it, *graphs)
        *count += it->graph->catalogue != NULL;
    service->database_queues = ERGO_NEW(arena, ergo_queue *, graphs->count);
    service->database_pools = ERGO_NEW(arena, ergo_pool *, graphs->count);
    ergo_queue *queue = service->model_queues = ERGO_NEW(arena, ergo_queue, *count);
    if (!queue || !service->database_queues || !service->database_pools)
        return ergo_fail_memory(err);
    service->n_graphs = graphs->count;
    for (size_t i = 0; i < models->count; i++)
        *queue++ = (ergo_queue){.name = ergo_arena_format(arena, "model:%s", models->items[i].name),
                                .kind = &ergo_choice_runners,
                                .model = models->items[i].model};
    service->policy_queues = queue;
    for (size_t i = 0; i < policies->count; i++) {
        const char *graph = policies->items[i].name;
        *queue++ =
            (ergo_queue){.name = *graph ? ergo_arena_format(arena, "policy:%s", graph) : "policy",
                         .is_short = true,
                         .kind = &ergo_reading_runners,
                         .model = policies->items[i].policy->model};
    }
    service->scoring_queues = queue;
    for (size_t i = 0; i < embeddings->count; i++)
        *queue++ = (ergo_queue){
            .name = ergo_arena_format(arena, "embeddings:%s", embeddings->items[i].name),
            .is_short = true,
            .kind = &ergo_scoring_runners,
            .model = embeddings->items[i].embeddings};
    service->analysis_queue = queue;
    queue->name = "analyze";
    for (size_t i = 0; i < graphs->count; i++)
        if (graphs->items[i].graph->catalogue) {
            service->database_queues[i] = ++queue;
            queue->name = ergo_arena_format(arena, "database:%s", graphs->items[i].name);
        }
    return ergo_arena_check(arena, err);
}

ergo_status ergo_service_load(ergo_service *service, ergo_error *err)
{
    size_t n_queues;
    ERGO_TRY(ergo_catalog_load(&service->catalog, service->config->offline, err));
    if (service->catalog.models.count) {
        ERGO_TRY(ergo_wordnet_open(err));
        ERGO_TRY(ergo_z3_check(err));
    }
    ERGO_TRY(make_queues(service, &n_queues, err));
    ERGO_TRY(ergo_workers_load(service, err));
    const ergo_scheduler_options options = {.queues = service->model_queues,
                                            .n_queues = n_queues,
                                            .n_devices = service->n_devices,
                                            .n_workers = service->n_workers,
                                            .pauses = !ergo_device_is_gpu(service->devices[0]),
                                            .max_queue = service->max_queue,
                                            .max_batch_tokens = service->max_batch_tokens,
                                            .metrics = service->metrics};
    ERGO_TRY(ergo_scheduler_start(&options, &service->scheduler, err));
    for (size_t i = 0; i < service->n_graphs; i++)
        if (service->database_queues[i])
            ERGO_TRY(ergo_pool_start(MIN_HOST_PLACES, &service->database_pools[i], err));
    /* A place for each core, and at least two, so that one long search holds up no other. */
    const size_t threads = ergo_device_describe(service->devices[0]).threads;
    ergo_parallel_allow(threads);
    return ergo_pool_start(ERGO_MAX(threads, (size_t)MIN_HOST_PLACES), &service->pool, err);
}

void ergo_service_stop(ergo_service *service)
{
    /* Workers hand their results to the pool, and the pool's tasks leave the queues. */
    ergo_scheduler_stop(service->scheduler);
    for (size_t i = 0; i < service->n_graphs; i++)
        ergo_pool_stop(service->database_pools[i]);
    ergo_pool_stop(service->pool);
}

void ergo_service_close(ergo_service *service)
{
    ergo_service_stop(service);
    for (size_t i = 0; i < service->n_graphs; i++)
        ergo_pool_free(service->database_pools[i]);
    ergo_pool_free(service->pool);
    ergo_scheduler_free(service->scheduler);
    ergo_workers_close(service);
    ergo_file_cache_close(service->file_cache);
    ergo_catalog_free(&service->catalog);
    ergo_metrics_free(service->metrics);
    ergo_arena_free(&service->arena);
    *service = (ergo_service){0};
}
