/* The inner loops of the CPU back end, which exist once for each instruction set.
 *
 * Every matrix product is made of tiles of up to `rows` × `columns` results, kept in registers.
 * Both operands are packed so that a tile reads each as one stream, and are padded with zeros to a
 * depth that is a multiple of ERGO_STEP:
 *
 *     strip   [depth / ERGO_STEP][rows][ERGO_STEP]    of the left operand
 *     panel   [depth][columns]                        of the right operand */
#ifndef ERGO_KERNELS_CPU_SIMD_H
#define ERGO_KERNELS_CPU_SIMD_H

#include <stdbool.h>
#include <stddef.h>

enum { ERGO_STEP = 8 };

/* out = gelu?(strip·panel + bias + addend) */
typedef struct {
    const float *strip, *panel;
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
    /* Make a strip of `rows` rows, `depth` wide before padding. */
    void (*pack_strip)(float *strip, const float *in, size_t stride, size_t rows, size_t depth);
    /* Make a panel whose columns are the `count` vectors in `sources`, `depth` long. */
    void (*pack_panel)(float *panel, const float *const *sources, size_t count, size_t depth);
    /* row = softmax(scale·row + bias); `bias` may be NULL. The row has room up to a multiple of
     * `columns`, which is overwritten. */
    void (*softmax)(float *row, size_t count, float scale, const float *bias);
    void (*norm)(float *out, const float *in, size_t count, const float *gain, const float *shift,
                 float epsilon);
} ergo_simd;

/* The most columns that any instruction set's tile has. */
enum { ERGO_MAX_TILE_COLUMNS = 32 };

/* The first two exist on x86-64 only. */
extern const ergo_simd ergo_simd_avx512, ergo_simd_avx2, ergo_simd_portable;

#endif
