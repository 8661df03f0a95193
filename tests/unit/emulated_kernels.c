#include "tests/unit/emulated_kernels.h"

#include "kernels/cpu/cpu.h"

/* The AVX-512 source, with SIMDe's plain C standing in for the instructions. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#define SIMDE_FLOAT32_TYPE float /* Else its pasted literals trip clang-tidy. */
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/storeu.h>
#undef _mm512_madd_epi16                         /* SIMDe 0.7 gives this alias four arguments. */
#define _mm512_madd_epi16 simde_mm512_madd_epi16 /* NOLINT(bugprone-reserved-identifier) */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wpsabi" /* No emulated vector leaves this file. */
#endif
#define SIMD_NAME emulated_avx512
extern const ergo_simd emulated_avx512;
#include "kernels/cpu/simd_avx512.c" /* NOLINT(bugprone-suspicious-include): it is under test. */

#include "tests/unit/emulated_amx.h"
#define AMX_NAME emulated_amx
extern const ergo_amx emulated_amx;
#include "kernels/cpu/amx_avx512.c" /* NOLINT(bugprone-suspicious-include): it is under test. */

static ergo_backend *open_emulated(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&emulated_avx512, &emulated_amx, options, why);
}

const ergo_ops emulated_kernels = {.name = "emulated avx512 and amx",
                                   .available = ergo_host_always,
                                   .open = open_emulated,
                                   ERGO_CPU_OPS};
