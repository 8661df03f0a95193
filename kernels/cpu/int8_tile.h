/* What the instruction sets of int8.h share. */
#ifndef ERGO_KERNELS_CPU_INT8_TILE_H
#define ERGO_KERNELS_CPU_INT8_TILE_H

#include "kernels/cpu/int8.h"

enum { ERGO_INT8_WIDE_PANELS = 4, ERGO_INT8_WIDE = ERGO_INT8_WIDE_PANELS * ERGO_INT8_COLUMNS };

/* One block of six rows of X. */
typedef struct {
    uint8_t values[ERGO_INT8_ROWS][ERGO_INT8_BLOCK];
    float scale[ERGO_INT8_ROWS];
} ergo_int8_inputs;

/* Up to six rows of ERGO_INT8_WIDE columns of y, with AVX-512 F and BW, and VNNI if there. */
void ergo_int8_wide_tile(float *y, size_t stride, size_t rows, const ergo_int8_inputs *x,
                         const ergo_int8_weights *w, size_t blocks, const float *bias);

#endif
