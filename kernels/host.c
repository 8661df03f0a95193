#include "kernels/host.h"

#include <stdlib.h>
#include <string.h>

const ergo_ops *const ergo_host_backends[ERGO_HOST_BACKENDS] = {
    &ergo_ops_avx512vnni, &ergo_ops_amx,      &ergo_ops_avx512,
    &ergo_ops_avx2,       &ergo_ops_portable, &ergo_ops_ref};

bool ergo_host_has_precision(const ergo_ops *ops, const char *precision)
{
    if (strcmp(precision, "bf16") == 0)
        return ops == &ergo_ops_amx;
    if (strcmp(precision, "int8") == 0)
        return ops->drafts != NULL;
    return strcmp(precision, "f32") == 0 || ops != &ergo_ops_ref;
}

void *ergo_host_allocate(size_t bytes)
{
    void *memory;
    return posix_memalign(&memory, 64, bytes ? bytes : 1) == 0 ? memory : NULL;
}

bool ergo_host_always(void)
{
    return true;
}

ergo_buffer *ergo_host_buffer_create(ergo_backend *backend, size_t elements)
{
    (void)backend;
    return ergo_host_allocate(elements * sizeof(float));
}

ergo_norm *ergo_host_norm_create(ergo_backend *backend, const float *gain, const float *shift,
                                 size_t width, float epsilon)
{
    (void)backend;
    ergo_norm *norm = malloc(sizeof *norm + 2 * width * sizeof(float));
    if (norm) {
        norm->epsilon = epsilon;
        memcpy(norm->values, gain, width * sizeof(float));
        memcpy(norm->values + width, shift, width * sizeof(float));
    }
    return norm;
}

ergo_table *ergo_host_table_create(ergo_backend *backend, const ergo_stored *values)
{
    (void)backend;
    ergo_table *table = malloc(sizeof *table);
    if (table)
        table->values = *values;
    return table;
}

void *ergo_host_mirror_create(ergo_backend *backend, size_t bytes)
{
    (void)backend;
    return ergo_host_allocate(bytes);
}

void ergo_host_release(ergo_backend *backend, void *object)
{
    (void)backend;
    free(object);
}

void ergo_host_mirror_send(ergo_backend *backend, const void *part, size_t bytes)
{
    (void)backend, (void)part, (void)bytes;
}

void ergo_host_mirror_fetch(ergo_backend *backend, void *part, size_t bytes)
{
    (void)backend, (void)part, (void)bytes;
}

void ergo_host_upload(ergo_backend *backend, ergo_tensor to, const float *from)
{
    (void)backend;
    for (size_t r = 0; r < to.rows; r++)
        memcpy(ergo_host_row(to, r), from + r * to.columns, to.columns * sizeof *from);
}

void ergo_host_download(ergo_backend *backend, float *to, ergo_tensor from)
{
    (void)backend;
    for (size_t r = 0; r < from.rows; r++)
        memcpy(to + r * from.columns, ergo_host_row(from, r), from.columns * sizeof *to);
}

ergo_fault ergo_host_finish(ergo_backend *backend, const char **why)
{
    (void)backend, (void)why;
    return ERGO_FAULT_NONE;
}
