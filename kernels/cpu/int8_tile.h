/* The parts of the product in int8.h. All but the first two exist on x86-64 only. */
#ifndef ERGO_KERNELS_CPU_INT8_TILE_H
#define ERGO_KERNELS_CPU_INT8_TILE_H

#include <stdint.h>

#include "kernels/cpu/int8.h"

enum {
    ERGO_INT8_ROWS = 6,
    ERGO_INT8_WIDE_PANELS = 4,
    ERGO_INT8_WIDE = ERGO_INT8_WIDE_PANELS * ERGO_INT8_COLUMNS,
};

/* Two sums share a block: one takes values 0 and 1 of every four, the other 2 and 3. These bound
 * the lengths of such a half before rounding, which adds 4 at most: 190 · 172 < 2¹⁵. */
#define ERGO_INT8_INPUT_LENGTH 186.0f
#define ERGO_INT8_WEIGHT_LENGTH 168.0f

/* One block of a panel, which is sixteen rows of W. */
typedef struct {
    /* The multiplier wants X unsigned, so 128 is added to it. This takes that back, modulo 2¹⁶. */
    uint16_t start[ERGO_INT8_COLUMNS][2];
    int32_t whole_start[ERGO_INT8_COLUMNS]; /* The same for VNNI, which has one 32-bit sum. */
    float scale[ERGO_INT8_COLUMNS];
    int8_t values[ERGO_INT8_BLOCK / 4][ERGO_INT8_COLUMNS][4];
} ergo_int8_weights;

/* One block of a strip, which is six rows of X. */
typedef struct {
    uint8_t values[ERGO_INT8_ROWS][ERGO_INT8_BLOCK];
    float scale[ERGO_INT8_ROWS];
} ergo_int8_inputs;

/* Each input x is read as (x - centre) · factor. The weights and the bias make up for it. */
struct ergo_int8_map {
    ergo_int8_weights *panels; /* [outputs / ERGO_INT8_COLUMNS][blocks] */
    float *centre, *factor, *bias;
    size_t outputs, blocks;
};

/* ergo_int8_make() is this, and then the panels, which threads may share. */
void ergo_int8_begin(ergo_int8_map *map, const ergo_int8_source *from);
void ergo_int8_pack(ergo_int8_map *map, const ergo_int8_source *from, size_t first, size_t end);

/* How many strips to make at a time, so that they stay in the second cache. */
static inline size_t ergo_int8_strips(const ergo_int8_map *map)
{
    return (192 << 10) / (map->blocks * sizeof(ergo_int8_inputs)) + 1;
}

/* Make a strip of up to six rows. */
void ergo_int8_quantise(ergo_int8_inputs *strip, const float *x, size_t stride, size_t rows,
                        const ergo_int8_map *map);

/* Up to six rows of y, from a strip and a panel. The wide one takes ERGO_INT8_WIDE_PANELS, and
 * needs AVX-512 F and BW. It uses VNNI if that is there. */
typedef void ergo_int8_tile(float *y, size_t stride, size_t rows, const ergo_int8_inputs *x,
                            const ergo_int8_weights *w, size_t blocks, const float *bias);
ergo_int8_tile ergo_int8_narrow_tile, ergo_int8_wide_tile;

#endif
