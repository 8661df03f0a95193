/* The AVX-512 and AMX kernels, built so that any processor runs them. */
#ifndef ERGO_TESTS_EMULATED_KERNELS_H
#define ERGO_TESTS_EMULATED_KERNELS_H

#include "kernels/ops.h"

extern const ergo_ops emulated_kernels;

#endif
