/* Choosing the kernels and the precision of the CPU. */
#ifndef ERGO_NN_KERNELS_H
#define ERGO_NN_KERNELS_H

#include "core/base/error.h"
#include "kernels/ops.h"

typedef struct {
    const ergo_ops *const *items; /* Fastest first. */
    size_t count;
    bool (*gains_from_int16)(const ergo_ops *ops);
} ergo_kernel_list;

typedef struct {
    const ergo_ops *ops;
    const char *precision;
    ergo_error
        mismatch; /* The first check that failed on the way. Its status is ERGO_OK if none. */
} ergo_kernel_choice;

/* Take the first of `list` that this processor runs, and whose results are the reference's.
 * `precision` is "f32", "int16", "bf16" or "int8" if the list has it, or NULL. NULL takes int16 if
 * the list says that it gains, and then int8, so long as each passes that check too.
 *
 * Errors     ERGO_DEVICE: none of the list passes, or has the precision. ERGO_NO_MEMORY. */
ergo_status ergo_kernels_choose(ergo_kernel_list list, const char *precision,
                                ergo_kernel_choice *out, ergo_error *err);

#endif
