/* What the host's C and the kernels agree on. Every kernel takes one ergo_cuda_args by value. */
#ifndef ERGO_KERNELS_CUDA_ARGS_H
#define ERGO_KERNELS_CUDA_ARGS_H

#include "kernels/ops.h"

enum {
    ERGO_CUDA_WARP = 32,
    ERGO_CUDA_WARPS = 4, /* In a block, for every kernel. */
    ERGO_CUDA_THREADS = ERGO_CUDA_WARP * ERGO_CUDA_WARPS,
    ERGO_CUDA_VECTOR = 8, /* The elements that a thread moves at once, where rows are aligned. */
    ERGO_CUDA_TILE = 16 * ERGO_CUDA_WARPS, /* Queries, and keys, in a step of flash.cuh. */
    ERGO_CUDA_CUDNN_TILE = 128,            /* cuDNN loads whole tiles, of up to so many rows. */
};

typedef enum {
    ERGO_CUDA_IMPORT,
    ERGO_CUDA_EXPORT,
    ERGO_CUDA_EMBED,
    ERGO_CUDA_PRODUCT,
    ERGO_CUDA_BIAS,
    ERGO_CUDA_BIAS_GELU,
    ERGO_CUDA_NORM,
    ERGO_CUDA_COPY,
    ERGO_CUDA_POOL,
    ERGO_CUDA_ADD,
    ERGO_CUDA_BLEND,
    ERGO_CUDA_ATTEND,
    ERGO_CUDA_FLASH_32, /* These last four are for aligned 16-bit rows only. */
    ERGO_CUDA_FLASH_64,
    ERGO_CUDA_PACK,
    ERGO_CUDA_UNPACK,
    ERGO_CUDA_KERNELS,
} ergo_cuda_kernel_id;

typedef struct {
    void *data;
    size_t stride; /* In elements. */
} ergo_cuda_matrix;

/* Sequences as cuDNN takes them: dense rows, end to end. Offsets count elements. */
typedef struct {
    void *q, *k, *v, *out;
    int64_t *query_offsets, *key_offsets; /* [sequences + 1] */
    int32_t *query_counts, *key_counts;   /* [sequences] */
} ergo_cuda_packed;

/* All pointers are the device's. No member has padding, since commands are compared as bytes. */
typedef struct {
    ergo_cuda_matrix out, in;
    size_t rows, columns; /* Of `out`. */
    union {
        struct ergo_cuda_transfer_args {
            float *values; /* [count] The matrix's elements from `first` on, row by row. */
            size_t first, count;
        } transfer;
        struct ergo_cuda_embed_args {
            const void *tables[ERGO_MAX_LOOKUPS]; /* NULL for those not used. */
            const uint32_t *ids[ERGO_MAX_LOOKUPS];
        } embed;
        struct ergo_cuda_product_args {
            const void *weight;
            ergo_cuda_matrix residual;
            size_t inputs;
        } product;
        const float *bias;
        struct ergo_cuda_norm_args {
            const float *gain, *shift;
            double epsilon;
        } norm;
        struct ergo_cuda_copy_args {
            const uint32_t *to, *from;
        } copy;
        const ergo_span *spans;
        struct ergo_cuda_blend_args {
            ergo_cuda_matrix gate, other;
        } blend;
        struct ergo_cuda_attention_args {
            ergo_cuda_matrix k, v; /* `in` holds the queries. */
            const ergo_segment *segments;
            size_t n_segments, heads;
            const float *bias;
            float *maps;
            size_t room; /* The scores that fit in shared memory. */
            ergo_cuda_packed packed;
        } attention;
    } as;
} ergo_cuda_args;

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel, for cudaLaunchKernel(). With `vectors`, each row of each matrix must start at a
 * multiple of 16 bytes and hold a multiple of ERGO_CUDA_VECTOR elements. */
const void *ergo_cuda_kernel(ergo_cuda_kernel_id id, ergo_dtype type, bool vectors);

#ifdef __cplusplus
}
#endif

#endif
