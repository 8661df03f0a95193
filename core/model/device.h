/* Where forward passes run. A device is used by one worker thread at a time. */
#ifndef ERGO_MODEL_DEVICE_H
#define ERGO_MODEL_DEVICE_H

#include <stddef.h>

#include "core/base/error.h"

typedef struct ergo_device ergo_device;

typedef struct {
    const char *name;      /* "auto", "cpu" or "cuda[:N]". NULL is "auto". */
    const char *precision; /* "auto", "f32", ... NULL is "auto". */
    const char *kernels;   /* "auto", "avx512", "avx2", "portable" or "ref". NULL is "auto". */
    size_t threads;        /* 0 is ergo_available_threads(). */
} ergo_device_options;

typedef struct {
    const char *name, *precision, *kernels; /* As chosen; never "auto". */
    size_t threads;
} ergo_device_info;

/* Called between the layers of a pass, on its thread. It may run a pass of another runner. */
typedef struct {
    void (*call)(void *context);
    void *context;
} ergo_pause;

/* The smaller of the affinity mask and the cgroup's quota; at least 1. */
size_t ergo_available_threads(void);

/* Errors     ERGO_INVALID: an unknown value. ERGO_DEVICE: not in this build or on this machine.
 * Ownership  Release *out with ergo_device_close(), which accepts NULL, after its runners. */
ergo_status ergo_device_open(const ergo_device_options *options, ergo_device **out,
                             ergo_error *err);
void ergo_device_close(ergo_device *device);

ergo_device_info ergo_device_describe(const ergo_device *device);

#endif
