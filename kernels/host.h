/* What the back ends that run on the host share: f32 buffers, and mirrors that are their own twins.
 * Every object is one allocation. Operations have finished when they return. */
#ifndef ERGO_KERNELS_HOST_H
#define ERGO_KERNELS_HOST_H

#include "kernels/ops.h"

struct ergo_norm {
    float epsilon;
    float values[]; /* The gain, then the shift. */
};

struct ergo_table {
    ergo_stored values;
};

extern const ergo_ops ergo_ops_amx, ergo_ops_avx512vnni, ergo_ops_avx512, ergo_ops_avx2,
    ergo_ops_portable, ergo_ops_ref;

static inline float *ergo_host_row(ergo_tensor t, size_t row)
{
    return (float *)t.buffer + t.offset + row * t.stride;
}

/* The row of k and v that holds a segment's key number `i`. */
static inline size_t ergo_segment_key(const ergo_segment *segment, size_t i)
{
    return i < segment->prefix.count ? segment->prefix.first + i
                                     : segment->keys.first + i - segment->prefix.count;
}

/* Aligned to a cache line, and untouched, so that it is resident only once it is used. */
void *ergo_host_allocate(size_t bytes);

bool ergo_host_always(void);
ergo_buffer *ergo_host_buffer_create(ergo_backend *backend, size_t elements);
ergo_norm *ergo_host_norm_create(ergo_backend *backend, const float *gain, const float *shift,
                                 size_t width, float epsilon);
ergo_table *ergo_host_table_create(ergo_backend *backend, const ergo_stored *values);
void *ergo_host_mirror_create(ergo_backend *backend, size_t bytes);
void ergo_host_release(ergo_backend *backend, void *object);
void ergo_host_mirror_send(ergo_backend *backend, const void *part, size_t bytes);
void ergo_host_mirror_fetch(ergo_backend *backend, void *part, size_t bytes);
void ergo_host_upload(ergo_backend *backend, ergo_tensor to, const float *from);
void ergo_host_download(ergo_backend *backend, float *to, ergo_tensor from);
ergo_fault ergo_host_finish(ergo_backend *backend, const char **why);

/* Those functions, as members of a table. */
#define ERGO_HOST_MEMORY_OPS                                                          \
    .buffer_create = ergo_host_buffer_create, .norm_create = ergo_host_norm_create,   \
    .table_create = ergo_host_table_create, .mirror_create = ergo_host_mirror_create, \
    .release = ergo_host_release, .mirror_send = ergo_host_mirror_send,               \
    .mirror_fetch = ergo_host_mirror_fetch, .upload = ergo_host_upload,               \
    .download = ergo_host_download, .finish = ergo_host_finish

#endif
