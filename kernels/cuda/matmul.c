/* Matrix products by cuBLASLt, with sums in f32.
 *
 * cuBLASLt is column-major, and reads our row-major matrices as their transposes. So Y = X·Wᵀ is
 * given to it as Yᵀ [outputs, rows] = (Wᵀ)ᵀ · Xᵀ, and its bias, one for each row of the result, is
 * ours. Descriptors live on the stack. An algorithm is asked for once for each exact shape. */
#include <stdlib.h>
#include <string.h>

#include "kernels/cuda/backend.h"

enum {
    WORKSPACE_BYTES = 32 << 20, /* What Hopper's kernels want. */
    BEST_ALIGNMENT = 256,
    CHOICES = 4096,
    WAYS = 4, /* The places where a shape may be kept. */
};

/* All that the choice of an algorithm depends on. */
typedef struct {
    size_t rows, outputs, inputs, has_bias, in_place;
    size_t in_stride, residual_stride, out_stride;
    uint32_t alignments[4]; /* Of A, B, C and D. */
} shape;

typedef struct {
    shape key;
    bool found;
    cublasLtMatmulAlgo_t algorithm;
} choice;

struct ergo_cuda_matmul {
    cublasLtHandle_t handle;
    void *workspace;
    size_t n_chosen;
    choice choices[CHOICES];
};

typedef struct {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t a, b, c, d;
} descriptors;

static bool check(ergo_cuda *cuda, cublasStatus_t status, const char *doing)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           ergo_cuda_fail(
               cuda, status == CUBLAS_STATUS_ALLOC_FAILED ? ERGO_FAULT_MEMORY : ERGO_FAULT_FATAL,
               "%s: %s", doing, cublasLtGetStatusString(status));
}

bool ergo_cuda_matmul_open(ergo_cuda *cuda)
{
    struct ergo_cuda_matmul *matmul = cuda->matmul = calloc(1, sizeof *matmul);
    if (!matmul)
        return false;
    matmul->workspace = ergo_cuda_allocate(cuda, WORKSPACE_BYTES);
    return matmul->workspace && check(cuda, cublasLtCreate(&matmul->handle), "starting cuBLASLt");
}

void ergo_cuda_matmul_close(ergo_cuda *cuda)
{
    if (!cuda->matmul)
        return;
    if (cuda->matmul->handle)
        cublasLtDestroy(cuda->matmul->handle);
    cudaFree(cuda->matmul->workspace);
    free(cuda->matmul);
}

/* Without a residual, C is D with a factor of zero, and is not read. */
static ergo_cuda_matrix matrix_c(const ergo_cuda_product *p)
{
    return p->residual.data ? p->residual : p->out;
}

static bool describe(ergo_cuda *cuda, const ergo_cuda_product *p, descriptors *d)
{
    static const cudaDataType types[] = {
        [ERGO_F32] = CUDA_R_32F, [ERGO_F16] = CUDA_R_16F, [ERGO_BF16] = CUDA_R_16BF};
    const cudaDataType type = types[cuda->type];
    const int32_t transposed = CUBLAS_OP_T;
    const uint32_t epilogue = CUBLASLT_EPILOGUE_BIAS;
    const int64_t c_stride = (int64_t)matrix_c(p).stride;
#define OK(call) check(cuda, call, "describing a product")
#define SET(name, value) \
    OK(cublasLtMatmulDescSetAttribute(&d->operation, name, &(value), sizeof(value)))
    return OK(cublasLtMatmulDescInit(&d->operation, CUBLAS_COMPUTE_32F, CUDA_R_32F)) &&
           SET(CUBLASLT_MATMUL_DESC_TRANSA, transposed) &&
           (!p->bias || (SET(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue) &&
                         SET(CUBLASLT_MATMUL_DESC_BIAS_POINTER, p->bias))) &&
           OK(cublasLtMatrixLayoutInit(&d->a, type, p->inputs, p->outputs, (int64_t)p->inputs)) &&
           OK(cublasLtMatrixLayoutInit(&d->b, type, p->inputs, p->rows, (int64_t)p->in.stride)) &&
           OK(cublasLtMatrixLayoutInit(&d->c, type, p->outputs, p->rows, c_stride)) &&
           OK(cublasLtMatrixLayoutInit(&d->d, type, p->outputs, p->rows, (int64_t)p->out.stride));
#undef SET
}

static bool prefer(ergo_cuda *cuda, const shape *key, cublasLtMatmulPreference_t preference)
{
    const uint64_t workspace = WORKSPACE_BYTES;
    /* The other ways to split a sum keep its parts in 16 bits. */
    const uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
#define SET(name, value) \
    OK(cublasLtMatmulPreferenceSetAttribute(preference, name, &(value), sizeof(value)))
    return OK(cublasLtMatmulPreferenceInit(preference)) &&
           SET(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace) &&
           SET(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, reductions) &&
           SET(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, key->alignments[0]) &&
           SET(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, key->alignments[1]) &&
           SET(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, key->alignments[2]) &&
           SET(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, key->alignments[3]);
#undef SET
#undef OK
}

/* Ask the heuristics. False on a fault; that they know no algorithm is an answer. */
static bool ask(ergo_cuda *cuda, const ergo_cuda_product *p, choice *out)
{
    descriptors d;
    cublasLtMatmulPreferenceOpaque_t preference;
    if (!ergo_cuda_enter(cuda) || !describe(cuda, p, &d) || !prefer(cuda, &out->key, &preference))
        return false;
    cublasLtMatmulHeuristicResult_t result = {0};
    int count = 0;
    const cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(cuda->matmul->handle, &d.operation, &d.a, &d.b, &d.c, &d.d,
                                       &preference, 1, &result, &count);
    out->found = status == CUBLAS_STATUS_SUCCESS && count && result.state == CUBLAS_STATUS_SUCCESS;
    out->algorithm = result.algo;
    return status == CUBLAS_STATUS_NOT_SUPPORTED || check(cuda, status, "choosing an algorithm");
}

/* The largest power of two that divides the address, up to the best. */
static uint32_t alignment(const void *pointer)
{
    const uint32_t bits = (uint32_t)(uintptr_t)pointer | BEST_ALIGNMENT;
    return bits & (~bits + 1);
}

static const choice *choose(ergo_cuda *cuda, const ergo_cuda_product *p)
{
    struct ergo_cuda_matmul *matmul = cuda->matmul;
    const ergo_cuda_matrix c = matrix_c(p);
    choice fresh = {.key = {p->rows,
                            p->outputs,
                            p->inputs,
                            p->bias != NULL,
                            c.data == p->out.data,
                            p->in.stride,
                            c.stride,
                            p->out.stride,
                            {alignment(p->weight), alignment(p->in.data), alignment(c.data),
                             alignment(p->out.data)}}};
    choice *const places =
        matmul->choices + ergo_cuda_hash(&fresh.key, sizeof fresh.key) % (CHOICES / WAYS) * WAYS;
    choice *place = places + matmul->n_chosen % WAYS;
    for (choice *it = places; it < places + WAYS; it++) {
        if (memcmp(&it->key, &fresh.key, sizeof fresh.key) == 0)
            return it;
        place = it->key.rows ? place : it;
    }
    if (!ask(cuda, p, &fresh))
        return NULL;
    matmul->n_chosen++;
    *place = fresh;
    return place;
}

bool ergo_cuda_matmul_record(ergo_cuda *cuda, const ergo_cuda_product *product)
{
    const choice *chosen = cuda->switches & ERGO_CUDA_NO_CUBLAS ? NULL : choose(cuda, product);
    if (!chosen || !chosen->found)
        return false;
    ergo_cuda_command *command = ergo_cuda_record(cuda, "cublas", product->rows, product->outputs);
    command->kind = ERGO_CUDA_RUN_PRODUCT;
    command->depth = product->inputs;
    command->product = *product;
    command->product.algorithm = chosen->algorithm;
    return true;
}

void ergo_cuda_matmul_run(ergo_cuda *cuda, const ergo_cuda_product *p)
{
    const struct ergo_cuda_matmul *matmul = cuda->matmul;
    const float alpha = 1, beta = p->residual.data ? 1 : 0;
    descriptors d;
    if (describe(cuda, p, &d))
        check(cuda,
              cublasLtMatmul(matmul->handle, &d.operation, &alpha, p->weight, &d.a, p->in.data,
                             &d.b, &beta, matrix_c(p).data, &d.c, p->out.data, &d.d, &p->algorithm,
                             matmul->workspace, WORKSPACE_BYTES, cuda->stream),
              "cuBLASLt");
}
