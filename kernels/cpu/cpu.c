#include "kernels/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

bool ergo_scratch_grow(ergo_scratch *scratch, size_t count)
{
    if (count <= scratch->count)
        return true;
    float *values = ergo_host_allocate(count * sizeof *values);
    if (!values)
        return false;
    free(scratch->values);
    *scratch = (ergo_scratch){values, count};
    return true;
}

ergo_backend *ergo_cpu_open(const ergo_simd *simd, const ergo_amx *amx,
                            const ergo_backend_options *options, const char **why)
{
    ergo_cpu *cpu = malloc(sizeof *cpu);
    ergo_team *team = ergo_team_create(options->threads);
    if (!cpu || !team) {
        *why = "the system would not start so many threads; lower --threads";
        ergo_team_free(team);
        free(cpu);
        return NULL;
    }
    *cpu = (ergo_cpu){.simd = simd, .team = team, .threads = options->threads};
    cpu->int8 = strcmp(options->precision, "int8") == 0;
    cpu->int16 = cpu->int8 || strcmp(options->precision, "int16") == 0;
    cpu->amx = strcmp(options->precision, "bf16") == 0 ? amx : NULL;
    return (ergo_backend *)cpu;
}

void ergo_cpu_close(ergo_backend *backend)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    ergo_team_free(cpu->team);
    free(cpu->strips.values);
    free(cpu->attention.values);
    free(cpu);
}

static ergo_backend *open_portable(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&ergo_simd_portable, NULL, options, why);
}

const ergo_ops ergo_ops_portable = {
    .name = "portable", .available = ergo_host_always, .open = open_portable, ERGO_CPU_OPS};

#if defined(__x86_64__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
}

static bool has_avx512vnni(void)
{
    return has_avx512() && __builtin_cpu_supports("avx512vnni");
}

/* Linux keeps the tile registers only for a process that has asked. One before 5.16 refuses. */
static bool has_amx(void)
{
    enum { BF16_AND_TILES = 1 << 22 | 1 << 24, REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    unsigned features = 0, unused;
    __get_cpuid_count(7, 0, &unused, &unused, &unused, &features);
    return has_avx512vnni() && (features & BF16_AND_TILES) == BF16_AND_TILES &&
           syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) == 0;
}

static ergo_backend *open_avx2(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&ergo_simd_avx2, NULL, options, why);
}

static ergo_backend *open_avx512(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&ergo_simd_avx512, NULL, options, why);
}

static ergo_backend *open_avx512vnni(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&ergo_simd_avx512vnni, NULL, options, why);
}

static ergo_backend *open_amx(const ergo_backend_options *options, const char **why)
{
    return ergo_cpu_open(&ergo_simd_avx512vnni, &ergo_amx_bf16, options, why);
}

#define X86_OPS                                                                     \
    ERGO_CPU_OPS, .drafts = ergo_cpu_drafts, .draft_create = ergo_cpu_draft_create, \
                  .draft = ergo_cpu_draft

const ergo_ops ergo_ops_avx2 = {.name = "avx2", .available = has_avx2, .open = open_avx2, X86_OPS};
const ergo_ops ergo_ops_avx512 = {
    .name = "avx512", .available = has_avx512, .open = open_avx512, X86_OPS};
const ergo_ops ergo_ops_avx512vnni = {
    .name = "avx512vnni", .available = has_avx512vnni, .open = open_avx512vnni, X86_OPS};
const ergo_ops ergo_ops_amx = {.name = "amx", .available = has_amx, .open = open_amx, X86_OPS};

/* VNNI does twice the work of an FMA in one instruction. Without it, an AMD core from Zen 3 on
 * gains too: it has two integer multipliers, and adds on other ports. No feature flag tells that,
 * and a timing at start-up would vary with the machine's other tenants. */
bool ergo_host_gains_from_int16(const ergo_ops *ops)
{
    enum { ZEN_3_FAMILY = 0x19 };
    if (ops == &ergo_ops_avx512vnni || ops == &ergo_ops_amx)
        return true;
    unsigned signature = 0, unused;
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    const unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    return (ops == &ergo_ops_avx2 || ops == &ergo_ops_avx512) && __builtin_cpu_is("amd") &&
           family >= ZEN_3_FAMILY;
}

#else

static bool never(void)
{
    return false;
}

const ergo_ops ergo_ops_avx2 = {.name = "avx2", .available = never};
const ergo_ops ergo_ops_avx512 = {.name = "avx512", .available = never};
const ergo_ops ergo_ops_avx512vnni = {.name = "avx512vnni", .available = never};
const ergo_ops ergo_ops_amx = {.name = "amx", .available = never};

bool ergo_host_gains_from_int16(const ergo_ops *ops)
{
    (void)ops;
    return false;
}

#endif
