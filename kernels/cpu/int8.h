/* Y = X·Wᵀ in 8-bit integers, with AVX2, AVX-512 or AVX-512 VNNI. All three give the same result.
 *
 * Without VNNI a processor multiplies bytes only into 16-bit sums. Widening each sum at once costs
 * all the gain, and letting it overflow is silently wrong. So X and W are scaled in blocks of 128
 * by their Euclidean lengths, and not by their largest values: by Cauchy-Schwarz, no sum over a
 * block can then leave 16 bits, and it is widened only at the block's end.
 *
 * Errors grow with a block's length, so a few large channels would drown the rest. Each channel is
 * therefore centred, and its size is shared evenly between X and W (as in SmoothQuant, Xiao et al.
 * 2023). What is left is a rounding error near 2% of a typical result. */
#ifndef ERGO_KERNELS_CPU_INT8_H
#define ERGO_KERNELS_CPU_INT8_H

#include <stdbool.h>
#include <stddef.h>

enum { ERGO_INT8_BLOCK = 128, ERGO_INT8_COLUMNS = 16 };

typedef struct ergo_int8_map ergo_int8_map;

typedef struct {
    const float *weight, *bias;    /* [outputs, inputs] and [outputs] */
    const float *mean, *deviation; /* [inputs] Of typical inputs. Others only lose accuracy. */
    size_t outputs, inputs;
} ergo_int8_source;

/* A map's bytes; 0 if this processor lacks AVX2, or the shape is not whole blocks. */
size_t ergo_int8_size(size_t outputs, size_t inputs);

/* Make a map in memory of that size, where it must then stay. */
void ergo_int8_make(ergo_int8_map *map, const ergo_int8_source *from);

/* y [rows, outputs] from x [rows, inputs], on the calling thread. Returns false if memory ran out.
 * It exists on x86-64 only. */
bool ergo_int8_linear(float *y, const float *x, size_t rows, const ergo_int8_map *map);

#endif
