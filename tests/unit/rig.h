/* Runs a case on a back end, and holds it to the reference.
 *
 * A case runs on strided views inside one seeded buffer, and the whole buffer is compared, so a
 * write outside the output shows too. */
#ifndef ERGO_TESTS_RIG_H
#define ERGO_TESTS_RIG_H

#include "kernels/ops.h"

enum { ROOM = 1 << 18, MAPS = 1 << 16, MIRROR_BYTES = 1 << 20 };

/* The same for a back end and the reference that it is held to. */
typedef struct {
    const char *precision;
    float tolerance;
    bool narrow;       /* Inputs are such that 16 bits of either kind hold them exactly. */
    bool aligned;      /* Views start at multiples of 16 bytes, where a GPU has faster kernels. */
    ergo_backend *gpu; /* Opened once for all cases, since that is slow. */
} rig_setting;

extern rig_setting setting;

typedef struct {
    const ergo_ops *ops;
    ergo_backend *backend;
    ergo_buffer *buffer;
    char *mirror;
    size_t used, mirrored;
    uint32_t seed;
    float *values; /* [ROOM + MAPS] The buffer and then the maps, once the case has run. */
} rig;

typedef struct {
    size_t rows, width, other;
    int variant;
} shape;

#define DO(r, operation, ...) (r)->ops->operation((r)->backend, __VA_ARGS__)

/* Fill `values` with numbers up to `scale` in size, and return it. */
float *seeded(rig *r, float *values, size_t count, float scale);

/* The next unused part of the buffer. */
ergo_tensor view(rig *r, size_t rows, size_t columns);

/* A copy that the back end can read. */
void *mirror(rig *r, const void *from, size_t bytes);

/* Wait for the back end, and fail on its fault. */
void settle(rig *r);

/* Skip the test on a processor that cannot run `ops`. */
void need(const ergo_ops *ops);

/* The rig's `values` after one case. The caller frees them. */
float *outcome(const ergo_ops *ops, size_t threads, void (*run)(rig *, shape), shape s);

void compare(const ergo_ops *ops, void (*run)(rig *, shape), const shape *cases, size_t count);

#endif
