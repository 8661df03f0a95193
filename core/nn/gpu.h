/* Finding the CUDA back end. It is a library of its own, so that ergo starts without CUDA. */
#ifndef ERGO_NN_GPU_H
#define ERGO_NN_GPU_H

#include "core/base/error.h"
#include "kernels/ops.h"

/* The table of libergo_cuda.so, which lies beside the real file that holds this code: the program,
 * or libergo.so. Once loaded, it stays loaded.
 *
 * Errors     ERGO_IO: there is no such file. ERGO_DEVICE: it does not load. */
ergo_status ergo_gpu_find(const ergo_ops **out, ergo_error *err);

#endif
