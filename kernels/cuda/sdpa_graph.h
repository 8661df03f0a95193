/* cuDNN's fused attention over packed sequences, as a compiled plan. Building one needs no GPU. */
#ifndef ERGO_KERNELS_CUDA_SDPA_GRAPH_H
#define ERGO_KERNELS_CUDA_SDPA_GRAPH_H

#include <cudnn.h>

#include "kernels/cuda/args.h"

/* A plan is for a fixed number of sequences and takes long to build, so there are few sizes. */
enum { ERGO_SDPA_SIZES = 5 };

static inline size_t ergo_sdpa_sequences(size_t size)
{
    return (size_t)8 << 2 * size;
}

typedef struct {
    ergo_dtype type;
    size_t sequences, heads, head_width;
    size_t longest; /* The most queries, and the most keys, in a sequence. */
} ergo_sdpa_shape;

/* What to build for: the GPU of `handle`, or else the one that `properties` describes. */
typedef struct {
    cudnnHandle_t handle;
    cudnnBackendDescriptor_t properties;
    bool search_only; /* Stop when the heuristics have an engine, and make no plan. */
} ergo_sdpa_target;

/* All zeros is empty. It must not move once it is bound. */
typedef struct {
    cudnnBackendDescriptor_t plan, arguments;
    size_t workspace_bytes;
    float scale;
    cudnnStatus_t status; /* Of the first call that failed. */
    size_t n_owned;
    cudnnBackendDescriptor_t owned[64];
} ergo_sdpa_graph;

/* Returns    CUDNN_STATUS_NOT_SUPPORTED if no engine takes the shape.
 * Ownership  Release `graph` with ergo_sdpa_graph_free(), after a failure too. */
cudnnStatus_t ergo_sdpa_graph_build(const ergo_sdpa_shape *shape, const ergo_sdpa_target *target,
                                    ergo_sdpa_graph *graph);

/* Make `arguments`, for cudnnBackendExecute(). `workspace` has `workspace_bytes`. */
cudnnStatus_t ergo_sdpa_graph_bind(ergo_sdpa_graph *graph, const ergo_cuda_packed *packed,
                                   void *workspace);

void ergo_sdpa_graph_free(ergo_sdpa_graph *graph);

#endif
