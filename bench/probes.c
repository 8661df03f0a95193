/* What bench/products.py cannot time from Python. It is built for the processor at hand. */
#include <stdlib.h>

#include "core/base/clock.h"
#include "core/nn/backend.h"

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif
typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

/* Multiply and add in registers alone, for about `seconds`. Returns operations a second. */
double probe_peak(double seconds);

/* One linear map with room for `rows` rows, which lives until the process ends. */
typedef struct {
    const ergo_device *device;
    const ergo_linear *map;
    ergo_tensor out, in;
} probe_product;
probe_product *probe_product_create(const ergo_device *device, const float *weight, size_t outputs,
                                    size_t inputs, const float *in, size_t rows);
void probe_product_run(const probe_product *p, size_t rows);

/* From now on, add the time of each of the device's linear maps to probe_linear_seconds. */
void probe_watch(ergo_device *device);
extern double probe_linear_seconds;

double probe_peak(double seconds)
{
    enum { CHAINS = 12, STEPS = 20000 }; /* More chains than latency × ports. */
    static volatile float opaque = 0.5f;
    const vector half = opaque + (vector){0};
    vector sums[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = half * (float)i;
    const double start = ergo_now();
    double operations = 0;
    while (ergo_now() < start + seconds) {
        for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 12
            for (int i = 0; i < CHAINS; i++)
                sums[i] = sums[i] * half + half;
        operations += 2.0 * CHAINS * STEPS * VECTOR_BYTES / sizeof(float);
    }
    const double rate = operations / (ergo_now() - start);
    for (int i = 1; i < CHAINS; i++)
        sums[0] += sums[i];
    return sums[0][0] > 0 ? rate : 0;
}

probe_product *probe_product_create(const ergo_device *device, const float *weight, size_t outputs,
                                    size_t inputs, const float *in, size_t rows)
{
    probe_product *p = malloc(sizeof *p);
    if (!p)
        abort();
    *p = (probe_product){device, ERGO_DO(device, linear_create, weight, weight, outputs, inputs),
                         ergo_shape(ERGO_DO(device, buffer_create, rows * outputs), rows, outputs),
                         ergo_shape(ERGO_DO(device, buffer_create, rows * inputs), rows, inputs)};
    if (!p->map || !p->out.buffer || !p->in.buffer)
        abort();
    ERGO_DO(device, upload, p->in, in);
    return p;
}

void probe_product_run(const probe_product *p, size_t rows)
{
    ERGO_DO(p->device, linear, ergo_tensor_rows(p->out, 0, rows), ergo_tensor_rows(p->in, 0, rows),
            p->map, ERGO_NO_TENSOR, ERGO_IDENTITY);
}

double probe_linear_seconds;
static const ergo_ops *watched;

static void timed_linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in,
                         const ergo_linear *map, ergo_tensor residual, ergo_activation activation)
{
    const double start = ergo_now();
    watched->linear(backend, out, in, map, residual, activation);
    probe_linear_seconds += ergo_now() - start;
}

void probe_watch(ergo_device *device)
{
    static ergo_ops ops;
    watched = device->ops;
    ops = *watched;
    ops.linear = timed_linear;
    device->ops = &ops;
}
