#include "server/service/workers.h"

#include <string.h>

#include "server/log.h"
#include "server/service/selfcheck.h"

typedef struct {
    size_t batch_tokens, queue, workers;
} usual_sizes;

/* A GPU's queue holds several of its batches. */
static const usual_sizes on_cpu = {512, 128, 1}, on_gpu = {16384, 1024, ERGO_WORKERS_A_GPU};

static ergo_status open_device(const ergo_config *config, const char *name, const char *precision,
                               ergo_device **out, ergo_error *err)
{
    const ergo_device_options options = {name, precision, config->kernels, config->threads};
    return ergo_device_open(&options, out, err);
}

static const char *name_of(const ergo_service *service, size_t worker)
{
    return ergo_device_describe(service->devices[worker]).name;
}

static ergo_status add_worker(ergo_service *service, const char *name, const char *precision,
                              ergo_error *err)
{
    ERGO_TRY(
        open_device(service->config, name, precision, &service->devices[service->n_workers], err));
    const ergo_error *mismatch = ergo_device_mismatch(service->devices[service->n_workers++]);
    if (mismatch)
        ergo_log("warning: slower kernels are used, since %s", mismatch->message);
    return ERGO_OK;
}

static ergo_status add_device(ergo_service *service, const char *name, const char *precision,
                              ergo_error *err)
{
    const char *list = service->config->device;
    if (service->n_devices == ERGO_MAX_DEVICES)
        return ergo_fail(err, ERGO_INVALID, "--device %s names more than %d devices", list,
                         ERGO_MAX_DEVICES);
    ERGO_TRY(add_worker(service, name, precision, err));
    const size_t last = service->n_devices++;
    for (size_t i = 0; i < last; i++)
        if (strcmp(name_of(service, i), name_of(service, last)) == 0)
            return ergo_fail(err, ERGO_INVALID, "--device %s names %s twice; name each GPU once",
                             list, name_of(service, i));
    return ERGO_OK;
}

/* "cuda:0,1" is the devices "cuda:0" and "cuda:1". */
static ergo_status add_devices(ergo_service *service, const char *name, const char *precision,
                               ergo_error *err)
{
    const char *separator = name ? strchr(name, ':') : NULL;
    if (!separator)
        return add_device(service, name, precision, err);
    const int family = (int)(separator - name);
    for (; separator; separator = strchr(separator + 1, ',')) {
        const int digits = (int)strcspn(separator + 1, ",");
        const char *one =
            ergo_arena_format(&service->arena, "%.*s:%.*s", family, name, digits, separator + 1);
        ERGO_TRY(add_device(service, one, precision, err));
    }
    return ERGO_OK;
}

static ergo_status open_workers(ergo_service *service, const char *name, const char *precision,
                                ergo_error *err)
{
    const ergo_config *config = service->config;
    ERGO_TRY(add_devices(service, name, precision, err));
    const usual_sizes *usual = ergo_device_is_gpu(service->devices[0]) ? &on_gpu : &on_cpu;
    for (size_t i = service->n_devices; i < usual->workers * service->n_devices; i++)
        ERGO_TRY(add_worker(service, name_of(service, i % service->n_devices), precision, err));
    service->max_batch_tokens =
        config->max_batch_tokens ? config->max_batch_tokens : usual->batch_tokens;
    service->max_queue = config->max_queue ? config->max_queue : usual->queue;
    service->max_array_items = ERGO_MIN(service->max_queue, (size_t)ERGO_MAX_ARRAY_ITEMS);
    return ERGO_OK;
}

ergo_status ergo_workers_open(ergo_service *service, ergo_error *err)
{
    return open_workers(service, service->config->device, service->config->precision, err);
}

static ergo_status make_runners(ergo_service *service, ergo_queue *queue, ergo_error *err)
{
    for (size_t i = 0, cost; i < service->n_workers; i++) {
        const void *first = i < service->n_devices ? NULL : queue->runners[i - service->n_devices];
        ERGO_TRY(queue->kind->create(queue->model, service->devices[i], service->max_batch_tokens,
                                     first, &queue->runners[i], err));
        ERGO_TRY(queue->kind->make_trial(queue->model, &service->arena, 0, &queue->probes[i], &cost,
                                         err));
    }
    return ERGO_OK;
}

/* Turn cuDNN off for all the workers of a GPU. False if it was off. */
static bool fall_back(const ergo_service *service, size_t worker)
{
    bool changed = false;
    for (size_t i = worker % service->n_devices; i < service->n_workers; i += service->n_devices)
        changed |= ergo_device_fall_back(service->devices[i]);
    return changed;
}

static ergo_status check_worker(ergo_service *service, const ergo_queue *queue,
                                const ergo_selfcheck *check, size_t worker, ergo_error *err)
{
    const ergo_device_info device = ergo_device_describe(service->devices[worker]);
    void *runner = queue->runners[worker];
    const size_t tokens = service->max_batch_tokens;
    double distance;
    ergo_status status =
        ergo_selfcheck_run(check, runner, device.precision, tokens, &distance, err);
    if (status == ERGO_DEVICE && fall_back(service, worker)) {
        const ergo_error first = *err;
        status = ergo_selfcheck_run(check, runner, device.precision, tokens, &distance, err);
        if (status == ERGO_OK)
            ergo_log("warning: %s fails its check of %s with cuDNN's attention, so ergo's own "
                     "kernels take its place: %s",
                     device.name, queue->name, first.message);
    }
    if (status != ERGO_OK)
        ergo_error_prefix(err, ergo_arena_format(&service->arena,
                                                 "%s is refused, as it fails its check of %s",
                                                 device.name, queue->name));
    double *worst = &service->distances[worker % service->n_devices];
    *worst = ERGO_MAX(*worst, distance);
    return status;
}

static ergo_status check_runners(ergo_service *service, const ergo_queue *queue, ergo_error *err)
{
    ergo_device *cpu;
    ERGO_TRY(open_device(service->config, "cpu", "f32", &cpu, err));
    ergo_selfcheck check;
    ergo_status status = ergo_selfcheck_begin(&check, queue->kind, queue->model, cpu, err);
    ergo_device_close(cpu);
    for (size_t i = 0; i < service->n_workers && status == ERGO_OK; i++)
        status = check_worker(service, queue, &check, i, err);
    ergo_arena_free(&check.arena);
    return status;
}

static ergo_status load_queues(ergo_service *service, ergo_error *err)
{
    for (ergo_queue *queue = service->model_queues; queue->kind; queue++)
        ERGO_TRY(make_runners(service, queue, err));
    for (ergo_queue *queue = service->model_queues; queue->kind; queue++)
        if (ergo_device_is_gpu(service->devices[0]))
            ERGO_TRY(check_runners(service, queue, err));
    return ERGO_OK;
}

ergo_status ergo_workers_load(ergo_service *service, ergo_error *err)
{
    const ergo_status status = load_queues(service, err);
    const char *name = service->config->device;
    if ((status != ERGO_DEVICE && status != ERGO_NO_MEMORY) ||
        !ergo_device_is_gpu(service->devices[0]) || (name && strcmp(name, "auto") != 0))
        return status;
    ergo_log("warning: the CPU takes the GPU's place: %s", err->message);
    ergo_workers_close(service);
    ERGO_TRY(open_workers(service, "cpu", NULL, err));
    return load_queues(service, err);
}

/* Last first, since later workers borrow from earlier ones. */
void ergo_workers_close(ergo_service *service)
{
    for (; service->n_workers; service->n_workers--) {
        const size_t i = service->n_workers - 1;
        for (ergo_queue *queue = service->model_queues; queue && queue->kind; queue++) {
            queue->kind->release(queue->runners[i]);
            queue->runners[i] = NULL;
        }
        ergo_device_close(service->devices[i]);
    }
    service->n_devices = 0;
}
