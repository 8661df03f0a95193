/* AVX-512F: tiles of 12 × 32 fill 24 of the 32 registers.
 *
 * A test that supplies the intrinsics itself defines SIMD_NAME and includes this file. */
#include "kernels/cpu/simd.h"

#if defined(__x86_64__) && !defined(SIMD_NAME)
#include <immintrin.h>
#define SIMD_NAME ergo_simd_avx512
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
#define vec_shift_23(a) _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(a), 23))

#include "kernels/cpu/simd_body.h"
#endif
