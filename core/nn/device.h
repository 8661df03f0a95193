/* Where forward passes run. A device is used by one worker thread at a time. */
#ifndef ERGO_NN_DEVICE_H
#define ERGO_NN_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/error.h"

typedef struct ergo_device ergo_device;

typedef struct {
    const char *name;      /* "auto", "cpu" or "cuda[:N]". NULL is "auto". */
    const char *precision; /* "auto", "f32", ... NULL is "auto". */
    const char *kernels;   /* "auto", or a name in ergo_host_backends. NULL is "auto". */
    size_t threads;        /* 0 is ergo_available_threads(). */
} ergo_device_options;

typedef struct {
    const char *name, *precision, *kernels; /* As chosen; never "auto". */
    size_t threads;
} ergo_device_info;

/* Called between the operations of a pass, on its thread. It may run a pass of another runner. */
typedef struct {
    void (*call)(void *context);
    void *context;
} ergo_pause;

/* "auto" is the first GPU if it opens and no kernels are named, and else the CPU. A GPU may be
 * opened several times, for a stream each. The CPU's kernels are chosen as kernels.h says.
 *
 * Errors     ERGO_INVALID: an unknown value. ERGO_DEVICE: not in this build or on this machine.
 * Ownership  Release *out with ergo_device_close(), which accepts NULL, after its runners. */
ergo_status ergo_device_open(const ergo_device_options *options, ergo_device **out,
                             ergo_error *err);
void ergo_device_close(ergo_device *device);

ergo_device_info ergo_device_describe(const ergo_device *device);
bool ergo_device_is_gpu(const ergo_device *device);

/* Why "auto" took the CPU, or NULL. The status is ERGO_IO if the CUDA back end is not installed. */
const ergo_error *ergo_device_why_no_gpu(const ergo_device *device);

/* Which faster kernels failed their check against the reference, or NULL if none did. */
const ergo_error *ergo_device_mismatch(const ergo_device *device);

/* For a GPU alone. Its make, and what runs its attention; valid until the next call. */
const char *ergo_device_hardware(const ergo_device *device);
/* For a GPU alone. Use ergo's own attention in place of cuDNN's. False if it did already. */
bool ergo_device_fall_back(ergo_device *device);

#endif
