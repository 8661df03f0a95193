/* The compiler's own vectors of four, which become SSE2 or NEON: tiles of 6 × 8. */
#include <stdint.h>
#include <string.h>

#define SIMD_NAME ergo_simd_portable
#define LANES 4
#define TILE_ROWS 6

typedef float vec __attribute__((vector_size(16)));
typedef uint32_t vec_bits __attribute__((vector_size(16)));

static inline vec vec_load(const float *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void vec_store(float *to, vec v)
{
    memcpy(to, &v, sizeof v);
}

static inline vec vec_splat(float x)
{
    return (vec){x, x, x, x};
}

static inline vec vec_fma(vec a, vec b, vec c)
{
    return a * b + c;
}

static inline vec vec_max(vec a, vec b)
{
    const vec_bits greater = (vec_bits)(a > b);
    return (vec)((greater & (vec_bits)a) | (~greater & (vec_bits)b));
}

static inline vec vec_shift_23(vec a)
{
    return (vec)((vec_bits)a << 23);
}

#include "kernels/cpu/simd_body.h"
