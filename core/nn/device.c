
#include "core/nn/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/nn/backend.h"
#include "core/nn/gpu.h"
#include "core/nn/kernels.h"
#include "core/nn/threads.h"

enum { MAX_THREADS = 1024, MAX_ORDINAL_DIGITS = 4 };

static bool is_auto(const char *value)
{
    return !value || strcmp(value, "auto") == 0;
}

/* *ordinal is left alone unless the name has one. */
static ergo_status read_name(const char *name, size_t *ordinal, ergo_error *err)
{
    if (is_auto(name) || strcmp(name, "cpu") == 0 || strcmp(name, "cuda") == 0)
        return ERGO_OK;
    const size_t digits = strncmp(name, "cuda:", 5) == 0 ? strspn(name + 5, "0123456789") : 0;
    if (!digits || digits > MAX_ORDINAL_DIGITS || name[5 + digits])
        return ergo_fail(err, ERGO_INVALID, "the device is \"%.40s\"; use auto, cpu or cuda[:N]",
                         name);
    *ordinal = strtoul(name + 5, NULL, 10);
    return ERGO_OK;
}

/* *out is NULL for "auto", and else outlives `precision`. */
static ergo_status read_precision(const char *precision, const char **out, ergo_error *err)
{
    static const char *const known[] = {"f32", "f16", "bf16", "int16", "int8"};
    *out = NULL;
    for (size_t i = 0; precision && i < ERGO_COUNT(known); i++)
        if (strcmp(precision, known[i]) == 0)
            *out = known[i];
    if (*out || is_auto(precision))
        return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID,
                     "the precision is \"%.40s\"; use auto, f32, f16, bf16, int16 or int8",
                     precision);
}

/* The back ends to try on the host: all of them, or the one that is named. */
static ergo_status read_kernels(const char *wanted, ergo_kernel_list *out, ergo_error *err)
{
    *out = (ergo_kernel_list){ergo_host_backends, ERGO_HOST_BACKENDS, ergo_host_gains_from_int16};
    if (is_auto(wanted))
        return ERGO_OK;
    for (size_t i = 0; i < ERGO_HOST_BACKENDS; i++) {
        if (strcmp(wanted, ergo_host_backends[i]->name) != 0)
            continue;
        out->items += i;
        out->count = 1;
        if (ergo_host_backends[i]->available())
            return ERGO_OK;
        return ergo_fail(err, ERGO_DEVICE, "this processor cannot run the %s kernels; use auto",
                         wanted);
    }
    return ergo_fail(
        err, ERGO_INVALID,
        "the kernels are \"%.40s\"; use auto, avx512vnni, amx, avx512, avx2, portable or ref",
        wanted);
}

/* A type that GPUs have may have been meant for one, so a refusal says why none is used. */
static ergo_status refuse_precision(const ergo_device *device, const char *what, ergo_error *err)
{
    return ergo_fail(err, ERGO_DEVICE,
                     "the CPU back end has no %s; use --precision f32 or int16%s%s", what,
                     device->no_gpu.status ? ". No GPU is used: " : "", device->no_gpu.message);
}

static bool has_precision(ergo_kernel_list kernels, const char *type)
{
    for (size_t i = 0; i < kernels.count; i++)
        if (ergo_host_has_precision(kernels.items[i], type) && kernels.items[i]->available())
            return true;
    return false;
}

static ergo_status open_cpu(ergo_device *device, ergo_kernel_list kernels,
                            ergo_backend_options options, ergo_error *err)
{
    const char *type = options.precision ? options.precision : "f32";
    if (strcmp(type, "f16") == 0)
        return refuse_precision(device, type, err);
    if (strcmp(type, "bf16") == 0 && !has_precision(kernels, type))
        return refuse_precision(device, "bf16 without the amx kernels", err);
    if (strcmp(type, "int8") == 0 && !has_precision(kernels, type))
        return refuse_precision(device, "int8 without AVX2", err);
    ergo_kernel_choice chosen;
    ERGO_TRY(ergo_kernels_choose(kernels, options.precision, &chosen, err));
    const char *why = "";
    options.precision = chosen.precision;
    device->ops = chosen.ops;
    device->mismatch = chosen.mismatch;
    device->backend = chosen.ops->open(&options, &why);
    device->info = (ergo_device_info){"cpu", chosen.precision, chosen.ops->name, options.threads};
    return device->backend ? ERGO_OK
                           : ergo_fail(err, ERGO_DEVICE, "cannot open the cpu device: %s", why);
}

static ergo_status open_gpu(ergo_device *device, ergo_backend_options options, ergo_error *err)
{
    ERGO_TRY(ergo_gpu_find(&device->ops, err));
    const char *why = "";
    options.precision = options.precision ? options.precision : "f16";
    snprintf(device->name, sizeof device->name, "cuda:%zu", options.ordinal);
    device->backend = device->ops->open(&options, &why);
    device->info =
        (ergo_device_info){device->name, options.precision, device->ops->name, options.threads};
    return device->backend ? ERGO_OK : ergo_fail(err, ERGO_DEVICE, "%s", why);
}

static ergo_status open_device(ergo_device *device, const ergo_device_options *options,
                               ergo_error *err)
{
    ergo_kernel_list kernels;
    ergo_backend_options chosen = {0};
    ERGO_TRY(read_name(options->name, &chosen.ordinal, err));
    ERGO_TRY(read_precision(options->precision, &chosen.precision, err));
    ERGO_TRY(read_kernels(options->kernels, &kernels, err));
    if (options->threads > MAX_THREADS)
        return ergo_fail(err, ERGO_INVALID, "%zu threads were asked for; the limit is %d",
                         options->threads, MAX_THREADS);
    chosen.threads = options->threads ? options->threads : ergo_available_threads();

    const bool named = !is_auto(options->name);
    if (named ? strcmp(options->name, "cpu") == 0 : !is_auto(options->kernels))
        return open_cpu(device, kernels, chosen, err);
    if (open_gpu(device, chosen, &device->no_gpu) == ERGO_OK)
        return ERGO_OK;
    if (named)
        return ergo_fail(err, ERGO_DEVICE, "cannot open %s: %s. Mend that, or use --device cpu",
                         options->name, device->no_gpu.message);
    return open_cpu(device, kernels, chosen, err);
}

ergo_status ergo_device_open(const ergo_device_options *options, ergo_device **out, ergo_error *err)
{
    *out = calloc(1, sizeof **out);
    const ergo_status status = *out ? open_device(*out, options, err) : ergo_fail_memory(err);
    if (status != ERGO_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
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

bool ergo_device_is_gpu(const ergo_device *device)
{
    return device->ops->submit != NULL;
}

const ergo_error *ergo_device_why_no_gpu(const ergo_device *device)
{
    return device->no_gpu.status ? &device->no_gpu : NULL;
}

const ergo_error *ergo_device_mismatch(const ergo_device *device)
{
    return device->mismatch.status ? &device->mismatch : NULL;
}

const char *ergo_device_hardware(const ergo_device *device)
{
    return device->ops->describe(device->backend);
}

bool ergo_device_fall_back(ergo_device *device)
{
    return device->ops->fall_back(device->backend);
}
