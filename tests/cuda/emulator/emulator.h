/* A stand-in for a GPU and its libraries, so that the CUDA back end's own source runs on the host.
 * It shows that the code is right under the documented rules. It is not a GPU run.
 *
 *     kernels.cpp the kernels, compiled for the host
 *     threads.c   runs a kernel's blocks one by one, each thread as a fiber
 *     runtime.c   memory, streams that run nothing until they are waited for, events and graphs
 *     cublas.c, cudnn.c   the library calls, by their documented layouts
 *
 * What the docs forbid, or leave undefined, ends the process with "emulator: ...". New memory holds
 * NaNs, and each allocation is a block of the heap, so AddressSanitizer sees a kernel's overrun. */
#ifndef ERGO_TESTS_CUDA_EMULATOR_H
#define ERGO_TESTS_CUDA_EMULATOR_H

#include <cuda_runtime_api.h>

#include "kernels/cuda/args.h"

#ifdef __cplusplus
extern "C" {
#endif

void emulator_refuse(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
#define REQUIRE(condition) \
    ((condition) ? (void)0 : emulator_refuse("%s: the rule %s is broken", __func__, #condition))

/* A test's wishes: words such as "gpus=2" in the file that EMULATOR_SETTINGS names, which may
 * change at any time. A word with no value is 1. */
long emulator_setting(const char *name, long otherwise);

/* Threads (threads.c). */

extern uint3 threadIdx, blockIdx, blockDim, gridDim;
extern void *emulator_shared;

typedef void emulator_kernel(ergo_cuda_args args);
void emulator_run(emulator_kernel *kernel, const ergo_cuda_args *args, dim3 grid, unsigned threads,
                  size_t shared_bytes);
void emulator_sync_block(void);
void emulator_sync_warp(void);

enum { EMULATOR_SHARE_BYTES = 32 };
/* Room for each lane to leave so many bytes for the others, before the warp next meets. */
void *emulator_shares(void);

/* The runtime (runtime.c). */

int emulator_device(void);
/* Whether `bytes` from `pointer` lie in one allocation of the current device. */
bool emulator_on_device(const void *pointer, size_t bytes);
/* Have the stream, or the graph that it is capturing, call `run` on a copy of `payload`. */
cudaError_t emulator_enqueue(cudaStream_t stream, void (*run)(const void *payload),
                             const void *payload, size_t bytes);

/* Element `index` of an array of `type` (kernels.cpp). */
float emulator_read(ergo_dtype type, const void *values, size_t index);
void emulator_write(ergo_dtype type, void *values, size_t index, float value);

#ifdef __cplusplus
}
#endif

#endif
