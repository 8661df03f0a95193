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
#include "kernels/cpu/vec_avx512.h"

#define TILE_ROWS 12
#include "kernels/cpu/simd_body.h"
#endif
