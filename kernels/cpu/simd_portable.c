/* The compiler's own vectors of four, which become SSE2 or NEON: tiles of 6 × 8. */
#include <stdint.h>
#include <string.h>
#ifdef __aarch64__
#include <arm_neon.h>
#endif

#define SIMD_NAME ergo_simd_portable
#define LANES 4
#define TILE_ROWS 6

typedef float vec __attribute__((vector_size(16)));
typedef uint32_t bits __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));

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
#ifdef __aarch64__
    return vfmaq_f32(c, a, b); /* ISO C does not let the compiler fuse the two. */
#else
    return a * b + c;
#endif
}

static inline vec vec_max(vec a, vec b)
{
    const bits greater = (bits)(a > b);
    return (vec)((greater & (bits)a) | (~greater & (bits)b));
}

static inline ints vec_dot(vec a, vec b)
{
    const ints low_a = (ints)((bits)a << 16) >> 16, low_b = (ints)((bits)b << 16) >> 16;
    return (ints)((bits)(low_a * low_b) + (bits)(((ints)a >> 16) * ((ints)b >> 16)));
}

#include "kernels/cpu/simd_body.h"
