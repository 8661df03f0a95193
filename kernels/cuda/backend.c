/* Opening a GPU, faults, and the library's one exported function. */
#include "kernels/cuda/backend.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPABILITY = 75, BF16_CAPABILITY = 80 };

bool ergo_cuda_fail(ergo_cuda *cuda, ergo_fault fault, const char *format, ...)
{
    /* The first fault is the cause, unless it was only a lack of memory. */
    if (cuda->fault == ERGO_FAULT_FATAL || cuda->fault == fault)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cuda->why, sizeof cuda->why, format, arguments);
    va_end(arguments);
    cuda->fault = fault;
    cudaGetLastError(); /* Or a library would take it for its own, in the next pass. */
    return false;
}

bool ergo_cuda_check(ergo_cuda *cuda, cudaError_t error, const char *doing)
{
    return error == cudaSuccess ||
           ergo_cuda_fail(cuda,
                          error == cudaErrorMemoryAllocation ? ERGO_FAULT_MEMORY : ERGO_FAULT_FATAL,
                          "%s: %s", doing, cudaGetErrorString(error));
}

bool ergo_cuda_enter(ergo_cuda *cuda)
{
    return ergo_cuda_check(cuda, cudaSetDevice(cuda->ordinal), "choosing the GPU") && !cuda->fault;
}

bool ergo_cuda_wait(ergo_cuda *cuda)
{
    ergo_cuda_enter(cuda);
    /* Waiting on a stream spins, which suits a short pass and wastes a core on a long one. */
    if (cuda->busy_for_long && cudaEventRecord(cuda->sleep, cuda->stream) == cudaSuccess)
        cudaEventSynchronize(cuda->sleep);
    cuda->busy_for_long = false;
    return ergo_cuda_check(cuda, cudaStreamSynchronize(cuda->stream), "waiting for the GPU") &&
           !cuda->fault;
}

void ergo_cuda_log(const ergo_cuda *cuda, const char *format, ...)
{
    char line[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "ergo: cuda:%d: %s\n", cuda->ordinal, line);
}

uint64_t ergo_cuda_hash(const void *data, size_t bytes)
{
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ word) * 0x100000001b3u;
        hash ^= hash >> 29; /* Sizes and addresses differ only in their high bits. */
    }
    return hash;
}

static bool read_switches(ergo_cuda *cuda)
{
    /* In the order of their bits. */
    static const char *const words[] = {"sync",     "trace",    "profile",   "no-graphs",
                                        "no-cudnn", "no-flash", "no-cublas", "no-vectors"};
    const size_t count = sizeof words / sizeof words[0];
    const char *text = getenv("ERGO_CUDA_DEBUG"); // NOLINT(concurrency-mt-unsafe): nobody sets it.
    for (size_t length; text && *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        size_t i = 0;
        while (i < count && (strlen(words[i]) != length || memcmp(words[i], text, length) != 0))
            i++;
        if (i == count)
            return ergo_cuda_fail(cuda, ERGO_FAULT_FATAL,
                                  "ERGO_CUDA_DEBUG has \"%.*s\"; use sync, trace, profile, "
                                  "no-graphs, no-cudnn, no-flash, no-cublas or no-vectors",
                                  (int)ergo_cuda_least(length, 40), text);
        cuda->switches |= 1u << i;
    }
    if (cuda->switches & (ERGO_CUDA_SYNC | ERGO_CUDA_PROFILE))
        cuda->switches |= ERGO_CUDA_NO_GRAPHS;
    return true;
}

static bool find_gpu(ergo_cuda *cuda, size_t ordinal)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaErrorInsufficientDriver)
        return ergo_cuda_fail(cuda, ERGO_FAULT_FATAL,
                              "there is no NVIDIA driver, or it is too old for CUDA %d",
                              CUDART_VERSION / 1000);
    if (!ergo_cuda_check(cuda, error, "looking for a GPU"))
        return false;
    if (ordinal >= (size_t)count)
        return ergo_cuda_fail(cuda, ERGO_FAULT_FATAL, "CUDA finds %d GPU%s, numbered from 0", count,
                              count == 1 ? "" : "s");
    cuda->ordinal = (int)ordinal;
    struct cudaDeviceProp properties;
    if (!ergo_cuda_check(cuda, cudaGetDeviceProperties(&properties, cuda->ordinal),
                         "asking about the GPU"))
        return false;
    cuda->capability = 10 * properties.major + properties.minor;
    snprintf(cuda->hardware, sizeof cuda->hardware, "%s", properties.name);
    if (cuda->capability < LEAST_CAPABILITY)
        return ergo_cuda_fail(cuda, ERGO_FAULT_FATAL, "%s is SM %d, and ergo needs SM %d or later",
                              cuda->hardware, cuda->capability, LEAST_CAPABILITY);
    return true;
}

static bool choose_type(ergo_cuda *cuda, const char *precision)
{
    static const char *const names[] = {
        [ERGO_F32] = "f32", [ERGO_F16] = "f16", [ERGO_BF16] = "bf16"};
    for (cuda->type = ERGO_F32; cuda->type <= ERGO_BF16; cuda->type++)
        if (strcmp(precision, names[cuda->type]) == 0 &&
            (cuda->type != ERGO_BF16 || cuda->capability >= BF16_CAPABILITY))
            return true;
    return ergo_cuda_fail(cuda, ERGO_FAULT_FATAL, "the CUDA back end has no %s on %s; use f16",
                          precision, cuda->hardware);
}

static void close_backend(ergo_backend *backend)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (cuda->stream)
        ergo_cuda_wait(cuda);
    ergo_cuda_profile_close(cuda);
    ergo_cuda_queue_close(cuda);
    ergo_cuda_sdpa_close(cuda);
    ergo_cuda_matmul_close(cuda);
    ergo_cuda_memory_close(cuda);
    if (cuda->sleep)
        cudaEventDestroy(cuda->sleep);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    free(cuda);
}

static bool start(ergo_cuda *cuda)
{
    const unsigned sleeps = cudaEventBlockingSync | cudaEventDisableTiming;
    return ergo_cuda_enter(cuda) &&
           ergo_cuda_check(cuda, cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking),
                           "making a stream") &&
           ergo_cuda_check(cuda, cudaEventCreateWithFlags(&cuda->sleep, sleeps),
                           "making an event") &&
           ergo_cuda_queue_open(cuda) && ergo_cuda_memory_open(cuda) &&
           ergo_cuda_matmul_open(cuda) && ergo_cuda_profile_open(cuda);
}

static ergo_backend *open_backend(const ergo_backend_options *options, const char **why)
{
    static _Thread_local char reason[sizeof((ergo_cuda *)0)->why];
    ergo_cuda *cuda = calloc(1, sizeof *cuda);
    *why = "out of memory";
    if (!cuda)
        return NULL;
    if (read_switches(cuda) && find_gpu(cuda, options->ordinal) &&
        choose_type(cuda, options->precision) && start(cuda))
        return (ergo_backend *)cuda;
    if (cuda->fault)
        *why = memcpy(reason, cuda->why, sizeof reason);
    close_backend((ergo_backend *)cuda);
    return NULL;
}

static bool available(void)
{
    int count;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

static bool reserve(ergo_backend *backend, size_t keys, size_t head_width)
{
    (void)head_width;
    ergo_cuda *cuda = (ergo_cuda *)backend;
    cuda->max_keys = keys > cuda->max_keys ? keys : cuda->max_keys;
    return true;
}

static bool expect(ergo_backend *backend, const ergo_attention_shape *shape)
{
    return ergo_cuda_sdpa_expect((ergo_cuda *)backend, shape);
}

static ergo_fault finish(ergo_backend *backend, const char **why)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    ergo_cuda_drain(cuda);
    /* CUDA itself remembers an error that has ruined the context, so the next pass fails too. */
    const ergo_fault fault = cuda->fault;
    cuda->fault = ERGO_FAULT_NONE;
    *why = cuda->why;
    return fault;
}

static bool fall_back(ergo_backend *backend)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    const bool used = ergo_cuda_sdpa_version(cuda) != 0;
    cuda->switches |= ERGO_CUDA_NO_CUDNN;
    return used;
}

static const char *describe(ergo_backend *backend)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    const size_t version = ergo_cuda_sdpa_version(cuda);
    char attention[64] = "ergo's kernels";
    if (version)
        snprintf(attention, sizeof attention, "cuDNN %zu.%zu", version / 10000,
                 version / 100 % 100);
    snprintf(cuda->description, sizeof cuda->description, "%s, attention by %s", cuda->hardware,
             attention);
    return cuda->description;
}

static ergo_ops table = {
    .name = "cuda",
    .available = available,
    .open = open_backend,
    .close = close_backend,
    .reserve = reserve,
    .finish = finish,
    .submit = ergo_cuda_submit,
    .expect = expect,
    .fall_back = fall_back,
    .describe = describe,
};

static void fill_table(void)
{
    ergo_cuda_memory_ops(&table);
    ergo_cuda_compute_ops(&table);
}

__attribute__((visibility("default"))) const ergo_ops *ergo_cuda_ops(unsigned version)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return version == ERGO_OPS_VERSION ? &table : NULL;
}
