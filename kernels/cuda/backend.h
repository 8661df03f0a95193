/* The CUDA back end: one stream on one GPU. Private to kernels/cuda.
 *
 * An operation does not launch anything. It records commands, which ergo_cuda_submit() then
 * launches, or replays as one CUDA graph if it has met the very same commands before. The first
 * fault is kept for finish(), and until then later commands are dropped. */
#ifndef ERGO_KERNELS_CUDA_BACKEND_H
#define ERGO_KERNELS_CUDA_BACKEND_H

#include <cublasLt.h>
#include <cuda_runtime_api.h>

#include "kernels/cuda/args.h"

/* The words of ERGO_CUDA_DEBUG; docs/gpu.md explains them. */
enum {
    ERGO_CUDA_SYNC = 1,
    ERGO_CUDA_TRACE = 2,
    ERGO_CUDA_PROFILE = 4,
    ERGO_CUDA_NO_GRAPHS = 8,
    ERGO_CUDA_NO_CUDNN = 16,
    ERGO_CUDA_NO_FLASH = 32,
    ERGO_CUDA_NO_CUBLAS = 64,
    ERGO_CUDA_NO_VECTORS = 128,
};

/* Up to so many rows, a pass is bound by its launches: it is worth a graph, and too short to sleep
 * through. Above, the host queues faster than the GPU works. */
enum { ERGO_CUDA_SHORT_ROWS = 4096 };

/* Each object starts with its one allocation on the device. */
struct ergo_buffer {
    void *values;
};

struct ergo_table {
    void *values;
};

struct ergo_norm {
    float *gain, *shift;
    float epsilon;
};

struct ergo_linear {
    void *weight;      /* [outputs, inputs] */
    void *narrow_bias; /* In the back end's type, for cuBLASLt. */
    float *bias;
};

/* out [rows, outputs] = in [rows, inputs] · weightᵀ + bias + residual; the last two may be NULL. */
typedef struct {
    ergo_cuda_matrix out, in, residual;
    const void *weight, *bias;
    size_t rows, outputs, inputs;
    cublasLtMatmulAlgo_t algorithm;
} ergo_cuda_product;

typedef struct ergo_cuda_sdpa_plan ergo_cuda_sdpa_plan;

/* It starts as zeros, and two that are the same byte for byte do the same. */
typedef struct {
    const char *name;
    size_t rows, columns, depth; /* For traces and profiles. `depth` may be 0. */
    enum { ERGO_CUDA_RUN_KERNEL, ERGO_CUDA_RUN_PRODUCT, ERGO_CUDA_RUN_SDPA } kind;
    unsigned shared_bytes;
    dim3 grid;
    const void *kernel;
    union {
        ergo_cuda_args args;
        ergo_cuda_product product;
        const ergo_cuda_sdpa_plan *plan;
    };
} ergo_cuda_command;

typedef struct {
    int ordinal, capability; /* 90 for SM 9.0. */
    ergo_dtype type;
    unsigned switches;
    char hardware[256], description[384];
    cudaStream_t stream;
    cudaEvent_t sleep;
    bool busy_for_long; /* Since the last wait. */
    size_t max_keys;

    ergo_fault fault;
    char why[384];

    struct ergo_cuda_queue *queue;
    struct ergo_cuda_memory *memory;
    struct ergo_cuda_matmul *matmul;
    struct ergo_cuda_sdpa *sdpa;
    struct ergo_cuda_profile *profile;
} ergo_cuda;

static inline size_t ergo_cuda_ceiling(size_t count, size_t step)
{
    return (count + step - 1) / step;
}

static inline size_t ergo_cuda_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline ergo_cuda_matrix ergo_cuda_matrix_of(const ergo_cuda *cuda, ergo_tensor t)
{
    if (!t.buffer)
        return (ergo_cuda_matrix){0};
    return (ergo_cuda_matrix){(char *)t.buffer->values + t.offset * ergo_dtype_size(cuda->type),
                              t.stride};
}

/* Faults (backend.c). Each of these returns false on a failure, which it records. */

bool ergo_cuda_fail(ergo_cuda *cuda, ergo_fault fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool ergo_cuda_check(ergo_cuda *cuda, cudaError_t error, const char *doing);
/* Make this GPU the calling thread's. False after any fault. */
bool ergo_cuda_enter(ergo_cuda *cuda);
/* Wait for what has been launched, after a fault too. False after any fault. */
bool ergo_cuda_wait(ergo_cuda *cuda);

/* One line on standard error. */
void ergo_cuda_log(const ergo_cuda *cuda, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* FNV-1a, a word at a time. `bytes` is a multiple of 8. */
uint64_t ergo_cuda_hash(const void *data, size_t bytes);

/* Commands (queue.c). */

bool ergo_cuda_queue_open(ergo_cuda *cuda);
void ergo_cuda_queue_close(ergo_cuda *cuda);
/* A new command, for the caller to fill before it records another. */
ergo_cuda_command *ergo_cuda_record(ergo_cuda *cuda, const char *name, size_t rows, size_t columns);
/* The same for a kernel. The arguments' `out`, `rows` and `columns` are set. */
ergo_cuda_args *ergo_cuda_record_kernel(ergo_cuda *cuda, ergo_cuda_kernel_id id, bool vectors,
                                        ergo_tensor out, dim3 grid, size_t shared_bytes);
void ergo_cuda_submit(ergo_backend *backend);

/* Timing each command (profile.c). Closing prints the totals. */

bool ergo_cuda_profile_open(ergo_cuda *cuda);
void ergo_cuda_profile_close(ergo_cuda *cuda);
void ergo_cuda_profile_begin(ergo_cuda *cuda);
void ergo_cuda_profile_end(ergo_cuda *cuda, const ergo_cuda_command *command);

/* Objects and transfers (memory.c). */

bool ergo_cuda_memory_open(ergo_cuda *cuda);
void ergo_cuda_memory_close(ergo_cuda *cuda);
/* Device memory, or NULL. Running out is not recorded as a fault. */
void *ergo_cuda_allocate(ergo_cuda *cuda, size_t bytes);
/* The device's twin of a mirrored pointer. NULL gives NULL. */
void *ergo_cuda_twin(ergo_cuda *cuda, const void *mirrored);
/* Launch all that is recorded, wait for it, and hand the downloads over. */
void ergo_cuda_drain(ergo_cuda *cuda);
/* Fill in a table's members that make, release and move data. */
void ergo_cuda_memory_ops(ergo_ops *ops);

/* Fill in those that compute (operations.c). */
void ergo_cuda_compute_ops(ergo_ops *ops);

/* cuBLASLt (matmul.c). */

bool ergo_cuda_matmul_open(ergo_cuda *cuda);
void ergo_cuda_matmul_close(ergo_cuda *cuda);
/* Record a product, choosing its algorithm. False, recording nothing, if cuBLASLt has none. */
bool ergo_cuda_matmul_record(ergo_cuda *cuda, const ergo_cuda_product *product);
void ergo_cuda_matmul_run(ergo_cuda *cuda, const ergo_cuda_product *product);

/* cuDNN (sdpa.c). */

/* Build the plans for a shape. Where cuDNN has none, that is logged. False without memory. */
bool ergo_cuda_sdpa_expect(ergo_cuda *cuda, const ergo_attention_shape *shape);
void ergo_cuda_sdpa_close(ergo_cuda *cuda);
/* A plan that these segments fit, or NULL. *packed is then where it reads and writes. */
const ergo_cuda_sdpa_plan *ergo_cuda_sdpa_find(const ergo_cuda *cuda, const ergo_attention *a,
                                               ergo_cuda_packed *packed, size_t *sequences);
void ergo_cuda_sdpa_run(ergo_cuda *cuda, const ergo_cuda_sdpa_plan *plan);
/* cuDNN's version if a plan may be used, else 0. */
size_t ergo_cuda_sdpa_version(const ergo_cuda *cuda);

#endif
