#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/backend.h"

enum { MAX_THREADS = 1024 };

static bool is_auto(const char *value)
{
    return !value || strcmp(value, "auto") == 0;
}

static ergo_status check_name(const char *name, ergo_error *err)
{
    if (is_auto(name) || strcmp(name, "cpu") == 0)
        return ERGO_OK;
    if (strcmp(name, "cuda") == 0 || strncmp(name, "cuda:", 5) == 0)
        return ergo_fail(err, ERGO_DEVICE, "this build has no CUDA back end; use --device cpu");
    return ergo_fail(err, ERGO_INVALID, "the device is \"%.40s\"; use auto, cpu or cuda[:N]", name);
}

static ergo_status check_precision(const char *precision, ergo_error *err)
{
    static const char *const narrow[] = {"f16", "bf16", "int8"};
    if (is_auto(precision) || strcmp(precision, "f32") == 0)
        return ERGO_OK;
    for (size_t i = 0; i < ERGO_COUNT(narrow); i++)
        if (strcmp(precision, narrow[i]) == 0)
            return ergo_fail(err, ERGO_DEVICE, "the CPU back end has no %s; use --precision f32",
                             precision);
    return ergo_fail(err, ERGO_INVALID,
                     "the precision is \"%.40s\"; use auto, f32, f16, bf16 or int8", precision);
}

static ergo_status choose_kernels(const char *wanted, const ergo_ops **out, ergo_error *err)
{
    for (size_t i = 0; i < ERGO_HOST_BACKENDS; i++) {
        *out = ergo_host_backends[i];
        if (is_auto(wanted) ? !(*out)->available() : strcmp(wanted, (*out)->name) != 0)
            continue;
        if ((*out)->available())
            return ERGO_OK;
        return ergo_fail(err, ERGO_DEVICE, "this processor cannot run the %s kernels; use auto",
                         (*out)->name);
    }
    return ergo_fail(err, ERGO_INVALID,
                     "the kernels are \"%.40s\"; use auto, avx512, avx2, portable or ref", wanted);
}

ergo_status ergo_device_open(const ergo_device_options *options, ergo_device **out, ergo_error *err)
{
    const ergo_ops *ops;
    *out = NULL;
    ERGO_TRY(check_name(options->name, err));
    ERGO_TRY(check_precision(options->precision, err));
    ERGO_TRY(choose_kernels(options->kernels, &ops, err));
    if (options->threads > MAX_THREADS)
        return ergo_fail(err, ERGO_INVALID, "%zu threads were asked for; the limit is %d",
                         options->threads, MAX_THREADS);
    const size_t threads = options->threads ? options->threads : ergo_available_threads();

    ergo_device *device = malloc(sizeof *device);
    if (!device)
        return ergo_fail_memory(err);
    const char *why = "";
    const ergo_backend_options chosen = {.threads = threads, .precision = "f32"};
    *device = (ergo_device){ops, ops->open(&chosen, &why), {"cpu", "f32", ops->name, threads}};
    if (!device->backend) {
        free(device);
        return ergo_fail(err, ERGO_DEVICE, "cannot open the cpu device: %s", why);
    }
    *out = device;
    return ERGO_OK;
}

void ergo_device_close(ergo_device *device)
{
    if (device)
        device->ops->close(device->backend);
    free(device);
}

ergo_device_info ergo_device_describe(const ergo_device *device)
{
    return device->info;
}

ergo_status ergo_device_finish(const ergo_device *device, ergo_error *err)
{
    const char *why = "";
    const ergo_fault fault = ERGO_DO(device, finish, &why);
    if (fault == ERGO_FAULT_NONE)
        return ERGO_OK;
    if (fault == ERGO_FAULT_MEMORY)
        return ergo_fail(err, ERGO_NO_MEMORY, "the device ran out of memory: %s", why);
    return ergo_fail(err, ERGO_DEVICE, "the device failed: %s", why);
}

void *ergo_plan_take(ergo_plan *plan, size_t count, size_t size)
{
    assert(size % 4 == 0 && count * size <= plan->size - plan->used);
    plan->used += count * size;
    return plan->bytes + plan->used - count * size;
}
