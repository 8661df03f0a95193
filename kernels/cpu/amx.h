/* The inner loops of products in bf16, on Intel's matrix unit. Sums are in f32.
 *
 * As in int16, a float of a strip or a panel is only a place for two values, and a depth counts
 * such pairs. Of each 32 values along the depth, the i-th is paired with the (i + 16)-th.
 *
 *     strip   [depth / 16][16 rows][16]    so that each register is one run of memory
 *     panel   [depth / 16][2][16][16 columns] */
#ifndef ERGO_KERNELS_CPU_AMX_H
#define ERGO_KERNELS_CPU_AMX_H

#include "kernels/cpu/simd.h"

enum {
    ERGO_AMX_SIDE = 16,                /* Of a register, in floats. A strip has so many rows. */
    ERGO_AMX_TILE = 2 * ERGO_AMX_SIDE, /* Of a tile: its rows, its columns and a step's values. */
};

/* The depth that holds so many values, padded with zeros. */
static inline size_t ergo_amx_depth(size_t values)
{
    return (values + ERGO_AMX_TILE - 1) / ERGO_AMX_TILE * ERGO_AMX_SIDE;
}

typedef struct {
    /* A thread multiplies only between these two. */
    void (*begin)(void);
    void (*end)(void);
    /* A tile may have any number of rows here, in strips that follow each other. */
    void (*multiply)(const ergo_tile *tile);
    /* The same with a bias and GELU, into one step of strips that are `out_stride` deep. */
    void (*multiply_into_strips)(const ergo_tile *tile);
    /* Make as many strips as hold `rows` rows of `length` values. */
    void (*pack_strips)(float *strips, const float *in, size_t stride, size_t rows, size_t length);
    /* Make a panel whose columns are the `count` vectors in `sources`. */
    void (*pack_columns)(float *panel, const float *const *sources, size_t count, size_t length);
    /* Make one step of a panel, whose rows are the `count` vectors in `sources`. */
    void (*pack_rows)(float *panel, const float *const *sources, size_t count, size_t length);
} ergo_amx;

extern const ergo_amx ergo_amx_bf16; /* On x86-64 only. */

#endif
