/* The vector type of simd_body.h in AVX-512. The including file supplies the intrinsics. */
#ifndef ERGO_KERNELS_CPU_VEC_AVX512_H
#define ERGO_KERNELS_CPU_VEC_AVX512_H

#define LANES 16

typedef __m512 vec;
#define vec_load(from) _mm512_loadu_ps(from)
#define vec_store(to, a) _mm512_storeu_ps(to, a)
#define vec_splat(x) _mm512_set1_ps(x)
#define vec_fma(a, b, c) _mm512_fmadd_ps(a, b, c)
#define vec_max(a, b) _mm512_max_ps(a, b)
#define vec_dot(a, b) _mm512_madd_epi16(_mm512_castps_si512(a), _mm512_castps_si512(b))

#endif
