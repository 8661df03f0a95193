/* Y = X·Wᵀ in 8-bit integers, with AVX2, AVX-512 or AVX-512 VNNI. All three give the same result.
 *
 * Without VNNI a processor multiplies bytes only into 16-bit sums. Widening each sum at once costs
 * all the gain, and letting it overflow is silently wrong. So X and W are scaled in blocks of 128
 * by their Euclidean lengths, and not by their largest values: by Cauchy-Schwarz, no sum over a
 * block can then leave 16 bits, and it is widened only at the block's end.
 *
 * The price is a rounding error near 2% of a typical result, which training bears well. */
#ifndef ERGO_KERNELS_CPU_INT8_H
#define ERGO_KERNELS_CPU_INT8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ERGO_INT8_BLOCK = 128, ERGO_INT8_COLUMNS = 16, ERGO_INT8_ROWS = 6 };

/* Two sums share a block: one takes values 0 and 1 of every four, the other 2 and 3. These bound
 * the lengths of such a half before rounding, which adds 4 at most: 190 · 172 < 2¹⁵. */
#define ERGO_INT8_INPUT_LENGTH 186.0f
#define ERGO_INT8_WEIGHT_LENGTH 168.0f

/* One block of sixteen rows of W. */
typedef struct {
    /* The multiplier wants X unsigned, so 128 is added to it. This takes that back, modulo 2¹⁶. */
    uint16_t start[ERGO_INT8_COLUMNS][2];
    int32_t whole_start[ERGO_INT8_COLUMNS]; /* The same for VNNI, which has one 32-bit sum. */
    float scale[ERGO_INT8_COLUMNS];
    int8_t values[ERGO_INT8_BLOCK / 4][ERGO_INT8_COLUMNS][4];
} ergo_int8_weights;

/* Bytes of a packed W; 0 if this processor lacks AVX2, or the shape is not whole blocks. */
size_t ergo_int8_packed_size(size_t outputs, size_t inputs);

/* `w` is [outputs, inputs]. */
void ergo_int8_pack(ergo_int8_weights *packed, const float *w, size_t outputs, size_t inputs);

/* A linear map, with each input x read as (x - centre) · factor. Errors grow with a block's length,
 * so a few large channels would drown the rest: the caller evens them out with these, and makes up
 * for it in W and the bias. */
typedef struct {
    const ergo_int8_weights *packed;
    const float *centre, *factor; /* [inputs] */
    const float *bias;            /* [outputs] */
    size_t outputs, inputs;
} ergo_int8_map;

/* y [rows, outputs] from x [rows, inputs], on the calling thread. Returns false if memory ran out.
 * It exists on x86-64 only. */
bool ergo_int8_linear(float *y, const float *x, size_t rows, const ergo_int8_map *map);

#endif
