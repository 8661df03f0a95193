/* The encoder's attention by cuDNN: plans built at load, and the room that they work in.
 *
 * cuDNN has no shared prefix, so pack.cuh copies each segment's keys together. That also gives it
 * the one layout that all its engines take: dense, in order, and with nothing empty. A batch that
 * does not fit a plan goes to our own kernels. */
#include <stdlib.h>

#include "kernels/cuda/backend.h"
#include "kernels/cuda/sdpa_graph.h"

enum {
    LEAST_CAPABILITY = 80,
    /* Below SM 90, an older cuDNN offers an engine for packed sequences, which NVIDIA's own front
     * end refuses to use. */
    HOPPER = 90,
    LEAST_VERSION_BELOW_HOPPER = 91801,
    KEYS_A_ROW = 5,     /* With four options, a prefix is packed five times. */
    SHORT_SEGMENT = 16, /* There are plans for a full batch of segments of this many rows. */
    LENGTH_STEP = 128,
    PART_ALIGNMENT = 256,
};

struct ergo_cuda_sdpa_plan {
    ergo_sdpa_graph graph;
    void *workspace;
};

/* The plans for one shape of attention, from the smallest up. They share their room. */
typedef struct family {
    ergo_attention_shape shape;
    size_t query_rows, key_rows, n_plans;
    void *room;
    ergo_cuda_packed packed;
    ergo_cuda_sdpa_plan plans[ERGO_SDPA_SIZES];
    struct family *next;
} family;

struct ergo_cuda_sdpa {
    cudnnHandle_t handle;
    family *families;
};

static void log_refusal(const ergo_cuda *cuda, const ergo_attention_shape *shape,
                        cudnnStatus_t status)
{
    ergo_cuda_log(cuda, "cuDNN has no engine for %zu heads of %zu (%s); ergo's kernels stand in",
                  shape->heads, shape->head_width, cudnnGetErrorString(status));
    cudaGetLastError();
}

static cudnnStatus_t start_cudnn(ergo_cuda *cuda)
{
    cudnnHandle_t handle;
    cudnnStatus_t status = cudnnCreate(&handle);
    if (status)
        return status;
    status = cudnnSetStream(handle, cuda->stream);
    if (status)
        cudnnDestroy(handle);
    else
        cuda->sdpa->handle = handle;
    return status;
}

/* The next part of a room that starts at `base`, which is NULL while the room is measured. */
static void *take(char *base, size_t *used, size_t count, size_t size)
{
    const size_t at = *used;
    *used += ergo_cuda_ceiling(count * size, PART_ALIGNMENT) * PART_ALIGNMENT;
    return base ? base + at : NULL;
}

static size_t lay_out(family *it, size_t sequences)
{
    /* An engine loads whole tiles, so each matrix is followed by rows that it may read. */
    const size_t queries = it->query_rows + ERGO_CUDA_CUDNN_TILE;
    const size_t keys = it->key_rows + ERGO_CUDA_CUDNN_TILE;
    const size_t row_bytes = it->shape.heads * it->shape.head_width * sizeof(uint16_t);
    size_t used = 0;
    it->packed.q = take(it->room, &used, queries, row_bytes);
    it->packed.k = take(it->room, &used, keys, row_bytes);
    it->packed.v = take(it->room, &used, keys, row_bytes);
    it->packed.out = take(it->room, &used, queries, row_bytes);
    it->packed.query_offsets = take(it->room, &used, sequences + 1, sizeof(int64_t));
    it->packed.key_offsets = take(it->room, &used, sequences + 1, sizeof(int64_t));
    it->packed.query_counts = take(it->room, &used, sequences, sizeof(int32_t));
    it->packed.key_counts = take(it->room, &used, sequences, sizeof(int32_t));
    return used;
}

static bool make_room(ergo_cuda *cuda, family *it)
{
    const size_t sequences = ergo_sdpa_sequences(it->n_plans - 1);
    it->query_rows = it->shape.rows + sequences;
    it->key_rows = KEYS_A_ROW * it->shape.rows + sequences;
    const size_t bytes = lay_out(it, sequences);
    it->room = ergo_cuda_allocate(cuda, bytes);
    lay_out(it, sequences);
    return it->room &&
           ergo_cuda_check(cuda, cudaMemsetAsync(it->room, 0, bytes, cuda->stream), "clearing");
}

/* Build the plans in order, as far as cuDNN will. Returns why it stopped. */
static cudnnStatus_t build_plans(ergo_cuda *cuda, family *it)
{
    const ergo_sdpa_target target = {.handle = cuda->sdpa->handle};
    ergo_sdpa_shape shape = {cuda->type, 0, it->shape.heads, it->shape.head_width,
                             ergo_cuda_ceiling(it->shape.keys, LENGTH_STEP) * LENGTH_STEP};
    for (; it->n_plans < ERGO_SDPA_SIZES && shape.sequences * SHORT_SEGMENT < it->shape.rows;
         it->n_plans++) {
        shape.sequences = ergo_sdpa_sequences(it->n_plans);
        const cudnnStatus_t status =
            ergo_sdpa_graph_build(&shape, &target, &it->plans[it->n_plans].graph);
        if (status)
            return status;
    }
    return CUDNN_STATUS_SUCCESS;
}

static bool equip(ergo_cuda *cuda, family *it)
{
    cudnnStatus_t status = cuda->sdpa->handle ? CUDNN_STATUS_SUCCESS : start_cudnn(cuda);
    if (!status)
        status = build_plans(cuda, it);
    if (it->n_plans && !make_room(cuda, it)) {
        it->n_plans = 0;
        return false;
    }
    for (size_t i = 0; i < it->n_plans; i++) {
        ergo_cuda_sdpa_plan *plan = &it->plans[i];
        plan->workspace = ergo_cuda_allocate(cuda, plan->graph.workspace_bytes);
        if (!plan->workspace) {
            it->n_plans = 0;
            return false;
        }
        if (ergo_sdpa_graph_bind(&plan->graph, &it->packed, plan->workspace)) {
            status = plan->graph.status;
            it->n_plans = i;
        }
    }
    if (status)
        log_refusal(cuda, &it->shape, status);
    return true;
}

bool ergo_cuda_sdpa_expect(ergo_cuda *cuda, const ergo_attention_shape *shape)
{
    if (cuda->switches & ERGO_CUDA_NO_CUDNN || cuda->type == ERGO_F32 ||
        cuda->capability < LEAST_CAPABILITY || shape->head_width % ERGO_CUDA_VECTOR)
        return true;
    if (cuda->capability < HOPPER && cudnnGetVersion() < LEAST_VERSION_BELOW_HOPPER) {
        ergo_cuda_log(cuda, "SM %d needs cuDNN 9.18.1 or later; ergo's kernels stand in",
                      cuda->capability);
        cuda->switches |= ERGO_CUDA_NO_CUDNN;
        return true;
    }
    if (!cuda->sdpa)
        cuda->sdpa = calloc(1, sizeof *cuda->sdpa);
    if (!cuda->sdpa || !ergo_cuda_enter(cuda))
        return false;
    for (const family *it = cuda->sdpa->families; it; it = it->next)
        if (it->shape.heads == shape->heads && it->shape.head_width == shape->head_width &&
            it->shape.rows >= shape->rows && it->shape.keys >= shape->keys)
            return true;
    family *it = calloc(1, sizeof *it);
    if (!it)
        return false;
    it->shape = *shape;
    it->next = cuda->sdpa->families;
    cuda->sdpa->families = it;
    return equip(cuda, it);
}

void ergo_cuda_sdpa_close(ergo_cuda *cuda)
{
    if (!cuda->sdpa)
        return;
    for (family *it = cuda->sdpa->families, *next; it; it = next) {
        next = it->next;
        for (size_t i = 0; i < ERGO_SDPA_SIZES; i++) {
            ergo_sdpa_graph_free(&it->plans[i].graph);
            cudaFree(it->plans[i].workspace);
        }
        cudaFree(it->room);
        free(it);
    }
    if (cuda->sdpa->handle)
        cudnnDestroy(cuda->sdpa->handle);
    free(cuda->sdpa);
}

static const family *usable_families(const ergo_cuda *cuda)
{
    return cuda->sdpa && !(cuda->switches & ERGO_CUDA_NO_CUDNN) ? cuda->sdpa->families : NULL;
}

/* A sequence that is empty, or left over, takes one row. */
static bool fits(const family *it, const ergo_attention *a, size_t sequences)
{
    size_t queries = sequences, keys = sequences;
    for (const ergo_segment *s = a->segments; s < a->segments + a->n_segments; s++) {
        const size_t seen = (size_t)s->prefix.count + s->keys.count;
        if (!s->queries.count)
            continue;
        if (s->queries.count > it->shape.keys || seen > it->shape.keys)
            return false;
        queries += s->queries.count - 1;
        keys += seen - 1;
    }
    return queries <= it->query_rows && keys <= it->key_rows;
}

const ergo_cuda_sdpa_plan *ergo_cuda_sdpa_find(const ergo_cuda *cuda, const ergo_attention *a,
                                               ergo_cuda_packed *packed, size_t *sequences)
{
    size_t size = 0;
    while (size < ERGO_SDPA_SIZES && ergo_sdpa_sequences(size) < a->n_segments)
        size++;
    *sequences = ergo_sdpa_sequences(size);
    for (const family *it = usable_families(cuda); it; it = it->next)
        if (size < it->n_plans && it->shape.heads == a->heads &&
            it->shape.heads * it->shape.head_width == a->q.columns && fits(it, a, *sequences)) {
            *packed = it->packed;
            return &it->plans[size];
        }
    return NULL;
}

void ergo_cuda_sdpa_run(ergo_cuda *cuda, const ergo_cuda_sdpa_plan *plan)
{
    const cudnnStatus_t status =
        cudnnBackendExecute(cuda->sdpa->handle, plan->graph.plan, plan->graph.arguments);
    const bool lacks_memory = status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED ||
                              status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED;
    if (status)
        ergo_cuda_fail(cuda, lacks_memory ? ERGO_FAULT_MEMORY : ERGO_FAULT_FATAL, "cuDNN: %s",
                       cudnnGetErrorString(status));
}

size_t ergo_cuda_sdpa_version(const ergo_cuda *cuda)
{
    for (const family *it = usable_families(cuda); it; it = it->next)
        if (it->n_plans)
            return cudnnGetVersion();
    return 0;
}
