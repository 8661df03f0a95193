#include "kernels/cpu/int8_tile.h"

#ifdef __AVX512BW__
#include <immintrin.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { ROWS = ERGO_INT8_ROWS, PANELS = ERGO_INT8_WIDE_PANELS };

/* In assembly, or the compiler reorders the sums and spills them. */
INLINE __m512i multiply_add(__m512i sum, __m512i x, __m512i w, bool vnni)
{
    __m512i product;
    if (vnni)
        __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(w));
    else
        __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
                : "+v"(sum), "=v"(product)
                : "v"(x), "v"(w));
    return sum;
}

/* The panels of `w` are `blocks` apart. */
INLINE void add_block(__m512 totals[ROWS][PANELS], const ergo_int8_inputs *x,
                      const ergo_int8_weights *w, size_t blocks, bool vnni)
{
    __m512i sums[ROWS][PANELS];
#pragma GCC unroll 6
    for (size_t m = 0; m < ROWS; m++)
#pragma GCC unroll 4
        for (size_t j = 0; j < PANELS; j++)
            sums[m][j] = _mm512_loadu_si512(vnni ? (const void *)w[j * blocks].whole_start
                                                 : w[j * blocks].start);
#pragma GCC unroll 1
    for (size_t k = 0; k < ERGO_INT8_BLOCK / 4; k++) {
        __m512i weights[PANELS];
#pragma GCC unroll 4
        for (size_t j = 0; j < PANELS; j++)
            weights[j] = _mm512_loadu_si512(w[j * blocks].values[k]);
#pragma GCC unroll 6
        for (size_t m = 0; m < ROWS; m++) {
            int32_t four;
            memcpy(&four, &x->values[m][4 * k], sizeof four);
#pragma GCC unroll 4
            for (size_t j = 0; j < PANELS; j++)
                sums[m][j] = multiply_add(sums[m][j], _mm512_set1_epi32(four), weights[j], vnni);
        }
    }
#pragma GCC unroll 6
    for (size_t m = 0; m < ROWS; m++)
#pragma GCC unroll 4
        for (size_t j = 0; j < PANELS; j++) {
            const __m512i whole =
                vnni ? sums[m][j] : _mm512_madd_epi16(sums[m][j], _mm512_set1_epi16(1));
            const __m512 scale =
                _mm512_mul_ps(_mm512_set1_ps(x->scale[m]), _mm512_loadu_ps(w[j * blocks].scale));
            totals[m][j] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(whole), scale, totals[m][j]);
        }
}

/* Kept apart from their caller, whose variables would crowd the sums out of the registers. */
__attribute__((noinline)) static void add_block_plain(__m512 totals[ROWS][PANELS],
                                                      const ergo_int8_inputs *x,
                                                      const ergo_int8_weights *w, size_t blocks)
{
    add_block(totals, x, w, blocks, false);
}

__attribute__((noinline)) static void add_block_vnni(__m512 totals[ROWS][PANELS],
                                                     const ergo_int8_inputs *x,
                                                     const ergo_int8_weights *w, size_t blocks)
{
    add_block(totals, x, w, blocks, true);
}

void ergo_int8_wide_tile(float *y, size_t stride, size_t rows, const ergo_int8_inputs *x,
                         const ergo_int8_weights *w, size_t blocks, const float *bias)
{
    __m512 totals[ROWS][PANELS];
    for (size_t m = 0; m < ROWS; m++)
        for (size_t j = 0; j < PANELS; j++) {
            totals[m][j] = _mm512_loadu_ps(bias + j * ERGO_INT8_COLUMNS);
            if (m < rows)
                __builtin_prefetch(y + m * stride + j * ERGO_INT8_COLUMNS, 1);
        }
    const bool vnni = __builtin_cpu_supports("avx512vnni");
    for (size_t b = 0; b < blocks; b++)
        (vnni ? add_block_vnni : add_block_plain)(totals, &x[b], &w[b], blocks);
    for (size_t m = 0; m < rows; m++)
        for (size_t j = 0; j < PANELS; j++)
            _mm512_storeu_ps(y + m * stride + j * ERGO_INT8_COLUMNS, totals[m][j]);
}
#endif
