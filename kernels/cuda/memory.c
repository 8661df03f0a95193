/* Objects on the device, and the ways there and back.
 *
 * A mirror is pinned, so it is copied as it is. Other values cross as f32, through a pinned staging
 * area and its twin, and a kernel converts them on the device. The area is filled from its start,
 * and is waited for only when it is full. */
#include <stdlib.h>
#include <string.h>

#include "kernels/cuda/backend.h"

enum {
    STAGED_FLOATS = 8 << 20, /* The states of a full batch of complex questions. */
    MAX_DOWNLOADS = 2048,
    FLOATS_A_BLOCK = 16 * ERGO_CUDA_THREADS,
    PART_ALIGNMENT = 256, /* What cuBLASLt likes best. */
};

typedef struct mirror {
    char *host, *device;
    size_t bytes;
    struct mirror *next;
} mirror;

typedef struct {
    float *to;
    size_t at, count;
} download;

struct ergo_cuda_memory {
    mirror *mirrors;
    float *staged, *staged_twin;
    size_t used, n_downloads;
    download downloads[MAX_DOWNLOADS];
};

static bool allocated(ergo_cuda *cuda, cudaError_t error)
{
    if (error != cudaErrorMemoryAllocation)
        return ergo_cuda_check(cuda, error, "allocating");
    cudaGetLastError();
    return false;
}

void *ergo_cuda_allocate(ergo_cuda *cuda, size_t bytes)
{
    void *memory;
    return ergo_cuda_enter(cuda) && allocated(cuda, cudaMalloc(&memory, bytes ? bytes : 1)) ? memory
                                                                                            : NULL;
}

static void free_mirror(mirror *it)
{
    cudaFree(it->device);
    cudaFreeHost(it->host);
    free(it);
}

static void *mirror_create(ergo_backend *backend, size_t bytes)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    mirror *it = calloc(1, sizeof *it);
    if (!it)
        return NULL;
    void *host;
    it->device = ergo_cuda_allocate(cuda, bytes);
    if (!it->device ||
        !allocated(cuda, cudaHostAlloc(&host, bytes ? bytes : 1, cudaHostAllocDefault))) {
        free_mirror(it);
        return NULL;
    }
    *it = (mirror){host, it->device, bytes, cuda->memory->mirrors};
    cuda->memory->mirrors = it;
    return host;
}

void *ergo_cuda_twin(ergo_cuda *cuda, const void *mirrored)
{
    const mirror *ending = NULL; /* An empty list may lie at the very end of its mirror. */
    for (const mirror *it = cuda->memory->mirrors; it; it = it->next) {
        const uintptr_t offset = (uintptr_t)mirrored - (uintptr_t)it->host;
        if (offset < it->bytes)
            return it->device + offset;
        ending = offset == it->bytes ? it : ending;
    }
    if (mirrored && !ending)
        ergo_cuda_fail(cuda, ERGO_FAULT_FATAL, "a list that should be mirrored is not");
    return ending ? ending->device + ending->bytes : NULL;
}

bool ergo_cuda_memory_open(ergo_cuda *cuda)
{
    struct ergo_cuda_memory *memory = cuda->memory = calloc(1, sizeof *memory);
    if (!memory)
        return false;
    memory->staged = mirror_create((ergo_backend *)cuda, STAGED_FLOATS * sizeof(float));
    memory->staged_twin = ergo_cuda_twin(cuda, memory->staged);
    return memory->staged != NULL;
}

void ergo_cuda_memory_close(ergo_cuda *cuda)
{
    for (mirror *it = cuda->memory ? cuda->memory->mirrors : NULL, *next; it; it = next) {
        next = it->next;
        free_mirror(it);
    }
    free(cuda->memory);
}

/* In order with the commands recorded so far. */
static void copy_bytes(ergo_cuda *cuda, void *to, const void *from, size_t bytes,
                       enum cudaMemcpyKind kind)
{
    ergo_cuda_submit((ergo_backend *)cuda);
    if (bytes && ergo_cuda_enter(cuda))
        ergo_cuda_check(cuda, cudaMemcpyAsync(to, from, bytes, kind, cuda->stream), "copying");
}

static void mirror_send(ergo_backend *backend, const void *part, size_t bytes)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    copy_bytes(cuda, ergo_cuda_twin(cuda, part), part, bytes, cudaMemcpyHostToDevice);
}

static void mirror_fetch(ergo_backend *backend, void *part, size_t bytes)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    copy_bytes(cuda, part, ergo_cuda_twin(cuda, part), bytes, cudaMemcpyDeviceToHost);
}

void ergo_cuda_drain(ergo_cuda *cuda)
{
    struct ergo_cuda_memory *memory = cuda->memory;
    const size_t first = memory->n_downloads ? memory->downloads[0].at : memory->used;
    mirror_fetch((ergo_backend *)cuda, memory->staged + first,
                 (memory->used - first) * sizeof(float));
    if (ergo_cuda_wait(cuda))
        for (const download *it = memory->downloads; it < memory->downloads + memory->n_downloads;
             it++)
            memcpy(it->to, memory->staged + it->at, it->count * sizeof(float));
    memory->used = memory->n_downloads = 0;
}

/* Take room for as many of `wanted` floats as fit. Returns that count; they end at `used`. */
static size_t stage(ergo_cuda *cuda, size_t wanted)
{
    struct ergo_cuda_memory *memory = cuda->memory;
    if (memory->used == STAGED_FLOATS || memory->n_downloads == MAX_DOWNLOADS)
        ergo_cuda_drain(cuda);
    const size_t count = ergo_cuda_least(wanted, STAGED_FLOATS - memory->used);
    memory->used += count;
    return count;
}

/* Convert the floats staged last. Their place varies from pass to pass, so this stays out of the
 * lists that become graphs. */
static void convert(ergo_cuda *cuda, ergo_cuda_kernel_id id, ergo_tensor matrix, size_t first,
                    size_t count)
{
    const dim3 grid = {(unsigned)ergo_cuda_ceiling(count, FLOATS_A_BLOCK), 1, 1};
    float *values = cuda->memory->staged_twin + cuda->memory->used - count;
    ergo_cuda_submit((ergo_backend *)cuda);
    ergo_cuda_record_kernel(cuda, id, false, matrix, grid, 0)->as.transfer =
        (struct ergo_cuda_transfer_args){values, first, count};
    ergo_cuda_submit((ergo_backend *)cuda);
}

/* Stage as many as fit of the values from `first` on. Returns their count. */
static size_t stage_values(ergo_cuda *cuda, const ergo_stored *from, size_t first, float **staged)
{
    const size_t count = stage(cuda, from->rows * from->columns - first);
    *staged = cuda->memory->staged + cuda->memory->used - count;
    ergo_widen(*staged, from, first, count);
    return count;
}

static void import(ergo_cuda *cuda, ergo_tensor to, const void *from, ergo_dtype dtype)
{
    const ergo_stored values = {from, dtype, to.rows, to.columns};
    for (size_t first = 0, count; first < to.rows * to.columns; first += count) {
        float *staged;
        count = stage_values(cuda, &values, first, &staged);
        mirror_send((ergo_backend *)cuda, staged, count * sizeof(float));
        convert(cuda, ERGO_CUDA_IMPORT, to, first, count);
    }
}

static void import_dense(ergo_cuda *cuda, void *to, const void *from, ergo_dtype dtype, size_t rows,
                         size_t columns)
{
    import(cuda, (ergo_tensor){&(ergo_buffer){to}, 0, rows, columns, columns}, from, dtype);
}

static void import_floats(ergo_cuda *cuda, float *to, const float *from, size_t total)
{
    for (size_t first = 0, count; first < total; first += count) {
        float *staged;
        count = stage_values(cuda, &(ergo_stored){from, ERGO_F32, 1, total}, first, &staged);
        copy_bytes(cuda, to + first, staged, count * sizeof(float), cudaMemcpyHostToDevice);
    }
}

static void upload(ergo_backend *backend, ergo_tensor to, const float *from)
{
    import((ergo_cuda *)backend, to, from, ERGO_F32);
}

static void download_rows(ergo_backend *backend, float *to, ergo_tensor from)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    struct ergo_cuda_memory *memory = cuda->memory;
    for (size_t first = 0, count; first < from.rows * from.columns; first += count) {
        count = stage(cuda, from.rows * from.columns - first);
        convert(cuda, ERGO_CUDA_EXPORT, from, first, count);
        download *it = &memory->downloads[memory->n_downloads++];
        it->to = to + first;
        it->at = memory->used - count;
        it->count = count;
    }
}

/* An object of `size` bytes, whose first member points at `bytes` on the device. */
static void *create(ergo_cuda *cuda, size_t size, size_t bytes)
{
    void *object = malloc(size), *values = object ? ergo_cuda_allocate(cuda, bytes) : NULL;
    if (values)
        return memcpy(object, &values, sizeof values);
    free(object);
    return NULL;
}

static size_t part_bytes(size_t count, size_t size)
{
    return ergo_cuda_ceiling(count * size, PART_ALIGNMENT) * PART_ALIGNMENT;
}

static ergo_buffer *buffer_create(ergo_backend *backend, size_t elements)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    return create(cuda, sizeof(ergo_buffer), elements * ergo_dtype_size(cuda->type));
}

static ergo_linear *linear_create(ergo_backend *backend, const float *weight, const float *bias,
                                  size_t outputs, size_t inputs)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    const size_t size = ergo_dtype_size(cuda->type);
    const size_t narrow_at = part_bytes(outputs * inputs, size);
    const size_t wide_at = narrow_at + part_bytes(outputs, size);
    ergo_linear *map = create(cuda, sizeof *map, wide_at + outputs * sizeof(float));
    if (!map)
        return NULL;
    map->narrow_bias = (char *)map->weight + narrow_at;
    map->bias = (void *)((char *)map->weight + wide_at);
    import_dense(cuda, map->weight, weight, ERGO_F32, outputs, inputs);
    import_dense(cuda, map->narrow_bias, bias, ERGO_F32, 1, outputs);
    import_floats(cuda, map->bias, bias, outputs);
    return map;
}

static ergo_norm *norm_create(ergo_backend *backend, const float *gain, const float *shift,
                              size_t width, float epsilon)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    ergo_norm *norm = create(cuda, sizeof *norm, 2 * width * sizeof(float));
    if (!norm)
        return NULL;
    norm->shift = norm->gain + width;
    norm->epsilon = epsilon;
    import_floats(cuda, norm->gain, gain, width);
    import_floats(cuda, norm->shift, shift, width);
    return norm;
}

static ergo_table *table_create(ergo_backend *backend, const ergo_stored *values)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    ergo_table *table =
        create(cuda, sizeof *table, values->rows * values->columns * ergo_dtype_size(cuda->type));
    if (table)
        import_dense(cuda, table->values, values->data, values->dtype, values->rows,
                     values->columns);
    return table;
}

static void release(ergo_backend *backend, void *object)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    if (!object)
        return;
    ergo_cuda_submit(backend);
    ergo_cuda_wait(cuda);
    for (mirror **link = &cuda->memory->mirrors; *link; link = &(*link)->next)
        if ((*link)->host == object) {
            mirror *it = *link;
            *link = it->next;
            free_mirror(it);
            return;
        }
    void *values;
    memcpy(&values, object, sizeof values);
    cudaFree(values);
    free(object);
}

void ergo_cuda_memory_ops(ergo_ops *ops)
{
    ops->buffer_create = buffer_create;
    ops->linear_create = linear_create;
    ops->norm_create = norm_create;
    ops->table_create = table_create;
    ops->mirror_create = mirror_create;
    ops->release = release;
    ops->mirror_send = mirror_send;
    ops->mirror_fetch = mirror_fetch;
    ops->upload = upload;
    ops->download = download_rows;
}
