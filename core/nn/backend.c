#include "core/nn/backend.h"

#include <assert.h>
#include <string.h>

enum { SIZES_AN_OCTAVE = 8 };

size_t ergo_device_pad(const ergo_device *device, size_t count, size_t step)
{
    if (!ergo_device_is_gpu(device))
        return count;
    while (count > step * 2 * SIZES_AN_OCTAVE)
        step *= 2;
    return (count + step - 1) / step * step;
}

void ergo_device_submit(const ergo_device *device)
{
    if (device->ops->submit)
        device->ops->submit(device->backend);
}

ergo_status ergo_device_finish(const ergo_device *device, ergo_error *err)
{
    const char *why = "";
    const ergo_fault fault = ERGO_DO(device, finish, &why);
    if (fault == ERGO_FAULT_NONE)
        return ERGO_OK;
    if (fault == ERGO_FAULT_MEMORY)
        return ergo_fail(err, ERGO_NO_MEMORY, "the device ran out of memory: %s", why);
    return ergo_fail(err, ERGO_DEVICE, "the device failed: %s", why);
}

void *ergo_lists_take(ergo_lists *lists, size_t count, size_t size)
{
    assert(size % 4 == 0 && count * size <= lists->size - lists->used);
    lists->used += count * size;
    return lists->bytes + lists->used - count * size;
}

void *ergo_lists_take_padded(ergo_lists *lists, size_t count, size_t padded, size_t size,
                             int filler)
{
    char *list = ergo_lists_take(lists, padded, size);
    memset(list + count * size, filler, (padded - count) * size);
    return list;
}
