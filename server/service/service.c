#include "server/service/service.h"

#include <string.h>

enum { CPU_BATCH_TOKENS = 512, GPU_BATCH_TOKENS = 16384, MIN_HOST_THREADS = 2 };

static ergo_status open_device(ergo_service *service, const char *name, ergo_error *err)
{
    const ergo_config *config = service->config;
    if (service->n_devices == ERGO_MAX_DEVICES)
        return ergo_fail(err, ERGO_INVALID, "--device %s names more than %d devices",
                         config->device, ERGO_MAX_DEVICES);
    const ergo_device_options options = {name, config->precision, config->kernels, config->threads};
    ERGO_TRY(ergo_device_open(&options, &service->devices[service->n_devices], err));
    service->n_devices++;
    return ERGO_OK;
}

/* "cuda:0,1" is the devices "cuda:0" and "cuda:1". */
static ergo_status open_devices(ergo_service *service, ergo_error *err)
{
    const char *name = service->config->device;
    const char *separator = name ? strchr(name, ':') : NULL;
    if (!separator)
        return open_device(service, name, err);
    const int family = (int)(separator - name);
    for (; separator; separator = strchr(separator + 1, ',')) {
        const int digits = (int)strcspn(separator + 1, ",");
        const char *one =
            ergo_arena_format(&service->arena, "%.*s:%.*s", family, name, digits, separator + 1);
        ERGO_TRY(open_device(service, one, err));
    }
    return ERGO_OK;
}

ergo_status ergo_service_open(ergo_service *service, const ergo_config *config, unsigned needs,
                              ergo_error *err)
{
    *service = (ergo_service){.config = config, .metrics = ergo_metrics_create()};
    if (!service->metrics)
        return ergo_fail_memory(err);
    ERGO_TRY(ergo_catalog_plan(config, needs, &service->catalog, err));
    ERGO_TRY(open_devices(service, err));
    const bool on_cpu = strcmp(ergo_device_describe(service->devices[0]).name, "cpu") == 0;
    const size_t usual_tokens = on_cpu ? CPU_BATCH_TOKENS : GPU_BATCH_TOKENS;
    service->max_batch_tokens = config->max_batch_tokens ? config->max_batch_tokens : usual_tokens;
    service->max_array_items = ERGO_MIN(config->max_queue, (size_t)ERGO_MAX_ARRAY_ITEMS);
    return ERGO_OK;
}

static ergo_status run_choices(void *runner, void *const *jobs, size_t n_jobs,
                               const ergo_pause *pause, ergo_error *err)
{
    ergo_choice_job *typed[ERGO_MAX_BATCH_JOBS];
    for (size_t i = 0; i < n_jobs; i++)
        typed[i] = jobs[i];
    return ergo_choice_run(runner, typed, n_jobs, pause, err);
}

static ergo_status run_readings(void *runner, void *const *jobs, size_t n_jobs,
                                const ergo_pause *pause, ergo_error *err)
{
    (void)pause;
    ergo_reading_job *typed[ERGO_MAX_BATCH_JOBS];
    for (size_t i = 0; i < n_jobs; i++)
        typed[i] = jobs[i];
    return ergo_reader_run(runner, typed, n_jobs, err);
}

static ergo_status make_model_queue(ergo_service *service, const ergo_entry *entry,
                                    ergo_queue *queue, ergo_error *err)
{
    static const ergo_choice_request trial = {
        .context = "", .question = "a", .options = {"a", "b"}, .n_options = 2};
    queue->name = ergo_arena_format(&service->arena, "model:%s", entry->name);
    queue->run = run_choices;
    for (size_t i = 0; i < service->n_devices; i++) {
        ergo_choice_runner *runner;
        ERGO_TRY(ergo_choice_runner_create(entry->model, service->devices[i],
                                           service->max_batch_tokens, &runner, err));
        queue->runners[i] = runner;
        queue->probes[i] = ERGO_NEW(&service->arena, ergo_choice_job, 1);
        ERGO_TRY(ergo_arena_check(&service->arena, err));
        ERGO_TRY(ergo_choice_prepare(entry->model, &service->arena, &trial, queue->probes[i], err));
    }
    return ERGO_OK;
}

/* An empty text: its two framing tokens. */
static ergo_reading_job *make_trial_reading(ergo_arena *arena, const ergo_model *model)
{
    enum { TOKENS = 2 };
    static const uint32_t types[TOKENS] = {0};
    ergo_reading_job *job = ERGO_NEW(arena, ergo_reading_job, 1);
    uint32_t *ids = ERGO_NEW(arena, uint32_t, TOKENS);
    float *states = ERGO_NEW(arena, float, (ergo_model_describe(model)->width * TOKENS));
    if (!job || !ids || !states)
        return NULL;
    const ergo_framing *framing = ergo_tokenizer_framing(ergo_model_tokenizer(model));
    ids[0] = framing->cls;
    ids[1] = framing->sep;
    *job = (ergo_reading_job){.n_tokens = TOKENS, .ids = ids, .types = types, .states = states};
    return job;
}

static ergo_status make_policy_queue(ergo_service *service, const ergo_entry *entry,
                                     ergo_queue *queue, ergo_error *err)
{
    const ergo_model *model = ergo_policy_model(entry->policy);
    queue->name =
        *entry->name ? ergo_arena_format(&service->arena, "policy:%s", entry->name) : "policy";
    queue->run = run_readings;
    queue->is_short = true;
    for (size_t i = 0; i < service->n_devices; i++) {
        ergo_reader *reader;
        ERGO_TRY(ergo_reader_create(model, service->devices[i], service->max_batch_tokens, &reader,
                                    err));
        queue->runners[i] = reader;
        queue->probes[i] = make_trial_reading(&service->arena, model);
    }
    return ergo_arena_check(&service->arena, err);
}

ergo_status ergo_service_load(ergo_service *service, ergo_error *err)
{
    ERGO_TRY(ergo_catalog_load(&service->catalog, service->config->offline, err));
    const ergo_entries *models = &service->catalog.models, *policies = &service->catalog.policies;
    const size_t n_queues = models->count + policies->count + 1;
    ergo_queue *queues = ERGO_NEW(&service->arena, ergo_queue, n_queues);
    if (!queues)
        return ergo_fail_memory(err);
    service->model_queues = queues;
    service->policy_queues = queues + models->count;
    service->analysis_queue = queues + n_queues - 1;
    service->analysis_queue->name = "analyze";
    for (size_t i = 0; i < models->count; i++)
        ERGO_TRY(make_model_queue(service, &models->items[i], &service->model_queues[i], err));
    for (size_t i = 0; i < policies->count; i++)
        ERGO_TRY(make_policy_queue(service, &policies->items[i], &service->policy_queues[i], err));

    const ergo_scheduler_options options = {.queues = queues,
                                            .n_queues = n_queues,
                                            .n_workers = service->n_devices,
                                            .max_queue = service->config->max_queue,
                                            .max_batch_tokens = service->max_batch_tokens,
                                            .metrics = service->metrics};
    ERGO_TRY(ergo_scheduler_start(&options, &service->scheduler, err));
    /* At least two, so that one long search does not hold up every other request. */
    const size_t threads =
        service->config->threads ? service->config->threads : ergo_available_threads();
    return ergo_pool_start(ERGO_MAX(threads, (size_t)MIN_HOST_THREADS), &service->pool, err);
}

void ergo_service_close(ergo_service *service)
{
    /* Workers hand their results to the pool, and the pool's tasks leave the queues. */
    ergo_scheduler_stop(service->scheduler);
    ergo_pool_stop(service->pool);
    ergo_scheduler_free(service->scheduler);
    for (size_t d = 0; d < service->n_devices; d++) {
        for (size_t i = 0; service->model_queues && i < service->catalog.models.count; i++)
            ergo_choice_runner_free(service->model_queues[i].runners[d]);
        for (size_t i = 0; service->policy_queues && i < service->catalog.policies.count; i++)
            ergo_reader_free(service->policy_queues[i].runners[d]);
        ergo_device_close(service->devices[d]);
    }
    ergo_catalog_free(&service->catalog);
    ergo_metrics_free(service->metrics);
    ergo_arena_free(&service->arena);
    *service = (ergo_service){0};
}
