/* AVX-512 with VNNI, which multiplies pairs of int16 and adds them to a sum in one instruction. */
#if defined(__x86_64__)
#include <immintrin.h>

#define SIMD_NAME ergo_simd_avx512vnni
/* In assembly, so that the compiler can use VNNI nowhere else. */
#define ADD_DOT(sum, a, b) __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))
#endif

#include "kernels/cpu/simd_avx512.c" /* NOLINT(bugprone-suspicious-include): all else is alike. */
