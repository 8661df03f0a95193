/* cuDNN's graph API, as far as fused attention over packed sequences goes.
 *
 * A descriptor is a bag of attributes, each of the documented type. It is set, then finalized, and
 * only then used, and what it points at must still live. Sequences must be dense, in order and not
 * empty, which is all that every engine and version takes.
 * As an engine may, it weighs the rest of a sequence's last tile by zero, which keeps a NaN.
 * Settings: no-engine, cudnn=VERSION, broken-cudnn (running a plan fails), wrong-cudnn=N (plans of
 * N sequences or more see only the first key), and short-cudnn=N (so do sequences of over N keys).
 */
#include <cudnn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cuda/emulator/emulator.h"

enum { MAX_VALUES = 16, WORKSPACE_BYTES = 1024, TILE = 128 };

struct cudnnContext {
    cudaStream_t stream;
    int device;
};

#define RULE(descriptor, name, type)                                                  \
    {                                                                                 \
        CUDNN_BACKEND_##descriptor##_DESCRIPTOR, CUDNN_ATTR_##name, CUDNN_TYPE_##type \
    }
#define SDPA(name) RULE(OPERATION_SDPA_FWD, OPERATION_SDPA_FWD_##name, BACKEND_DESCRIPTOR)

static const struct {
    cudnnBackendDescriptorType_t descriptor;
    cudnnBackendAttributeName_t name;
    cudnnBackendAttributeType_t type;
} rules[] = {
    RULE(TENSOR, TENSOR_UNIQUE_ID, INT64),
    RULE(TENSOR, TENSOR_DATA_TYPE, DATA_TYPE),
    RULE(TENSOR, TENSOR_DIMENSIONS, INT64),
    RULE(TENSOR, TENSOR_STRIDES, INT64),
    RULE(TENSOR, TENSOR_BYTE_ALIGNMENT, INT64),
    RULE(TENSOR, TENSOR_IS_BY_VALUE, BOOLEAN),
    RULE(TENSOR, TENSOR_RAGGED_OFFSET_DESC, BACKEND_DESCRIPTOR),
    SDPA(QDESC),
    SDPA(KDESC),
    SDPA(VDESC),
    SDPA(ODESC),
    SDPA(SCALEDESC),
    SDPA(SEQ_LEN_QDESC),
    SDPA(SEQ_LEN_KVDESC),
    RULE(OPERATIONGRAPH, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR),
    RULE(OPERATIONGRAPH, OPERATIONGRAPH_HANDLE, HANDLE),
    RULE(ENGINEHEUR, ENGINEHEUR_OPERATION_GRAPH, BACKEND_DESCRIPTOR),
    RULE(ENGINEHEUR, ENGINEHEUR_MODE, HEUR_MODE),
    RULE(EXECUTION_PLAN, EXECUTION_PLAN_ENGINE_CONFIG, BACKEND_DESCRIPTOR),
    RULE(EXECUTION_PLAN, EXECUTION_PLAN_HANDLE, HANDLE),
    RULE(VARIANT_PACK, VARIANT_PACK_UNIQUE_IDS, INT64),
    RULE(VARIANT_PACK, VARIANT_PACK_DATA_POINTERS, VOID_PTR),
    RULE(VARIANT_PACK, VARIANT_PACK_WORKSPACE, VOID_PTR),
};

typedef union {
    int64_t number;
    void *pointer;
} value;

typedef struct bag {
    cudnnBackendDescriptorType_t type;
    bool finalized;
    const struct bag *operation; /* Of an engine. */
    int64_t counts[sizeof rules / sizeof rules[0]];
    value values[sizeof rules / sizeof rules[0]][MAX_VALUES];
} bag;

static size_t slot(const bag *it, cudnnBackendAttributeName_t name)
{
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++)
        if (rules[i].descriptor == it->type && rules[i].name == name)
            return i;
    emulator_refuse("cuDNN descriptor %d has no attribute %d", (int)it->type, (int)name);
}

static const value *get(const bag *it, cudnnBackendAttributeName_t name, int64_t count)
{
    REQUIRE(it->finalized && it->counts[slot(it, name)] == count);
    return it->values[slot(it, name)];
}

#define NUMBER(it, name) (get(it, CUDNN_ATTR_##name, 1)->number)
#define PART(it, name) ((const bag *)get(it, CUDNN_ATTR_##name, 1)->pointer)

size_t cudnnGetVersion(void)
{
    return (size_t)emulator_setting("cudnn", CUDNN_VERSION);
}

const char *cudnnGetErrorString(cudnnStatus_t status)
{
    return status == CUDNN_STATUS_NOT_SUPPORTED ? "CUDNN_STATUS_NOT_SUPPORTED"
                                                : "CUDNN_STATUS_EXECUTION_FAILED";
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    REQUIRE((*handle = calloc(1, sizeof **handle)));
    (*handle)->device = emulator_device();
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t streamId)
{
    handle->stream = streamId;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    free(handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t descriptorType,
                                           cudnnBackendDescriptor_t *descriptor)
{
    bag *it = *descriptor = calloc(1, sizeof *it);
    REQUIRE(it);
    it->type = descriptorType;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor)
{
    free(descriptor);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t attributeName,
                                       cudnnBackendAttributeType_t attributeType,
                                       int64_t elementCount, const void *arrayOfElements)
{
    bag *it = descriptor;
    const size_t at = slot(it, attributeName);
    REQUIRE(!it->finalized && attributeType == rules[at].type && elementCount <= MAX_VALUES);
    const bool is_enum =
        attributeType == CUDNN_TYPE_DATA_TYPE || attributeType == CUDNN_TYPE_HEUR_MODE;
    const size_t size = attributeType == CUDNN_TYPE_BOOLEAN ? 1 : is_enum ? 4 : 8;
    it->counts[at] = elementCount;
    for (int64_t i = 0; i < elementCount; i++) {
        memcpy(&it->values[at][i], (const char *)arrayOfElements + (size_t)i * size, size);
        REQUIRE(attributeType != CUDNN_TYPE_BACKEND_DESCRIPTOR ||
                ((const bag *)it->values[at][i].pointer)->finalized);
    }
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor)
{
    bag *it = descriptor;
    REQUIRE(!it->finalized);
    it->finalized = true;
    return CUDNN_STATUS_SUCCESS;
}

static int64_t size_of(const bag *tensor, int axis)
{
    return get(tensor, CUDNN_ATTR_TENSOR_DIMENSIONS, 4)[axis].number;
}

static bool has_engine(const bag *operation)
{
    const bag *q = PART(operation, OPERATION_SDPA_FWD_QDESC);
    const int64_t type = NUMBER(q, TENSOR_DATA_TYPE);
    return (type == CUDNN_DATA_HALF || type == CUDNN_DATA_BFLOAT16) && size_of(q, 3) % 8 == 0 &&
           size_of(q, 3) <= 256 && emulator_setting("sm", 90) >= 80 &&
           !emulator_setting("no-engine", 0);
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t const descriptor,
                                       cudnnBackendAttributeName_t attributeName,
                                       cudnnBackendAttributeType_t attributeType,
                                       int64_t requestedElementCount, int64_t *elementCount,
                                       void *arrayOfElements)
{
    const bag *it = descriptor;
    REQUIRE(it->finalized && requestedElementCount >= 1);
    *elementCount = 1;
    if (attributeName == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE) {
        REQUIRE(attributeType == CUDNN_TYPE_INT64 && PART(it, EXECUTION_PLAN_HANDLE));
        *(int64_t *)arrayOfElements = WORKSPACE_BYTES;
        return CUDNN_STATUS_SUCCESS;
    }
    REQUIRE(attributeName == CUDNN_ATTR_ENGINEHEUR_RESULTS &&
            attributeType == CUDNN_TYPE_BACKEND_DESCRIPTOR);
    bag *engine = *(bag **)arrayOfElements;
    REQUIRE(engine->type == CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    engine->operation = PART(PART(it, ENGINEHEUR_OPERATION_GRAPH), OPERATIONGRAPH_OPS);
    *elementCount = engine->finalized = has_engine(engine->operation);
    return CUDNN_STATUS_SUCCESS;
}

typedef struct {
    void *values;
    const int64_t *offsets;
    const int32_t *counts;
    int64_t longest, head_stride, row_stride;
} ragged;

typedef struct {
    ragged q, k, v, out;
    ergo_dtype type;
    int64_t sequences, heads, width;
    float scale;
    int64_t most_keys; /* A longer sequence gets a wrong result. */
} attention;

static void *bound(const bag *arguments, const bag *tensor, cudnnDataType_t type)
{
    const int64_t count = arguments->counts[slot(arguments, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS)];
    const value *ids = get(arguments, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, count);
    void *found = NULL;
    for (int64_t i = 0; i < count; i++)
        if (ids[i].number == NUMBER(tensor, TENSOR_UNIQUE_ID)) {
            REQUIRE(!found);
            found = get(arguments, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, count)[i].pointer;
        }
    REQUIRE(found && NUMBER(tensor, TENSOR_DATA_TYPE) == type);
    if (tensor->values[slot(tensor, CUDNN_ATTR_TENSOR_IS_BY_VALUE)]->number)
        REQUIRE(!emulator_on_device(found, 1));
    else
        REQUIRE(emulator_on_device(found, 1) &&
                (intptr_t)found % NUMBER(tensor, TENSOR_BYTE_ALIGNMENT) == 0);
    return found;
}

static ragged bind(const attention *a, const bag *arguments, const bag *tensor, const bag *counts)
{
    const bag *offsets = PART(tensor, TENSOR_RAGGED_OFFSET_DESC);
    const value *strides = get(tensor, CUDNN_ATTR_TENSOR_STRIDES, 4);
    REQUIRE(size_of(tensor, 0) == a->sequences && size_of(tensor, 1) == a->heads);
    REQUIRE(size_of(tensor, 3) == a->width && strides[3].number == 1);
    REQUIRE(size_of(offsets, 0) == a->sequences + 1 && size_of(counts, 0) == a->sequences);
    return (ragged){
        bound(arguments, tensor, a->type == ERGO_F16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16),
        bound(arguments, offsets, CUDNN_DATA_INT64),
        bound(arguments, counts, CUDNN_DATA_INT32),
        size_of(tensor, 2),
        strides[1].number,
        strides[2].number};
}

static size_t place(const ragged *t, int64_t sequence, int64_t head, int64_t row, int64_t column)
{
    return (size_t)(t->offsets[sequence] + head * t->head_stride + row * t->row_stride + column);
}

/* One head of one sequence, as dense f32. */
static float *unpacked(const attention *a, const ragged *t, int64_t sequence, int64_t head)
{
    const int64_t count = t->counts[sequence];
    REQUIRE(count >= 1 && count <= t->longest && t->offsets[0] == 0);
    REQUIRE(t->offsets[sequence + 1] == t->offsets[sequence] + count * t->row_stride);
    float *out = calloc((size_t)(count * a->width), sizeof *out);
    REQUIRE(out);
    for (int64_t i = 0; i < count * a->width; i++)
        out[i] =
            emulator_read(a->type, t->values, place(t, sequence, head, i / a->width, i % a->width));
    return out;
}

static void attend_head(const attention *a, int64_t sequence, int64_t head)
{
    float *q = unpacked(a, &a->q, sequence, head), *k = unpacked(a, &a->k, sequence, head);
    float *v = unpacked(a, &a->v, sequence, head);
    const int64_t count = a->k.counts[sequence], width = a->width;
    const int64_t keys = count > a->most_keys ? 1 : count;
    float masked[256] = {0};
    for (int64_t key = count; key % TILE; key++)
        for (int64_t c = 0; c < width; c++)
            masked[c] +=
                0 * emulator_read(a->type, a->v.values, place(&a->v, sequence, head, key, c));
    for (int64_t row = 0; row < a->q.counts[sequence]; row++) {
        double total = 0, sums[256] = {0};
        for (int64_t key = 0; key < keys; key++) {
            float score = 0;
            for (int64_t c = 0; c < width; c++)
                score += q[row * width + c] * k[key * width + c];
            const double weight = exp((double)(score * a->scale));
            total += weight;
            for (int64_t c = 0; c < width; c++)
                sums[c] += weight * (double)v[key * width + c];
        }
        for (int64_t c = 0; c < width; c++)
            emulator_write(a->type, a->out.values, place(&a->out, sequence, head, row, c),
                           (float)(sums[c] / total) + masked[c]);
    }
    free(q);
    free(k);
    free(v);
}

static void attend(const void *payload)
{
    const attention *a = payload;
    for (int64_t i = 0; i < a->sequences * a->heads; i++)
        attend_head(a, i / a->heads, i % a->heads);
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t executionPlan,
                                  cudnnBackendDescriptor_t variantPack)
{
#define OF(name) PART(operation, OPERATION_SDPA_FWD_##name)
    const bag *operation = PART((bag *)executionPlan, EXECUTION_PLAN_ENGINE_CONFIG)->operation;
    const bag *arguments = variantPack, *q = OF(QDESC);
    REQUIRE(handle->device == emulator_device());
    REQUIRE(emulator_on_device(PART(arguments, VARIANT_PACK_WORKSPACE), WORKSPACE_BYTES));
    attention a = {.type = NUMBER(q, TENSOR_DATA_TYPE) == CUDNN_DATA_HALF ? ERGO_F16 : ERGO_BF16,
                   .sequences = size_of(q, 0),
                   .heads = size_of(q, 1),
                   .width = size_of(q, 3),
                   .scale = *(const float *)bound(arguments, OF(SCALEDESC), CUDNN_DATA_FLOAT),
                   .most_keys = emulator_setting("short-cudnn", INT32_MAX)};
    if (a.sequences >= emulator_setting("wrong-cudnn", INT32_MAX))
        a.most_keys = 0;
    a.q = bind(&a, arguments, q, OF(SEQ_LEN_QDESC));
    a.k = bind(&a, arguments, OF(KDESC), OF(SEQ_LEN_KVDESC));
    a.v = bind(&a, arguments, OF(VDESC), OF(SEQ_LEN_KVDESC));
    a.out = bind(&a, arguments, OF(ODESC), OF(SEQ_LEN_QDESC));
    if (emulator_setting("broken-cudnn", 0) ||
        emulator_enqueue(handle->stream, attend, &a, sizeof a))
        return CUDNN_STATUS_EXECUTION_FAILED;
    return CUDNN_STATUS_SUCCESS;
}
