/* cuBLASLt, from its header: D = alpha·op(A)·op(B) + beta·C + bias, all column-major.
 *
 * An algorithm remembers the problem that it was chosen for, and serves no other. It takes all the
 * alignment and workspace that it was promised, and sums in 16 bits if it is allowed to.
 * Settings: no-epilogue and no-algorithm (the heuristics find none), rows=N (more rows run out of
 * memory), and wrong-cublas (the bias is left out). */
#include <cublasLt.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cuda/emulator/emulator.h"

struct cublasLtContext {
    int device;
};

typedef struct {
    uint64_t rows, columns, stride, type;
} layout;

typedef struct {
    int32_t transposed[2];
    uint32_t epilogue;
    const void *bias;
} operation;

typedef struct {
    uint64_t workspace;
    uint32_t reductions, alignments[4];
} wishes;

typedef struct {
    uint64_t problem;
    wishes promised;
} algorithm;

typedef struct {
    operation operation;
    layout layouts[4];
    const void *a, *b, *c;
    void *d;
    float alpha, beta;
    bool narrow_sums;
} product;

#define AS(type, opaque) ((type *)(void *)(opaque))

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_ALLOC_FAILED ? "the resource allocation failed"
                                                : "the function failed to launch on the GPU";
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *lightHandle)
{
    REQUIRE((*lightHandle = malloc(sizeof **lightHandle)));
    (*lightHandle)->device = emulator_device();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t lightHandle)
{
    free(lightHandle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t matLayout, size_t size,
                                                 cudaDataType type, uint64_t rows, uint64_t cols,
                                                 int64_t ld)
{
    REQUIRE(size >= sizeof(layout) && rows && cols && ld >= (int64_t)rows);
    REQUIRE(type == CUDA_R_32F || type == CUDA_R_16F || type == CUDA_R_16BF);
    const ergo_dtype ours = type == CUDA_R_32F   ? ERGO_F32
                            : type == CUDA_R_16F ? ERGO_F16
                                                 : ERGO_BF16;
    *AS(layout, matLayout) = (layout){rows, cols, (uint64_t)ld, ours};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmulDesc, size_t size,
                                               cublasComputeType_t computeType,
                                               cudaDataType_t scaleType)
{
    REQUIRE(size >= sizeof(operation));
    REQUIRE(computeType == CUBLAS_COMPUTE_32F && scaleType == CUDA_R_32F);
    *AS(operation, matmulDesc) = (operation){.epilogue = CUBLASLT_EPILOGUE_DEFAULT};
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t set(void *to, size_t documented, const void *value, size_t given)
{
    REQUIRE(given == documented);
    memcpy(to, value, given);
    return CUBLAS_STATUS_SUCCESS;
}

#define SET(member) set(&(member), sizeof(member), buf, sizeInBytes)

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t matmulDesc,
                                              cublasLtMatmulDescAttributes_t attr, const void *buf,
                                              size_t sizeInBytes)
{
    operation *it = AS(operation, matmulDesc);
    if (attr == CUBLASLT_MATMUL_DESC_TRANSA || attr == CUBLASLT_MATMUL_DESC_TRANSB)
        return SET(it->transposed[attr == CUBLASLT_MATMUL_DESC_TRANSB]);
    if (attr == CUBLASLT_MATMUL_DESC_EPILOGUE)
        return SET(it->epilogue);
    REQUIRE(attr == CUBLASLT_MATMUL_DESC_BIAS_POINTER);
    return SET(it->bias);
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t pref, size_t size)
{
    REQUIRE(size >= sizeof(wishes));
    *AS(wishes, pref) = (wishes){0, CUBLASLT_REDUCTION_SCHEME_MASK, {256, 256, 256, 256}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t pref,
                                                    cublasLtMatmulPreferenceAttributes_t attr,
                                                    const void *buf, size_t sizeInBytes)
{
    wishes *it = AS(wishes, pref);
    if (attr == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
        return SET(it->workspace);
    if (attr == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK)
        return SET(it->reductions);
    REQUIRE(attr >= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES &&
            attr <= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES);
    return SET(it->alignments[attr - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES]);
}

/* Of op(A) for 0, and of op(B) for 1. */
static uint64_t side(const product *p, int which, bool columns)
{
    const bool turned = p->operation.transposed[which] != CUBLAS_OP_N;
    return columns != turned ? p->layouts[which].columns : p->layouts[which].rows;
}

static product describe(cublasLtHandle_t handle, cublasLtMatmulDesc_t how, cublasLtMatrixLayout_t a,
                        cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                        cublasLtMatrixLayout_t d)
{
    const product p = {.operation = *AS(operation, how),
                       .layouts = {*AS(layout, a), *AS(layout, b), *AS(layout, c), *AS(layout, d)}};
    REQUIRE(handle->device == emulator_device());
    REQUIRE(side(&p, 0, true) == side(&p, 1, false));
    for (int i = 1; i < 4; i++)
        REQUIRE(p.layouts[i].type == p.layouts[0].type);
    for (int i = 2; i < 4; i++)
        REQUIRE(p.layouts[i].rows == side(&p, 0, false) &&
                p.layouts[i].columns == side(&p, 1, true));
    REQUIRE(p.operation.epilogue ==
            (p.operation.bias ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT));
    return p;
}

static uint64_t fingerprint(const product *p)
{
    uint64_t sum = p->operation.epilogue;
    for (const layout *it = p->layouts; it < p->layouts + 4; it++)
        sum = ((sum * 1000003 + it->rows) * 1000003 + it->columns) * 1000003 + it->stride;
    return sum;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t lightHandle, cublasLtMatmulDesc_t operationDesc, cublasLtMatrixLayout_t Adesc,
    cublasLtMatrixLayout_t Bdesc, cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
    cublasLtMatmulPreference_t preference, int requestedAlgoCount,
    cublasLtMatmulHeuristicResult_t heuristicResultsArray[], int *returnAlgoCount)
{
    REQUIRE(requestedAlgoCount > 0);
    const product p = describe(lightHandle, operationDesc, Adesc, Bdesc, Cdesc, Ddesc);
    if (emulator_setting("no-algorithm", 0))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    *returnAlgoCount = !p.operation.bias || !emulator_setting("no-epilogue", 0);
    const algorithm chosen = {fingerprint(&p), *AS(wishes, preference)};
    if (*returnAlgoCount) {
        *heuristicResultsArray = (cublasLtMatmulHeuristicResult_t){.state = CUBLAS_STATUS_SUCCESS};
        memcpy(&heuristicResultsArray->algo, &chosen, sizeof chosen);
    }
    return CUBLAS_STATUS_SUCCESS;
}

/* The rows of op(A), or the columns of op(B), each as dense f32. */
static float *lines(const product *p, int which, const void *values)
{
    const layout *l = &p->layouts[which];
    const size_t count = side(p, which, which), depth = side(p, which, !which);
    const bool along_columns = (p->operation.transposed[which] != CUBLAS_OP_N) != which;
    float *out = calloc(count * depth, sizeof *out);
    REQUIRE(out);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < depth; k++)
            out[i * depth + k] = emulator_read(
                (ergo_dtype)l->type, values, along_columns ? k + i * l->stride : i + k * l->stride);
    return out;
}

/* Only over this file's own copies. */
__attribute__((no_sanitize("address", "undefined"), optimize("O3", "fast-math"))) static float
dot(const float *a, const float *b, size_t count)
{
    float sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

static void multiply(const void *payload)
{
    const product *p = payload;
    const layout *c = &p->layouts[2], *d = &p->layouts[3];
    const ergo_dtype type = (ergo_dtype)d->type;
    const size_t depth = side(p, 0, true);
    float *a = lines(p, 0, p->a), *b = lines(p, 1, p->b);
    for (size_t j = 0; j < d->columns; j++)
        for (size_t i = 0; i < d->rows; i++) {
            float sum = p->narrow_sums ? 0 : dot(a + i * depth, b + j * depth, depth), narrow;
            for (size_t k = 0; p->narrow_sums && k < depth; k++) {
                emulator_write(type, &narrow, 0, sum + a[i * depth + k] * b[j * depth + k]);
                sum = emulator_read(type, &narrow, 0);
            }
            sum *= p->alpha;
            sum += p->beta == 0 ? 0 : p->beta * emulator_read(type, p->c, i + j * c->stride);
            sum += p->operation.bias ? emulator_read(type, p->operation.bias, i) : 0;
            emulator_write(type, p->d, i + j * d->stride, sum);
        }
    free(a);
    free(b);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t lightHandle, cublasLtMatmulDesc_t computeDesc,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                              const void *B, cublasLtMatrixLayout_t Bdesc, const void *beta,
                              const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *algo,
                              void *workspace, size_t workspaceSizeInBytes, cudaStream_t stream)
{
    product p = describe(lightHandle, computeDesc, Adesc, Bdesc, Cdesc, Ddesc);
    algorithm chosen;
    memcpy(&chosen, algo, sizeof chosen);
    REQUIRE(chosen.problem == fingerprint(&p));
    REQUIRE(workspaceSizeInBytes >= chosen.promised.workspace && (uintptr_t)workspace % 256 == 0);
    REQUIRE(emulator_on_device(workspace, workspaceSizeInBytes));
    REQUIRE(C != D || memcmp(&p.layouts[2], &p.layouts[3], sizeof(layout)) == 0);
    const size_t size = ergo_dtype_size((ergo_dtype)p.layouts[0].type);
    const void *const matrices[] = {A, B, C, D};
    for (int i = 0; i < 4; i++) {
        const layout *l = &p.layouts[i];
        REQUIRE((uintptr_t)matrices[i] % chosen.promised.alignments[i] == 0);
        REQUIRE(emulator_on_device(matrices[i], ((l->columns - 1) * l->stride + l->rows) * size));
    }
    REQUIRE(!p.operation.bias || emulator_on_device(p.operation.bias, p.layouts[3].rows * size));
    if ((long)p.layouts[3].columns > emulator_setting("rows", INT32_MAX))
        return CUBLAS_STATUS_ALLOC_FAILED;
    if (emulator_setting("wrong-cublas", 0))
        p.operation.bias = NULL;
    p.a = A, p.b = B, p.c = C, p.d = D;
    p.alpha = *(const float *)alpha, p.beta = *(const float *)beta;
    p.narrow_sums = chosen.promised.reductions & ~(uint32_t)CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    return emulator_enqueue(stream, multiply, &p, sizeof p) ? CUBLAS_STATUS_EXECUTION_FAILED
                                                            : CUBLAS_STATUS_SUCCESS;
}
