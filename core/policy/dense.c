#include "core/policy/dense.h"

#include <string.h>

void ergo_dense_apply(const ergo_dense *map, const float *x, float *restrict y)
{
    const size_t n = map->outputs;
    memcpy(y, map->bias, n * sizeof *y);
    size_t i = 0;
    for (; i + 4 <= map->inputs; i += 4) {
        const float *w = map->weight + i * n, a = x[i], b = x[i + 1], c = x[i + 2], d = x[i + 3];
        for (size_t o = 0; o < n; o++)
            y[o] += a * w[o] + b * w[n + o] + c * w[2 * n + o] + d * w[3 * n + o];
    }
    for (; i < map->inputs; i++)
        for (size_t o = 0; o < n; o++)
            y[o] += x[i] * map->weight[i * n + o];
}
