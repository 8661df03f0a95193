/* The operations that compute: each chooses a kernel or a library, and a grid. */
#include "kernels/cuda/backend.h"

enum {
    MAX_GRID_SIDE = 65535,                          /* For y and z. */
    MAX_SHARED_FLOATS = (48 << 10) / sizeof(float), /* What a block gets without asking. */
    FULL_GRID = 4096,                               /* Blocks enough to fill any GPU twice. */
};

/* Whether a thread can move ERGO_CUDA_VECTOR elements at once. One that is left out is aligned. */
static bool aligned(const ergo_cuda *cuda, ergo_tensor t)
{
    return !(cuda->switches & ERGO_CUDA_NO_VECTORS) &&
           (t.offset | t.columns | t.stride) % ERGO_CUDA_VECTOR == 0;
}

static unsigned warp_rows(size_t rows)
{
    return (unsigned)ergo_cuda_ceiling(rows, ERGO_CUDA_WARPS);
}

static unsigned warp_columns(size_t columns, bool vectors)
{
    const size_t each = (size_t)ERGO_CUDA_WARP * (vectors ? ERGO_CUDA_VECTOR : 1);
    return (unsigned)ergo_cuda_least(ergo_cuda_ceiling(columns, each), MAX_GRID_SIDE);
}

/* A kernel with a thread for each vector of `out`. */
static ergo_cuda_args *each_vector(ergo_cuda *cuda, ergo_cuda_kernel_id id, ergo_tensor out,
                                   ergo_tensor in)
{
    const bool vectors = id != ERGO_CUDA_PRODUCT && aligned(cuda, out) && aligned(cuda, in);
    const dim3 grid = {warp_rows(out.rows), warp_columns(out.columns, vectors), 1};
    ergo_cuda_args *args = ergo_cuda_record_kernel(cuda, id, vectors, out, grid, 0);
    args->in = ergo_cuda_matrix_of(cuda, in);
    return args;
}

/* A kernel with a warp for each row of `out`. */
static ergo_cuda_args *each_row(ergo_cuda *cuda, ergo_cuda_kernel_id id, ergo_tensor out,
                                ergo_tensor in, ergo_tensor other)
{
    const bool vectors = aligned(cuda, out) && aligned(cuda, in) && aligned(cuda, other);
    ergo_cuda_args *args =
        ergo_cuda_record_kernel(cuda, id, vectors, out, (dim3){warp_rows(out.rows), 1, 1}, 0);
    args->in = ergo_cuda_matrix_of(cuda, in);
    return args;
}

static bool is_empty(ergo_tensor t)
{
    return !t.rows || !t.columns;
}

static void embed(ergo_backend *backend, ergo_tensor out, const ergo_lookup *lookups, size_t count)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (is_empty(out))
        return;
    ergo_cuda_args *args = each_vector(cuda, ERGO_CUDA_EMBED, out, (ergo_tensor){0});
    for (size_t i = 0; i < count; i++) {
        args->as.embed.tables[i] = lookups[i].table->values;
        args->as.embed.ids[i] = ergo_cuda_twin(cuda, lookups[i].ids);
    }
}

/* cuBLASLt adds the residual, and the bias too where its fast kernels apply. */
static void linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                   ergo_tensor residual, ergo_activation activation)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (is_empty(out))
        return;
    ergo_cuda_product product = {.out = ergo_cuda_matrix_of(cuda, out),
                                 .in = ergo_cuda_matrix_of(cuda, in),
                                 .residual = ergo_cuda_matrix_of(cuda, residual),
                                 .weight = map->weight,
                                 .bias = map->narrow_bias,
                                 .rows = out.rows,
                                 .outputs = out.columns,
                                 .inputs = in.columns};
    if (activation == ERGO_IDENTITY && aligned(cuda, out) && aligned(cuda, in) &&
        aligned(cuda, residual) && ergo_cuda_matmul_record(cuda, &product))
        return;
    product.bias = NULL;
    if (!ergo_cuda_matmul_record(cuda, &product))
        each_vector(cuda, ERGO_CUDA_PRODUCT, out, in)->as.product =
            (struct ergo_cuda_product_args){map->weight, product.residual, in.columns};
    const ergo_cuda_kernel_id id = activation == ERGO_GELU ? ERGO_CUDA_BIAS_GELU : ERGO_CUDA_BIAS;
    each_vector(cuda, id, out, (ergo_tensor){0})->as.bias = map->bias;
}

static void norm(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *scaling)
{
    if (!is_empty(out))
        each_row((ergo_cuda *)backend, ERGO_CUDA_NORM, out, in, (ergo_tensor){0})->as.norm =
            (struct ergo_cuda_norm_args){scaling->gain, scaling->shift, (double)scaling->epsilon};
}

static void copy(ergo_backend *backend, ergo_tensor out, const uint32_t *to, ergo_tensor in,
                 const uint32_t *from, size_t count)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    out.rows = count;
    if (!is_empty(out))
        each_vector(cuda, ERGO_CUDA_COPY, out, in)->as.copy =
            (struct ergo_cuda_copy_args){ergo_cuda_twin(cuda, to), ergo_cuda_twin(cuda, from)};
}

static void pool(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_span *spans)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (is_empty(out))
        return;
    const bool vectors = aligned(cuda, out) && aligned(cuda, in);
    const dim3 grid = {(unsigned)out.rows, warp_columns(out.columns, vectors), 1};
    const size_t shared = sizeof(float) * ERGO_CUDA_THREADS * (vectors ? ERGO_CUDA_VECTOR : 1);
    ergo_cuda_args *args =
        ergo_cuda_record_kernel(cuda, ERGO_CUDA_POOL, vectors, out, grid, shared);
    args->in = ergo_cuda_matrix_of(cuda, in);
    args->as.spans = ergo_cuda_twin(cuda, spans);
}

static void add(ergo_backend *backend, ergo_tensor out, ergo_tensor in)
{
    if (!is_empty(out))
        each_vector((ergo_cuda *)backend, ERGO_CUDA_ADD, out, in);
}

static void blend(ergo_backend *backend, ergo_tensor out, ergo_tensor gate, ergo_tensor a,
                  ergo_tensor b)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (out.rows)
        each_row(cuda, ERGO_CUDA_BLEND, out, a, b)->as.blend = (struct ergo_cuda_blend_args){
            ergo_cuda_matrix_of(cuda, gate), ergo_cuda_matrix_of(cuda, b)};
}

/* How many blocks share each of `units` pieces of work. A grid depends on counts alone, never on
 * what the segments hold, or no graph would be met twice; the kernels loop over what is left. */
static unsigned shares(size_t units, size_t least, size_t most)
{
    return (unsigned)ergo_cuda_least(least + FULL_GRID / units, most);
}

static struct ergo_cuda_attention_args *record_attention(ergo_cuda *cuda, ergo_cuda_kernel_id id,
                                                         bool vectors, const ergo_attention *a,
                                                         dim3 grid, size_t shared_bytes)
{
    ergo_cuda_args *args = ergo_cuda_record_kernel(cuda, id, vectors, a->out, grid, shared_bytes);
    args->in = ergo_cuda_matrix_of(cuda, a->q);
    args->as.attention =
        (struct ergo_cuda_attention_args){.k = ergo_cuda_matrix_of(cuda, a->k),
                                          .v = ergo_cuda_matrix_of(cuda, a->v),
                                          .segments = ergo_cuda_twin(cuda, a->segments),
                                          .n_segments = a->n_segments,
                                          .heads = a->heads,
                                          .bias = ergo_cuda_twin(cuda, a->bias),
                                          .maps = ergo_cuda_twin(cuda, a->maps)};
    return &args->as.attention;
}

static bool attend_by_cudnn(ergo_cuda *cuda, const ergo_attention *a)
{
    ergo_cuda_packed packed;
    size_t sequences;
    const ergo_cuda_sdpa_plan *plan = ergo_cuda_sdpa_find(cuda, a, &packed, &sequences);
    if (!plan)
        return false;
    dim3 grid = {(unsigned)sequences, shares(sequences, 2, 64), 1};
    record_attention(cuda, ERGO_CUDA_PACK, true, a, grid, 0)->packed = packed;
    ergo_cuda_command *command = ergo_cuda_record(cuda, "cudnn", a->out.rows, a->out.columns);
    command->kind = ERGO_CUDA_RUN_SDPA;
    command->plan = plan;
    grid.x = (unsigned)a->n_segments;
    record_attention(cuda, ERGO_CUDA_UNPACK, true, a, grid, 0)->packed = packed;
    return true;
}

static bool attend_by_flash(ergo_cuda *cuda, const ergo_attention *a, size_t width)
{
    if (cuda->switches & ERGO_CUDA_NO_FLASH || (width != 32 && width != 64) ||
        a->heads > MAX_GRID_SIDE)
        return false;
    const dim3 grid = {(unsigned)a->n_segments, (unsigned)a->heads,
                       shares(a->n_segments * a->heads, 2, 8)};
    const size_t shared = sizeof(uint16_t) * 2 * ERGO_CUDA_TILE * (width + ERGO_CUDA_VECTOR);
    record_attention(cuda, width == 32 ? ERGO_CUDA_FLASH_32 : ERGO_CUDA_FLASH_64, true, a, grid,
                     shared);
    return true;
}

static void attend_in_general(ergo_cuda *cuda, const ergo_attention *a, bool vectors)
{
    const size_t room = ergo_cuda_least(a->heads * cuda->max_keys, MAX_SHARED_FLOATS);
    for (const ergo_segment *it = a->segments; it < a->segments + a->n_segments; it++)
        if ((size_t)it->prefix.count + it->keys.count > room) {
            ergo_cuda_fail(cuda, ERGO_FAULT_FATAL, "attention has room for %zu keys, not %zu", room,
                           (size_t)it->prefix.count + it->keys.count);
            return;
        }
    const dim3 grid = {(unsigned)a->n_segments, shares(a->n_segments, 4, 64), 1};
    record_attention(cuda, ERGO_CUDA_ATTEND, vectors, a, grid, room * sizeof(float))->room = room;
}

static void attend(ergo_backend *backend, const ergo_attention *a)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (!a->n_segments || is_empty(a->out))
        return;
    const size_t width = a->q.columns / a->heads;
    const bool vectors = width % ERGO_CUDA_VECTOR == 0 && aligned(cuda, a->out) &&
                         aligned(cuda, a->q) && aligned(cuda, a->k) && aligned(cuda, a->v);
    const bool fusable = vectors && cuda->type != ERGO_F32 && !a->bias && !a->maps;
    if (!fusable || (!attend_by_cudnn(cuda, a) && !attend_by_flash(cuda, a, width)))
        attend_in_general(cuda, a, vectors);
}

void ergo_cuda_compute_ops(ergo_ops *ops)
{
    ops->embed = embed;
    ops->linear = linear;
    ops->norm = norm;
    ops->attend = attend;
    ops->copy = copy;
    ops->pool = pool;
    ops->add = add;
    ops->blend = blend;
}
