#include "core/nn/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Ragged, more than one block deep, and just large enough to be multiplied in 16 bits. */
enum { ROWS = 13, OUTPUTS = 171, INPUTS = 777, HEADS = 3, PREFIX = 8 };
/* Whole blocks, and tiles of both widths. A draft's results come after the layer's. */
enum {
    DRAFT_OUTPUTS = 160,
    DRAFT_INPUTS = 768,
    DRAFT_AT = 3 * OUTPUTS,
    RESULTS = DRAFT_AT + DRAFT_OUTPUTS
};

typedef struct {
    float input[ROWS * INPUTS], weight[OUTPUTS * INPUTS], channels[2 * DRAFT_INPUTS];
    float wanted[ROWS * RESULTS], got[ROWS * RESULTS];
} numbers;

static void seed(float *values, size_t count, float scale)
{
    uint32_t state = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = scale * ((float)(state >> 8) * 0x1p-23f - 1);
    }
}

/* Every inner loop that an instruction set has, in one small layer. */
static void run_layer(const ergo_ops *ops, ergo_backend *backend, ergo_tensor in, ergo_tensor out,
                      const ergo_linear *map, const ergo_norm *norm)
{
    static const ergo_segment segments[] = {
        {.queries = {0, PREFIX}, .keys = {0, PREFIX}},
        {{PREFIX, ROWS - PREFIX}, {0, PREFIX}, {PREFIX, ROWS - PREFIX}, 0}};
    const ergo_tensor x = ergo_tensor_columns(out, 0, OUTPUTS);
    const ergo_attention attention = {.out = ergo_tensor_columns(out, DRAFT_AT - OUTPUTS, OUTPUTS),
                                      .q = x,
                                      .k = ergo_tensor_columns(out, OUTPUTS, OUTPUTS),
                                      .v = x,
                                      .heads = HEADS,
                                      .segments = segments,
                                      .n_segments = ERGO_COUNT(segments)};
    ops->linear(backend, x, in, map, ergo_tensor_columns(in, 1, OUTPUTS), ERGO_GELU);
    ops->norm(backend, attention.k, x, norm);
    ops->attend(backend, &attention);
}

static ergo_status run_trial(const ergo_ops *ops, const char *precision, const numbers *n,
                             float *results, ergo_error *err)
{
    const char *why;
    ergo_backend *backend = ops->open(&(ergo_backend_options){1, 0, precision}, &why);
    if (!backend)
        return ergo_fail_memory(err);
    const ergo_tensor in = {ops->buffer_create(backend, ERGO_COUNT(n->input)), 0, ROWS, INPUTS,
                            INPUTS};
    const ergo_tensor out = {ops->buffer_create(backend, ERGO_COUNT(n->got)), 0, ROWS, RESULTS,
                             RESULTS};
    ergo_linear *map = ops->linear_create(backend, n->weight, n->input, OUTPUTS, INPUTS);
    ergo_norm *norm = ops->norm_create(backend, n->input, n->weight, OUTPUTS, 1e-5f);
    const bool drafts = ops->drafts && ops->drafts(backend, DRAFT_OUTPUTS, DRAFT_INPUTS);
    ergo_linear *draft =
        drafts ? ops->draft_create(backend, n->weight, n->input, n->channels, DRAFT_OUTPUTS,
                                   DRAFT_INPUTS)
               : ops->linear_create(backend, n->weight, n->input, DRAFT_OUTPUTS, DRAFT_INPUTS);
    const bool made = in.buffer && out.buffer && map && draft && norm &&
                      ops->reserve(backend, ROWS, OUTPUTS / HEADS);
    if (made) {
        ops->upload(backend, in, n->input);
        run_layer(ops, backend, in, out, map, norm);
        (drafts ? ops->draft : ops->linear)(backend,
                                            ergo_tensor_columns(out, DRAFT_AT, DRAFT_OUTPUTS),
                                            ergo_tensor_columns(in, 0, DRAFT_INPUTS), draft,
                                            ergo_tensor_columns(in, 1, DRAFT_OUTPUTS), ERGO_GELU);
        ops->download(backend, results, out);
    }
    void *objects[] = {in.buffer, out.buffer, map, draft, norm};
    for (size_t i = 0; i < ERGO_COUNT(objects); i++)
        ops->release(backend, objects[i]);
    ops->close(backend);
    return made ? ERGO_OK : ergo_fail_memory(err);
}

static bool is(const char *precision, const char *name)
{
    return strcmp(precision, name) == 0;
}

static float tolerance(const char *precision, size_t column)
{
    if (is(precision, "int8"))
        return column < DRAFT_AT ? 5e-3f : 0.12f;
    return is(precision, "f32") ? 1e-4f : is(precision, "int16") ? 5e-3f : 5e-2f;
}

static ergo_status check(const ergo_ops *ops, const char *precision, numbers *n, ergo_error *err)
{
    ERGO_TRY(run_trial(ops, precision, n, n->got, err));
    for (size_t i = 0; i < ERGO_COUNT(n->got); i++)
        if (!(fabsf(n->got[i] - n->wanted[i]) <= tolerance(precision, i % RESULTS)))
            return ergo_fail(err, ERGO_DEVICE,
                             "the %s kernels fail their check in %s: they give %.5g where the "
                             "reference gives %.5g",
                             ops->name, precision, (double)n->got[i], (double)n->wanted[i]);
    return ERGO_OK;
}

/* Makes `ops` the choice if it passes. A mismatch is no error, and is kept if it is the first. */
static ergo_status try_kernels(const ergo_ops *ops, const char *precision, numbers *n,
                               ergo_kernel_choice *out, ergo_error *err)
{
    const ergo_status status = check(ops, precision, n, err);
    if (status == ERGO_OK) {
        out->ops = ops;
        out->precision = precision;
    } else if (status == ERGO_DEVICE && out->mismatch.status == ERGO_OK) {
        out->mismatch = *err;
    }
    return status == ERGO_DEVICE ? ERGO_OK : status;
}

static ergo_status choose(ergo_kernel_list list, const char *precision, numbers *n,
                          ergo_kernel_choice *out, ergo_error *err)
{
    const ergo_ops *reference = ergo_host_backends[ERGO_HOST_BACKENDS - 1];
    const char *first = precision ? precision : "f32";
    seed(n->input, ERGO_COUNT(n->input), 1);
    seed(n->weight, ERGO_COUNT(n->weight), 0.1f);
    seed(n->channels, ERGO_COUNT(n->channels), 0.05f);
    for (size_t i = DRAFT_INPUTS; i < ERGO_COUNT(n->channels); i++)
        n->channels[i] += 0.5f;
    ERGO_TRY(run_trial(reference, "f32", n, n->wanted, err));
    for (size_t i = 0; i < list.count && !out->ops; i++)
        if (ergo_host_has_precision(list.items[i], first) && list.items[i]->available())
            ERGO_TRY(try_kernels(list.items[i], first, n, out, err));
    if (!out->ops && out->mismatch.status)
        return ergo_fail(err, ERGO_DEVICE, "%s; use --kernels auto and --precision auto",
                         out->mismatch.message);
    if (!out->ops)
        return ergo_fail(err, ERGO_DEVICE, "the ref kernels have no int16; use --precision f32");
    if (!precision && list.gains_from_int16(out->ops))
        ERGO_TRY(try_kernels(out->ops, "int16", n, out, err));
    if (!precision && is(out->precision, "int16") && ergo_host_has_precision(out->ops, "int8"))
        return try_kernels(out->ops, "int8", n, out, err);
    return ERGO_OK;
}

ergo_status ergo_kernels_choose(ergo_kernel_list list, const char *precision,
                                ergo_kernel_choice *out, ergo_error *err)
{
    *out = (ergo_kernel_choice){0};
    numbers *n = malloc(sizeof *n);
    const ergo_status status = n ? choose(list, precision, n, out, err) : ergo_fail_memory(err);
    free(n);
    return status;
}
