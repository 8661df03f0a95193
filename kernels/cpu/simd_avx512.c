/* AVX-512 F and BW: tiles of 12 × 32 fill 24 of the 32 registers.
 *
 * A variant, or a test that supplies the intrinsics itself, defines SIMD_NAME and includes this. */
#include "kernels/cpu/simd.h"

#if defined(__x86_64__) && !defined(SIMD_NAME)
#include <immintrin.h>
#define SIMD_NAME ergo_simd_avx512
#define KEEP_IN_REGISTER(a) __asm__("" : "+v"(a))
#endif

#if defined(SIMD_NAME)
#define LANES 16
#define TILE_ROWS 12

typedef __m512 vec;
#define vec_load(from) _mm512_loadu_ps(from)
#define vec_store(to, a) _mm512_storeu_ps(to, a)
#define vec_splat(x) _mm512_set1_ps(x)
#define vec_fma(a, b, c) _mm512_fmadd_ps(a, b, c)
#define vec_max(a, b) _mm512_max_ps(a, b)
#define vec_dot(a, b) _mm512_madd_epi16(_mm512_castps_si512(a), _mm512_castps_si512(b))

#include "kernels/cpu/simd_body.h"
#endif
