/* The inner loops of the CPU back end, which exist once for each instruction set.
 *
 * Every matrix product is made of tiles of up to `rows` × `columns` results, kept in registers.
 * Both operands are packed so that a tile reads each as one stream, and are padded with zeros to a
 * depth that is a multiple of ERGO_STEP:
 *
 *     strip   [depth / ERGO_STEP][rows][ERGO_STEP]    of the left operand
 *     panel   [depth][columns]                        of the right operand
 *
 * In int16, each float of a strip or a panel is only a place for two 16-bit integers, and a depth
 * counts such pairs. A processor multiplies twice as many of them at once, but into 32-bit sums
 * that overflow silently. So each block of a row is scaled by its Euclidean length, and not by its
 * largest value: by Cauchy-Schwarz no sum can then leave 32 bits, whatever outliers the row has. A
 * typical value keeps 11 bits, as in f16. */
#ifndef ERGO_KERNELS_CPU_SIMD_H
#define ERGO_KERNELS_CPU_SIMD_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ERGO_STEP = 8,
    ERGO_INT16_BLOCK = 768, /* The most values that share a scale. */
    ERGO_INT16_STEP = 32,   /* A block is padded with zeros to a multiple of so many. */
};

/* out = gelu?(strip·panel + bias + addend) */
typedef struct {
    const float *strip, *panel;
    const float *row_scales, *column_scales; /* In int16: what 1 stands for. A whole tile's. */
    size_t depth, rows, columns;
    float *out;
    size_t out_stride;
    const float *bias;   /* A whole panel wide, or NULL. */
    const float *addend; /* NULL for none. It may be `out`. */
    size_t addend_stride;
    bool gelu;
    /* Memory that a later tile needs: each step prefetches, then moves on `ahead_step` bytes. */
    const char *ahead;
    size_t ahead_step;
} ergo_tile;

typedef struct {
    size_t rows, columns; /* Of a whole tile. */
    void (*tile)(const ergo_tile *tile);
    void (*tile_int16)(const ergo_tile *tile);
    /* Round a block of `count` values to pairs. Returns its scale, which is finite only if they
     * are.
     */
    float (*quantise)(float *pairs, const float *in, size_t count);
    /* Make a strip of `rows` rows, `depth` wide before padding. */
    void (*pack_strip)(float *strip, const float *in, size_t stride, size_t rows, size_t depth);
    /* Make a panel whose columns are the `count` vectors in `sources`, `depth` long. */
    void (*pack_panel)(float *panel, const float *const *sources, size_t count, size_t depth);
    /* row = softmax(scale·row + bias); `bias` may be NULL. The row has room up to a multiple of
     * `columns`, which is overwritten. */
    void (*softmax)(float *row, size_t count, float scale, const float *bias);
    void (*norm)(float *out, const float *in, size_t count, const float *gain, const float *shift,
                 float epsilon);
    /* out = gelu?(sums + addend), for a multiple of 16 values. `addend` may be NULL, or `out`. */
    void (*finish)(float *out, const float *sums, const float *addend, size_t count, bool gelu);
} ergo_simd;

/* The largest tile of any instruction set. */
enum { ERGO_MAX_TILE_ROWS = 12, ERGO_MAX_TILE_COLUMNS = 32 };

/* All but the last exist on x86-64 only. */
extern const ergo_simd ergo_simd_avx512vnni, ergo_simd_avx512, ergo_simd_avx2, ergo_simd_portable;

#endif
