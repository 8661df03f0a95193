/* The graph has one operation. Q, K, V and O are described as padded, [sequences, heads, longest,
 * head width], and each has a tensor of offsets that takes the place of its first stride. */
#include "kernels/cuda/sdpa_graph.h"

#include <math.h>

typedef cudnnBackendDescriptor_t descriptor;

/* The tensors' ids. */
enum { Q = 1, K, V, O, Q_OFFSETS, K_OFFSETS, V_OFFSETS, O_OFFSETS, Q_COUNTS, K_COUNTS, SCALE };
enum { TENSORS = SCALE, TRIED_ENGINES = 8 };

/* These three do nothing once a call has failed, so a graph is written as a plain list. */

static descriptor create(ergo_sdpa_graph *graph, cudnnBackendDescriptorType_t type)
{
    descriptor made = NULL;
    if (!graph->status && graph->n_owned == sizeof graph->owned / sizeof made)
        graph->status = CUDNN_STATUS_INTERNAL_ERROR;
    if (!graph->status)
        graph->status = cudnnBackendCreateDescriptor(type, &made);
    if (!graph->status)
        graph->owned[graph->n_owned++] = made;
    return made;
}

static void set(ergo_sdpa_graph *graph, descriptor on, cudnnBackendAttributeName_t name,
                cudnnBackendAttributeType_t type, int64_t count, const void *values)
{
    if (!graph->status)
        graph->status = cudnnBackendSetAttribute(on, name, type, count, values);
}

static descriptor finalize(ergo_sdpa_graph *graph, descriptor it)
{
    if (!graph->status)
        graph->status = cudnnBackendFinalize(it);
    return it;
}

static void attach(ergo_sdpa_graph *graph, descriptor on, cudnnBackendAttributeName_t name,
                   descriptor part)
{
    set(graph, on, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &part);
}

/* Not yet finalized. */
static descriptor tensor(ergo_sdpa_graph *graph, int64_t id, cudnnDataType_t type,
                         const int64_t sizes[4], const int64_t strides[4])
{
    const int64_t alignment = 16;
    descriptor it = create(graph, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    set(graph, it, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1, &id);
    set(graph, it, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1, &type);
    set(graph, it, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 4, sizes);
    set(graph, it, CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, 4, strides);
    set(graph, it, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, 1, &alignment);
    return it;
}

static descriptor list(ergo_sdpa_graph *graph, int64_t id, cudnnDataType_t type, size_t count)
{
    return tensor(graph, id, type, (int64_t[]){(int64_t)count, 1, 1, 1}, (int64_t[]){1, 1, 1, 1});
}

static descriptor ragged(ergo_sdpa_graph *graph, const ergo_sdpa_shape *shape, int64_t id)
{
    const int64_t heads = (int64_t)shape->heads, longest = (int64_t)shape->longest;
    const int64_t width = (int64_t)shape->head_width;
    descriptor offsets =
        finalize(graph, list(graph, id - Q + Q_OFFSETS, CUDNN_DATA_INT64, shape->sequences + 1));
    descriptor it =
        tensor(graph, id, shape->type == ERGO_F16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16,
               (int64_t[]){(int64_t)shape->sequences, heads, longest, width},
               (int64_t[]){longest * heads * width, width, heads * width, 1});
    attach(graph, it, CUDNN_ATTR_TENSOR_RAGGED_OFFSET_DESC, offsets);
    return finalize(graph, it);
}

static descriptor attention(ergo_sdpa_graph *graph, const ergo_sdpa_shape *shape)
{
    const bool by_value = true;
    descriptor scale = list(graph, SCALE, CUDNN_DATA_FLOAT, 1);
    set(graph, scale, CUDNN_ATTR_TENSOR_IS_BY_VALUE, CUDNN_TYPE_BOOLEAN, 1, &by_value);
    descriptor it = create(graph, CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR);
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_QDESC, ragged(graph, shape, Q));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_KDESC, ragged(graph, shape, K));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_VDESC, ragged(graph, shape, V));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_ODESC, ragged(graph, shape, O));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_SCALEDESC, finalize(graph, scale));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_QDESC,
           finalize(graph, list(graph, Q_COUNTS, CUDNN_DATA_INT32, shape->sequences)));
    attach(graph, it, CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_KVDESC,
           finalize(graph, list(graph, K_COUNTS, CUDNN_DATA_INT32, shape->sequences)));
    return finalize(graph, it);
}

/* Fill `engines`, best first. Returns how many there are. */
static size_t search(ergo_sdpa_graph *graph, const ergo_sdpa_target *target, descriptor operations,
                     cudnnBackendHeurMode_t mode, descriptor engines[TRIED_ENGINES])
{
    descriptor it = create(graph, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    attach(graph, it, CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, operations);
    set(graph, it, CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, 1, &mode);
    if (!target->handle)
        attach(graph, it, CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, target->properties);
    finalize(graph, it);
    for (size_t i = 0; i < TRIED_ENGINES; i++)
        engines[i] = create(graph, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    int64_t count = 0;
    if (!graph->status)
        graph->status =
            cudnnBackendGetAttribute(it, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                     CUDNN_TYPE_BACKEND_DESCRIPTOR, TRIED_ENGINES, &count, engines);
    return graph->status ? 0 : count < TRIED_ENGINES ? (size_t)count : TRIED_ENGINES;
}

/* This is what compiles a kernel, and an engine may still decline here. */
static bool make_plan(ergo_sdpa_graph *graph, const ergo_sdpa_target *target, descriptor engine)
{
    descriptor it = create(graph, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    attach(graph, it, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, engine);
    if (target->handle)
        set(graph, it, CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, 1, &target->handle);
    else
        attach(graph, it, CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP, target->properties);
    finalize(graph, it);
    int64_t bytes = 0, count;
    if (!graph->status)
        graph->status = cudnnBackendGetAttribute(it, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
                                                 CUDNN_TYPE_INT64, 1, &count, &bytes);
    graph->plan = graph->status ? NULL : it;
    graph->workspace_bytes = (size_t)bytes;
    return !graph->status;
}

cudnnStatus_t ergo_sdpa_graph_build(const ergo_sdpa_shape *shape, const ergo_sdpa_target *target,
                                    ergo_sdpa_graph *graph)
{
    static const cudnnBackendHeurMode_t modes[] = {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK};
    *graph = (ergo_sdpa_graph){.scale = 1 / sqrtf((float)shape->head_width)};
    descriptor operations = create(graph, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    attach(graph, operations, CUDNN_ATTR_OPERATIONGRAPH_OPS, attention(graph, shape));
    if (target->handle)
        set(graph, operations, CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, 1,
            &target->handle);
    finalize(graph, operations);
    if (graph->status)
        return graph->status;

    cudnnStatus_t refusal = CUDNN_STATUS_NOT_SUPPORTED;
    for (size_t m = 0; m < sizeof modes / sizeof modes[0]; m++) {
        descriptor engines[TRIED_ENGINES];
        const size_t count = search(graph, target, operations, modes[m], engines);
        for (size_t i = 0; i < count; i++) {
            if (target->search_only || make_plan(graph, target, engines[i]))
                return CUDNN_STATUS_SUCCESS;
            refusal = graph->status;
            graph->status = CUDNN_STATUS_SUCCESS;
        }
        graph->status = CUDNN_STATUS_SUCCESS;
    }
    return graph->status = refusal;
}

cudnnStatus_t ergo_sdpa_graph_bind(ergo_sdpa_graph *graph, const ergo_cuda_packed *packed,
                                   void *workspace)
{
    const int64_t ids[TENSORS] = {Q,         K,         V,        O,        Q_OFFSETS, K_OFFSETS,
                                  V_OFFSETS, O_OFFSETS, Q_COUNTS, K_COUNTS, SCALE};
    void *const places[TENSORS] = {packed->q,
                                   packed->k,
                                   packed->v,
                                   packed->out,
                                   packed->query_offsets,
                                   packed->key_offsets,
                                   packed->key_offsets,
                                   packed->query_offsets,
                                   packed->query_counts,
                                   packed->key_counts,
                                   &graph->scale /* By value, so on the host. */};
    descriptor it = create(graph, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    set(graph, it, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, TENSORS, ids);
    set(graph, it, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, TENSORS, places);
    set(graph, it, CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, 1, &workspace);
    graph->arguments = finalize(graph, it);
    return graph->status;
}

void ergo_sdpa_graph_free(ergo_sdpa_graph *graph)
{
    while (graph->n_owned)
        cudnnBackendDestroyDescriptor(graph->owned[--graph->n_owned]);
    graph->plan = graph->arguments = NULL;
}
