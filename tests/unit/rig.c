#include "tests/unit/rig.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "kernels/host.h"

rig_setting setting;

float *seeded(rig *r, float *values, size_t count, float scale)
{
    assert_non_null(values);
    for (size_t i = 0; i < count; i++) {
        r->seed = r->seed * 1664525 + 1013904223;
        values[i] = scale * ((float)(r->seed >> 8) * 0x1p-23f - 1);
        if (setting.narrow) {
            const float unit = ldexpf(1, ilogbf(scale) - 7);
            values[i] = truncf(values[i] / unit) * unit;
        }
    }
    return values;
}

ergo_tensor view(rig *r, size_t rows, size_t columns)
{
    const ergo_tensor t = {r->buffer, setting.aligned ? (r->used | 7) + 1 : r->used + 1, rows,
                           columns, columns + (setting.aligned ? 8 : 3)};
    r->used = t.offset + rows * t.stride;
    assert_true(r->used <= ROOM);
    return t;
}

void *mirror(rig *r, const void *from, size_t bytes)
{
    void *to = memcpy(r->mirror + r->mirrored, from, bytes);
    r->mirrored += bytes;
    DO(r, mirror_send, to, bytes);
    return to;
}

void settle(rig *r)
{
    const char *why;
    if (DO(r, finish, &why) != ERGO_FAULT_NONE)
        fail_msg("%s", why);
}

void need(const ergo_ops *ops)
{
    if (!ops->available()) {
        print_message("this processor cannot run %s\n", ops->name);
        skip();
    }
}

float *outcome(const ergo_ops *ops, size_t threads, void (*run)(rig *, shape), shape s)
{
    const char *why;
    const ergo_backend_options options = {threads, 0, setting.precision};
    rig r = {ops, ops->submit ? setting.gpu : ops->open(&options, &why),
             .values = calloc(ROOM + MAPS, sizeof(float))};
    r.buffer = DO(&r, buffer_create, ROOM);
    r.mirror = DO(&r, mirror_create, MIRROR_BYTES);
    const ergo_tensor whole = {r.buffer, 0, 1, ROOM, ROOM};
    DO(&r, upload, whole, seeded(&r, r.values, ROOM, 2));
    run(&r, s);
    DO(&r, download, r.values, whole);
    settle(&r);
    DO(&r, release, r.mirror);
    DO(&r, release, r.buffer);
    if (!ops->submit)
        ops->close(r.backend);
    return r.values;
}

void compare(const ergo_ops *ops, void (*run)(rig *, shape), const shape *cases, size_t count)
{
    need(ops);
    for (size_t c = 0; c < count; c++) {
        float *wanted = outcome(&ergo_ops_ref, 1, run, cases[c]);
        float *got = outcome(ops, 1, run, cases[c]);
        float *threaded = ops->submit ? got : outcome(ops, 3, run, cases[c]);
        for (size_t i = 0; i < ROOM + MAPS; i++)
            if (!(fabsf(got[i] - wanted[i]) <= setting.tolerance * (1 + fabsf(wanted[i]))) ||
                got[i] != threaded[i])
                fail_msg("%s, case %zu, element %zu: %g, or %g on three threads, for %g", ops->name,
                         c, i, (double)got[i], (double)threaded[i], (double)wanted[i]);
        free(wanted);
        if (threaded != got)
            free(threaded);
        free(got);
    }
}
