/* The threaded CPU back end. Its tables differ only in the inner loops that open() picks.
 *
 * No result depends on the number of threads, or on what else is in the batch. */
#ifndef ERGO_KERNELS_CPU_CPU_H
#define ERGO_KERNELS_CPU_CPU_H

#include "kernels/cpu/amx.h"
#include "kernels/cpu/simd.h"
#include "kernels/cpu/team.h"
#include "kernels/host.h"

/* Room that lives for one operation. It grows when weights are made, never in a pass. */
typedef struct {
    float *values;
    size_t count;
} ergo_scratch;

typedef struct {
    const ergo_simd *simd;
    ergo_team *team;
    size_t threads;
    bool int16;             /* Whether large linear maps are multiplied in it. */
    bool int8;              /* Whether it makes drafts. */
    const ergo_amx *amx;    /* In bf16 it takes those, and attention. Else NULL. */
    ergo_scratch strips;    /* The packed input of a linear map. */
    ergo_scratch attention; /* An equal part for each thread. */
} ergo_cpu;

static inline size_t ergo_round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline size_t ergo_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

bool ergo_scratch_grow(ergo_scratch *scratch, size_t count);

/* `amx` is NULL in a table that has no bf16. */
ergo_backend *ergo_cpu_open(const ergo_simd *simd, const ergo_amx *amx,
                            const ergo_backend_options *options, const char **why);
void ergo_cpu_close(ergo_backend *backend);

/* The operations of ops.h. */
bool ergo_cpu_reserve(ergo_backend *backend, size_t keys, size_t head_width);
ergo_linear *ergo_cpu_linear_create(ergo_backend *backend, const float *weight, const float *bias,
                                    size_t outputs, size_t inputs);
void ergo_cpu_embed(ergo_backend *backend, ergo_tensor out, const ergo_lookup *lookups,
                    size_t count);
void ergo_cpu_linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                     ergo_tensor residual, ergo_activation activation);
bool ergo_cpu_feed_forward(ergo_backend *backend, ergo_tensor x, const ergo_linear *first,
                           const ergo_linear *second, size_t inner);
void ergo_cpu_norm(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *norm);
void ergo_cpu_attend(ergo_backend *backend, const ergo_attention *attention);
void ergo_cpu_copy(ergo_backend *backend, ergo_tensor out, const uint32_t *to, ergo_tensor in,
                   const uint32_t *from, size_t count);
void ergo_cpu_pool(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_span *spans);
void ergo_cpu_add(ergo_backend *backend, ergo_tensor out, ergo_tensor in);
void ergo_cpu_blend(ergo_backend *backend, ergo_tensor out, ergo_tensor gate, ergo_tensor a,
                    ergo_tensor b);

/* On x86-64 only. */
bool ergo_cpu_drafts(ergo_backend *backend, size_t outputs, size_t inputs);
ergo_linear *ergo_cpu_draft_create(ergo_backend *backend, const float *weight, const float *bias,
                                   const float *channels, size_t outputs, size_t inputs);
void ergo_cpu_draft(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                    ergo_tensor residual, ergo_activation activation);

/* All of a table but its name, available() and open(). */
#define ERGO_CPU_OPS                                                                               \
    ERGO_HOST_MEMORY_OPS, .close = ergo_cpu_close, .reserve = ergo_cpu_reserve,                    \
                          .linear_create = ergo_cpu_linear_create, .embed = ergo_cpu_embed,        \
                          .linear = ergo_cpu_linear, .feed_forward = ergo_cpu_feed_forward,        \
                          .norm = ergo_cpu_norm, .attend = ergo_cpu_attend, .copy = ergo_cpu_copy, \
                          .pool = ergo_cpu_pool, .add = ergo_cpu_add, .blend = ergo_cpu_blend

#endif
