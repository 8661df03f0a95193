#include "kernels/cpu/int8.h"

#include <math.h>

/* The multiplier adds two products before we can, and saturates. X is at most 255, so two
 * neighbours in W may add up to 128, of which rounding takes one. */
static const float MAX_PAIR = 127.0f;

size_t ergo_int8_packed_size(size_t outputs, size_t inputs)
{
#ifdef __x86_64__
    const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    const bool usable = false;
#endif
    if (!usable || outputs % ERGO_INT8_COLUMNS || inputs % ERGO_INT8_BLOCK)
        return 0;
    return outputs / ERGO_INT8_COLUMNS * (inputs / ERGO_INT8_BLOCK) * sizeof(ergo_int8_weights);
}

static void pack_block(ergo_int8_weights *to, size_t column, const float *w)
{
    float squares[2] = {0}, step = 1e-30f;
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k += 2) {
        squares[k / 2 % 2] += w[k] * w[k] + w[k + 1] * w[k + 1];
        const float least = (fabsf(w[k]) + fabsf(w[k + 1])) / MAX_PAIR;
        step = least > step ? least : step;
    }
    step = fmaxf(step, sqrtf(fmaxf(squares[0], squares[1])) / ERGO_INT8_WEIGHT_LENGTH);
    long sums[2] = {0};
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k++) {
        const long value = lrintf(w[k] / step);
        to->values[k / 4][column][k % 4] = (int8_t)value;
        sums[k / 2 % 2] += value;
    }
    to->scale[column] = step;
    to->whole_start[column] = (int32_t)(-128 * (sums[0] + sums[1]));
    for (size_t half = 0; half < 2; half++)
        to->start[column][half] = (uint16_t)(-128 * sums[half]);
}

void ergo_int8_pack(ergo_int8_weights *packed, const float *w, size_t outputs, size_t inputs)
{
    const size_t blocks = inputs / ERGO_INT8_BLOCK;
    for (size_t n = 0; n < outputs; n++)
        for (size_t b = 0; b < blocks; b++)
            pack_block(&packed[n / ERGO_INT8_COLUMNS * blocks + b], n % ERGO_INT8_COLUMNS,
                       w + n * inputs + b * ERGO_INT8_BLOCK);
}
