/* Arithmetic on the vector type that simd_body.h describes, and the last step of every tile. */
#ifndef ERGO_KERNELS_CPU_SIMD_MATH_H
#define ERGO_KERNELS_CPU_SIMD_MATH_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "kernels/cpu/simd.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef uint32_t vec_bits __attribute__((vector_size(sizeof(vec))));
typedef int32_t vec_ints __attribute__((vector_size(sizeof(vec))));

static const size_t lanes = LANES;
enum { TILE_COLUMNS = 2 * LANES };

INLINE float vec_total(vec v)
{
    float parts[LANES];
    vec_store(parts, v);
    UNROLLED
    for (size_t half = lanes / 2; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            parts[i] += parts[i + half];
    return parts[0];
}

INLINE float vec_largest(vec v)
{
    float parts[LANES], most = -INFINITY;
    vec_store(parts, v);
    for (size_t i = 0; i < lanes; i++)
        most = parts[i] > most ? parts[i] : most;
    return most;
}

/* eˣ for x ≤ 0, as 2ⁿ·eʳ with |r| ≤ ln 2 / 2 and Taylor's series for eʳ: off by 3e-7 of its value.
 * It stops at e⁻⁶⁰, so that no product with it is subnormal, which is slow. */
INLINE vec vec_exp(vec x)
{
    const vec rounder = vec_splat(0x1.8p23f + 127); /* Leaves n + 127 in the lowest bits. */
    x = vec_max(vec_splat(-60), x);
    const vec biased = vec_fma(x, vec_splat(1.44269504f), rounder), n = biased - rounder;
    const vec r = vec_fma(n, vec_splat(2.12194440e-4f), vec_fma(n, vec_splat(-0.693359375f), x));
    vec p = vec_fma(vec_splat(1.0f / 720), r, vec_splat(1.0f / 120));
    p = vec_fma(p, r, vec_splat(1.0f / 24));
    p = vec_fma(p, r, vec_splat(1.0f / 6));
    p = vec_fma(p, r, vec_splat(0.5f));
    p = vec_fma(p, r, vec_splat(1));
    return vec_fma(p, r, vec_splat(1)) * (vec)((vec_bits)biased << 23);
}

/* max(x, 0) − |x|·erfc(|x| / √2) / 2, with erfc by Abramowitz and Stegun's formula 7.1.26. */
INLINE vec vec_gelu(vec x)
{
    const vec zero = vec_splat(0), one = vec_splat(1), size = vec_max(zero - x, x);
    const vec t = one / vec_fma(size, vec_splat(0.3275911f * 0.70710678f), one);
    vec p = vec_fma(vec_splat(-1.061405429f / 2), t, vec_splat(1.453152027f / 2));
    p = vec_fma(p, t, vec_splat(-1.421413741f / 2));
    p = vec_fma(p, t, vec_splat(0.284496736f / 2));
    p = vec_fma(p, t, vec_splat(-0.254829592f / 2));
    return vec_fma(p * t * size, vec_exp(x * x * vec_splat(-0.5f)), vec_max(zero, x));
}

/* Finish one row of a tile, all TILE_COLUMNS of it. */
INLINE void finish_row(float *out, const float *sums, const float *bias, const float *addend,
                       bool gelu)
{
    UNROLLED
    for (size_t c = 0; c < TILE_COLUMNS; c += lanes) {
        vec y = vec_load(sums + c);
        if (bias)
            y = y + vec_load(bias + c);
        if (addend)
            y = y + vec_load(addend + c);
        vec_store(out + c, gelu ? vec_gelu(y) : y);
    }
}

/* The same for row `r` of a tile that has fewer columns. */
static void finish_narrow_row(const ergo_tile *t, size_t r, const float *sums)
{
    float row[TILE_COLUMNS] = {0};
    if (t->addend)
        memcpy(row, t->addend + r * t->addend_stride, t->columns * sizeof *row);
    finish_row(row, sums, t->bias, row, t->gelu);
    memcpy(t->out + r * t->out_stride, row, t->columns * sizeof *row);
}

#endif
