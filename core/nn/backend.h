/* What a device is made of. Private to the networks in core/. */
#ifndef ERGO_NN_BACKEND_H
#define ERGO_NN_BACKEND_H

#include "core/nn/device.h"
#include "kernels/ops.h"

struct ergo_device {
    const ergo_ops *ops;
    ergo_backend *backend;
    ergo_device_info info;
    char name[32];
    ergo_error no_gpu, mismatch;
};

/* Queue an operation of kernels/ops.h. */
#define ERGO_DO(device, operation, ...) (device)->ops->operation((device)->backend, __VA_ARGS__)

#define ERGO_NO_TENSOR ((ergo_tensor){0})

/* The start of a buffer, as a dense matrix. */
static inline ergo_tensor ergo_shape(ergo_buffer *buffer, size_t rows, size_t columns)
{
    return (ergo_tensor){buffer, 0, rows, columns, columns};
}

/* A GPU replays a pass whose counts it has met before, so a pass rounds its counts up, and fills
 * its lists with entries that do nothing. This is a multiple of `step`, and for a large count at
 * most an eighth more. It never falls as `count` grows. On the CPU it is `count`. */
size_t ergo_device_pad(const ergo_device *device, size_t count, size_t step);

/* Have the device start on what is queued, while the host goes on. */
void ergo_device_submit(const ergo_device *device);

/* Wait for the device. A fault is ERGO_NO_MEMORY or ERGO_DEVICE. */
ergo_status ergo_device_finish(const ergo_device *device, ergo_error *err);

static inline void ergo_pause_now(const ergo_pause *pause)
{
    if (pause && pause->call)
        pause->call(pause->context);
}

/* A mirror that a pass fills from its start with the lists that describe a batch. */
typedef struct {
    char *bytes;
    size_t used, size;
} ergo_lists;

/* Room for `count` items, each a multiple of four bytes. The owner of the lists has made sure of
 * it. */
void *ergo_lists_take(ergo_lists *lists, size_t count, size_t size);
#define ERGO_LIST(lists, type, count) ((type *)ergo_lists_take(lists, count, sizeof(type)))

/* Room for `padded` items, of which those past `count` are filled with the byte `filler`. */
void *ergo_lists_take_padded(ergo_lists *lists, size_t count, size_t padded, size_t size,
                             int filler);
/* Padded with zeros: an empty span or segment, or a table's first row. */
#define ERGO_LIST_PADDED(lists, type, count, padded) \
    ((type *)ergo_lists_take_padded(lists, count, padded, sizeof(type), 0))
/* A list for copy(), padded with ERGO_ZERO_ROW. */
#define ERGO_LIST_ROWS(lists, count, padded) \
    ((uint32_t *)ergo_lists_take_padded(lists, count, padded, sizeof(uint32_t), 0xff))

#endif
