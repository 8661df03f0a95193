/* Arithmetic on the host, for preparing weights. The loops are written so that they vectorise. */
#include <string.h>

#include "kernels/ops.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored values are little-endian");

enum { EXPONENT_BITS = 0x7f800000 };

static uint32_t half_to_bits(uint32_t half)
{
    const uint32_t magnitude = half & 0x7fff;
    const float subnormal = (float)(int32_t)magnitude * 0x1p-24f;
    uint32_t bits = (magnitude << 13) + ((127 - 15) << 23);
    if (magnitude < 0x400)
        memcpy(&bits, &subnormal, sizeof bits);
    if (magnitude >= 0x7c00)
        bits |= EXPONENT_BITS;
    return bits | (half & 0x8000) << 16;
}

void ergo_widen(float *to, const ergo_stored *from, size_t first, size_t count)
{
    const ergo_dtype dtype = from->dtype;
    const char *bytes = (const char *)from->data + first * ergo_dtype_size(dtype);
    if (dtype == ERGO_F32) {
        memcpy(to, bytes, count * sizeof *to);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t half;
        memcpy(&half, bytes + i * sizeof half, sizeof half);
        const uint32_t bits = dtype == ERGO_F16 ? half_to_bits(half) : (uint32_t)half << 16;
        memcpy(&to[i], &bits, sizeof bits);
    }
}

bool ergo_all_finite(const float *values, size_t count)
{
    uint32_t bad = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bad |= (bits & EXPONENT_BITS) == EXPONENT_BITS;
    }
    return !bad;
}

void ergo_add_product(float *weight, const float *b, const float *a, float scale, size_t outputs,
                      size_t rank, size_t inputs)
{
    for (size_t o = 0; o < outputs; o++) {
        float *restrict row = weight + o * inputs;
        const float *factors = b + o * rank;
        size_t r = 0;
        for (; r + 4 <= rank; r += 4) { /* Four at a time, or storing the row takes the longest. */
            const float *from = a + r * inputs;
            const float f[] = {scale * factors[r], scale * factors[r + 1], scale * factors[r + 2],
                               scale * factors[r + 3]};
            for (size_t i = 0; i < inputs; i++)
                row[i] = row[i] + f[0] * from[i] + f[1] * from[inputs + i] +
                         f[2] * from[2 * inputs + i] + f[3] * from[3 * inputs + i];
        }
        for (; r < rank; r++) {
            const float factor = scale * factors[r];
            for (size_t i = 0; i < inputs; i++)
                row[i] += factor * a[r * inputs + i];
        }
    }
}
