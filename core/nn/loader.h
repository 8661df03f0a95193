/* Putting a model's weights and a pass's workspace on a device. Private to the networks in core/.
 *
 * The first failure sticks, and later calls do nothing and return NULL. So a network is loaded as
 * a plain list, and the status is read once at its end.
 *
 * Names are those of train/. One that starts with "encoder." is read from the pretrained encoder,
 * with the model's LoRA update added, unless the model holds a whole encoder. */
#ifndef ERGO_NN_LOADER_H
#define ERGO_NN_LOADER_H

#include "core/nn/backend.h"
#include "core/nn/model.h"

/* The most that a batch may be asked to hold. It keeps every index within 32 bits. */
enum { ERGO_MAX_BATCH_TOKENS = 1 << 20 };

/* All that a runner holds on its device, and the host memory that goes with it. */
typedef struct {
    const ergo_device *device;
    ergo_arena arena;
    ERGO_VEC(void *) objects;
    ERGO_VEC(const void *) weights; /* Those of the objects that are, in the order of loading. */
} ergo_holdings;

void ergo_holdings_release(ergo_holdings *holdings);

typedef struct {
    const ergo_model *model;
    ergo_holdings *holdings;
    /* If set, weights are not loaded, but taken in turn from these holdings of the same network. */
    const ergo_holdings *lender;
    size_t n_borrowed;
    ergo_status status;
    ergo_error *err;
    ergo_arena names;
    float *staging;
    size_t staging_count;
} ergo_loader;

/* Start loading into the empty `holdings`. More than ERGO_MAX_BATCH_TOKENS fails. */
ergo_loader ergo_loader_begin(const ergo_model *model, const ergo_device *device,
                              size_t max_batch_tokens, ergo_holdings *holdings, ergo_error *err);
ergo_status ergo_loader_end(ergo_loader *loader);

/* "SCOPE.NAME", valid until the loader ends. */
const char *ergo_loader_name(ergo_loader *loader, const char *scope, const char *name);

/* NAME.weight and NAME.bias. */
const ergo_linear *ergo_load_linear(ergo_loader *loader, const char *name, size_t outputs,
                                    size_t inputs);
const ergo_norm *ergo_load_norm(ergo_loader *loader, const char *name, size_t width, float epsilon);

/* A map of values [outputs, inputs] and [outputs], which are copied. */
const ergo_linear *ergo_make_linear(ergo_loader *loader, const float *weight, const float *bias,
                                    size_t outputs, size_t inputs);

/* Several maps of one shape as one map, with their outputs side by side. `adapted` says that they
 * have LoRA updates. */
const ergo_linear *ergo_load_joined(ergo_loader *loader, const char *const *names, size_t count,
                                    size_t outputs, size_t inputs, bool adapted);

/* A draft (kernels/ops.h) of the map that ergo_load_joined() has just loaded. `channels` names the
 * tensor that describes its inputs. Drafts are never lent. */
const ergo_linear *ergo_load_draft(ergo_loader *loader, const char *channels, size_t outputs,
                                   size_t inputs);

const ergo_table *ergo_load_table(ergo_loader *loader, const char *name, size_t rows,
                                  size_t columns);

/* A table of values that outlive the holdings. */
const ergo_table *ergo_make_table(ergo_loader *loader, const ergo_stored *values);

ergo_buffer *ergo_reserve_buffer(ergo_loader *loader, size_t rows, size_t columns);
ergo_lists ergo_reserve_lists(ergo_loader *loader, size_t bytes);
void ergo_reserve_attention(ergo_loader *loader, size_t keys, size_t head_width);
/* The same, for attention that the device may have fused kernels for. */
void ergo_reserve_fused_attention(ergo_loader *loader, const ergo_attention_shape *shape);
/* Zeroed host memory. */
void *ergo_reserve_host(ergo_loader *loader, size_t count, size_t size);

#endif
