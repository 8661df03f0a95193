/* The reference back end, which defines each operation: one thread, plain loops, wide sums. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/host.h"

typedef struct {
    double *weights; /* [keys] One query's attention. */
    size_t keys;
} reference;

static ergo_backend *ref_open(const ergo_backend_options *options, const char **why)
{
    (void)options;
    *why = "out of memory";
    reference *ref = calloc(1, sizeof *ref);
    return (ergo_backend *)ref;
}

static void ref_close(ergo_backend *backend)
{
    free(((reference *)backend)->weights);
    free(backend);
}

static bool ref_reserve(ergo_backend *backend, size_t keys, size_t head_width)
{
    (void)head_width;
    reference *ref = (reference *)backend;
    if (keys <= ref->keys)
        return true;
    double *weights = realloc(ref->weights, keys * sizeof *weights);
    if (weights)
        *ref = (reference){weights, keys};
    return weights != NULL;
}

/* The weight as it was given, then the bias. */
static ergo_linear *ref_linear_create(ergo_backend *backend, const float *weight, const float *bias,
                                      size_t outputs, size_t inputs)
{
    (void)backend;
    float *values = malloc(outputs * (inputs + 1) * sizeof *values);
    if (values) {
        memcpy(values, weight, outputs * inputs * sizeof *values);
        memcpy(values + outputs * inputs, bias, outputs * sizeof *values);
    }
    return (ergo_linear *)values;
}

static double at(ergo_tensor t, size_t row, size_t column)
{
    return (double)ergo_host_row(t, row)[column];
}

static double dot(const float *a, const float *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * (double)b[i];
    return sum;
}

static void ref_embed(ergo_backend *backend, ergo_tensor out, const ergo_lookup *lookups,
                      size_t count)
{
    (void)backend;
    for (size_t r = 0; r < out.rows; r++)
        for (size_t c = 0; c < out.columns; c++) {
            double sum = 0;
            for (size_t i = 0; i < count; i++) {
                float value;
                ergo_widen(&value, &lookups[i].table->values, lookups[i].ids[r] * out.columns + c,
                           1);
                sum += (double)value;
            }
            ergo_host_row(out, r)[c] = (float)sum;
        }
}

static void ref_linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in,
                       const ergo_linear *map, ergo_tensor residual, ergo_activation activation)
{
    (void)backend;
    const float *weight = (const float *)map, *bias = weight + out.columns * in.columns;
    for (size_t r = 0; r < out.rows; r++)
        for (size_t c = 0; c < out.columns; c++) {
            double y = dot(ergo_host_row(in, r), weight + c * in.columns, in.columns);
            y += (double)bias[c] + (residual.buffer ? at(residual, r, c) : 0);
            if (activation == ERGO_GELU)
                y *= (1 + erf(y / sqrt(2))) / 2;
            ergo_host_row(out, r)[c] = (float)y;
        }
}

static void ref_norm(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *norm)
{
    (void)backend;
    const size_t n = out.columns;
    for (size_t r = 0; r < out.rows; r++) {
        double mean = 0, variance = 0;
        for (size_t c = 0; c < n; c++)
            mean += at(in, r, c) / (double)n;
        for (size_t c = 0; c < n; c++)
            variance += pow(at(in, r, c) - mean, 2) / (double)n;
        for (size_t c = 0; c < n; c++) {
            const double y = (at(in, r, c) - mean) / sqrt(variance + (double)norm->epsilon);
            ergo_host_row(out, r)[c] =
                (float)(y * (double)norm->values[c] + (double)norm->values[n + c]);
        }
    }
}

static void attend_one(const ergo_attention *a, const ergo_segment *segment, size_t query,
                       size_t head, double *weights)
{
    const size_t width = a->q.columns / a->heads, column = head * width;
    const size_t keys = (size_t)segment->prefix.count + segment->keys.count;
    const size_t row = segment->queries.first + query, cell = segment->cells + query * keys;
    double most = -HUGE_VAL, total = 0;
    for (size_t i = 0; i < keys; i++) {
        const float *key = ergo_host_row(a->k, ergo_segment_key(segment, i)) + column;
        weights[i] = dot(ergo_host_row(a->q, row) + column, key, width) / sqrt((double)width) +
                     (a->bias ? (double)a->bias[cell + i] : 0);
        most = fmax(most, weights[i]);
    }
    for (size_t i = 0; i < keys; i++) {
        weights[i] = exp(weights[i] - most);
        total += weights[i];
    }
    for (size_t i = 0; a->maps && i < keys; i++)
        a->maps[cell + i] =
            (head ? a->maps[cell + i] : 0) + (float)(weights[i] / total / (double)a->heads);
    for (size_t c = column; c < column + width; c++) {
        double sum = 0;
        for (size_t i = 0; i < keys; i++)
            sum += weights[i] * at(a->v, ergo_segment_key(segment, i), c);
        ergo_host_row(a->out, row)[c] = (float)(sum / total);
    }
}

static void ref_attend(ergo_backend *backend, const ergo_attention *a)
{
    for (size_t s = 0; s < a->n_segments; s++)
        for (size_t query = 0; query < a->segments[s].queries.count; query++)
            for (size_t head = 0; head < a->heads; head++)
                attend_one(a, &a->segments[s], query, head, ((reference *)backend)->weights);
}

static void ref_copy(ergo_backend *backend, ergo_tensor out, const uint32_t *to, ergo_tensor in,
                     const uint32_t *from, size_t count)
{
    (void)backend;
    for (size_t i = 0; i < count; i++) {
        const size_t source = from ? from[i] : i, target = to ? to[i] : i;
        for (size_t c = 0; target != ERGO_ZERO_ROW && c < out.columns; c++)
            ergo_host_row(out, target)[c] =
                source == ERGO_ZERO_ROW ? 0 : ergo_host_row(in, source)[c];
    }
}

static void ref_pool(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_span *spans)
{
    (void)backend;
    for (size_t r = 0; r < out.rows; r++)
        for (size_t c = 0; c < out.columns; c++) {
            double mean = 0;
            for (size_t i = 0; i < spans[r].count; i++)
                mean += at(in, spans[r].first + i, c) / spans[r].count;
            ergo_host_row(out, r)[c] = (float)mean;
        }
}

static void ref_add(ergo_backend *backend, ergo_tensor out, ergo_tensor in)
{
    (void)backend;
    for (size_t r = 0; r < out.rows; r++)
        for (size_t c = 0; c < out.columns; c++)
            ergo_host_row(out, r)[c] += ergo_host_row(in, r)[c];
}

static void ref_blend(ergo_backend *backend, ergo_tensor out, ergo_tensor gate, ergo_tensor a,
                      ergo_tensor b)
{
    (void)backend;
    for (size_t r = 0; r < out.rows; r++) {
        const double share = 1 / (1 + exp(-at(gate, r, 0)));
        *ergo_host_row(gate, r) = (float)share;
        for (size_t c = 0; c < out.columns; c++)
            ergo_host_row(out, r)[c] += (float)(share * at(a, r, c) + (1 - share) * at(b, r, c));
    }
}

const ergo_ops ergo_ops_ref = {
    .name = "ref",
    .available = ergo_host_always,
    .open = ref_open,
    .close = ref_close,
    .reserve = ref_reserve,
    .linear_create = ref_linear_create,
    ERGO_HOST_MEMORY_OPS,
    .embed = ref_embed,
    .linear = ref_linear,
    .norm = ref_norm,
    .attend = ref_attend,
    .copy = ref_copy,
    .pool = ref_pool,
    .add = ref_add,
    .blend = ref_blend,
};
