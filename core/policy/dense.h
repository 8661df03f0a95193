/* A linear map of the policy's heads, which run on the host. */
#ifndef ERGO_POLICY_DENSE_H
#define ERGO_POLICY_DENSE_H

#include <stddef.h>

typedef struct {
    size_t inputs, outputs;
    const float *weight; /* [inputs, outputs]: transposed, so that the inner loop vectorises. */
    const float *bias;
} ergo_dense;

/* y = map(x) */
void ergo_dense_apply(const ergo_dense *map, const float *x, float *restrict y);

#endif
