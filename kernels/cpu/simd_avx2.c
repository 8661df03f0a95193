/* AVX2 with FMA: tiles of 6 × 16 fill 12 of the 16 registers. */
#include "kernels/cpu/simd.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define SIMD_NAME ergo_simd_avx2
#define LANES 8
#define TILE_ROWS 6

typedef __m256 vec;
#define vec_load _mm256_loadu_ps
#define vec_store _mm256_storeu_ps
#define vec_splat _mm256_set1_ps
#define vec_fma _mm256_fmadd_ps
#define vec_max _mm256_max_ps
#define vec_dot(a, b) _mm256_madd_epi16(_mm256_castps_si256(a), _mm256_castps_si256(b))
#define KEEP_IN_REGISTER(a) __asm__("" : "+x"(a))

#include "kernels/cpu/simd_body.h"
#endif
