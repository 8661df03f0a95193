/* A safetensors file. Tensors are copied out and never mapped, so that writing to the file cannot
 * change a model that is loaded. Every error names the file. */
#ifndef ERGO_NN_SAFETENSORS_H
#define ERGO_NN_SAFETENSORS_H

#include "core/base/arena.h"
#include "kernels/ops.h"

typedef struct ergo_safetensors ergo_safetensors;

/* Open a file, checking every tensor's place and size against it.
 *
 * Errors     ERGO_IO: unreadable. ERGO_INVALID: malformed or cut short.
 * Ownership  Release *out with ergo_safetensors_close(), which accepts NULL.
 * Threads    Any. Once the file has been written to, reading a tensor is ERGO_IO. */
ergo_status ergo_safetensors_open(const char *path, ergo_safetensors **out, ergo_error *err);
void ergo_safetensors_close(ergo_safetensors *file);

bool ergo_safetensors_has(const ergo_safetensors *file, const char *name);

/* How a tensor is stored, with no data. Its last dimension is its columns, and
 * the others make its rows. Missing, of another shape, or not f32, f16 or bf16 is ERGO_INVALID. */
ergo_status ergo_safetensors_find(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, ergo_stored *out, ergo_error *err);

/* That tensor's bytes, as they are stored. */
ergo_status ergo_safetensors_copy(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, void *out, ergo_error *err);

/* That tensor as f32. With `out` NULL it is only checked. A value that is not finite is
 * ERGO_INVALID too. */
ergo_status ergo_safetensors_read(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, float *out, ergo_error *err);

#endif
