/* How the CPU back end stores a linear map: its panels, its bias, and in int16 its scales. */
#ifndef ERGO_KERNELS_CPU_MAPS_H
#define ERGO_KERNELS_CPU_MAPS_H

#include "kernels/cpu/cpu.h"

enum {
    ERGO_CACHE_LINE = 64,
    ERGO_ROUND_ROWS = 576, /* Of the input, packed at once. A multiple of every tile's height. */
    ERGO_BLOCK_PAIRS = ERGO_INT16_BLOCK / 2,
};

/* It follows from the map's shape, so the map need not hold it. */
typedef struct {
    bool int16, bf16;
    size_t width;        /* The outputs, padded to whole panels. */
    size_t depth;        /* Of a panel. */
    size_t block;        /* So much of the depth is multiplied at once. */
    size_t n_scales;     /* For each row or column: one a block in int16, and else none. */
    size_t bias, scales; /* Where they start, in floats: [width] and [n_scales, width]. */
} ergo_map_layout;

ergo_map_layout ergo_map_lay_out(const ergo_cpu *cpu, size_t outputs, size_t inputs);

/* Memory for free(), in huge pages if it fills one. */
void *ergo_map_allocate(size_t bytes);

/* How many of the rows that are left go into the next round: whole tiles, and up to `most`.
 * Rounds are of equal size, so that none reads all the weights for a few rows. */
static inline size_t ergo_next_round(size_t left, size_t most, size_t tile_rows)
{
    const size_t rounds = (left + most - 1) / most;
    return ergo_smaller(left, ergo_round_up(left / rounds, tile_rows));
}

/* ergo_cpu_linear() for a map in bf16. */
void ergo_cpu_linear_bf16(const ergo_cpu *cpu, ergo_tensor out, ergo_tensor in, const float *map,
                          ergo_tensor residual, ergo_activation activation);

#endif
