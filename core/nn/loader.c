#include "core/nn/loader.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/nn/model_parts.h"

void ergo_holdings_release(ergo_holdings *holdings)
{
    for (size_t i = holdings->objects.count; i-- > 0;)
        ERGO_DO(holdings->device, release, holdings->objects.items[i]);
    ergo_arena_free(&holdings->arena);
}

ergo_loader ergo_loader_begin(const ergo_model *model, const ergo_device *device,
                              size_t max_batch_tokens, ergo_holdings *holdings, ergo_error *err)
{
    ergo_loader loader = {.model = model, .holdings = holdings, .err = err};
    holdings->device = device;
    if (max_batch_tokens > ERGO_MAX_BATCH_TOKENS)
        loader.status = ergo_fail(err, ERGO_INVALID, "--max-batch-tokens is %zu; the limit is %d",
                                  max_batch_tokens, ERGO_MAX_BATCH_TOKENS);
    return loader;
}

static void drop_staging(ergo_loader *loader)
{
    if (loader->staging)
        munmap(loader->staging, loader->staging_count * sizeof(float));
    loader->staging = NULL;
    loader->staging_count = 0;
}

ergo_status ergo_loader_end(ergo_loader *loader)
{
    drop_staging(loader);
    ergo_arena_free(&loader->names);
    ergo_error fault;
    const ergo_status status = ergo_device_finish(loader->holdings->device, &fault);
    /* A device that has failed makes no more objects, which looks like a lack of memory. */
    if (status == ERGO_OK || (loader->status != ERGO_OK && loader->status != ERGO_NO_MEMORY))
        return loader->status;
    *loader->err = fault;
    return status;
}

const char *ergo_loader_name(ergo_loader *loader, const char *scope, const char *name)
{
    return ergo_arena_format(&loader->names, "%s.%s", scope, name);
}

static void run_out(ergo_loader *loader)
{
    loader->status = ergo_fail(loader->err, ERGO_NO_MEMORY,
                               "there is no room for the model and its workspace; free some memory "
                               "or lower --max-batch-tokens");
}

static void *hold(ergo_loader *loader, void *object)
{
    ergo_holdings *holdings = loader->holdings;
    if (object && ERGO_RESERVE(&holdings->arena, &holdings->objects, 1))
        return holdings->objects.items[holdings->objects.count++] = object;
    if (object)
        ERGO_DO(holdings->device, release, object);
    run_out(loader);
    return NULL;
}

/* Make a device object unless loading has failed, and hold it. */
#define CREATE(loader, ...) \
    ((loader)->status ? NULL : hold(loader, ERGO_DO((loader)->holdings->device, __VA_ARGS__)))

/* Note that `object` is a weight, which a twin may borrow. */
static const void *keep_weight(ergo_loader *loader, const void *object)
{
    ergo_holdings *holdings = loader->holdings;
    if (object && ERGO_RESERVE(&holdings->arena, &holdings->weights, 1))
        holdings->weights.items[holdings->weights.count++] = object;
    else if (object)
        run_out(loader);
    return object;
}

static const void *borrow(ergo_loader *loader)
{
    assert(loader->status != ERGO_OK || loader->n_borrowed < loader->lender->weights.count);
    return loader->status ? NULL : loader->lender->weights.items[loader->n_borrowed++];
}

/* Room for one tensor on its way. It is mapped, so that the system gets all of it back. */
static float *stage(ergo_loader *loader, size_t count)
{
    if (loader->status == ERGO_OK && count > loader->staging_count) {
        drop_staging(loader);
        void *room = mmap(NULL, count * sizeof(float), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED) {
            run_out(loader);
        } else {
            loader->staging = room;
            loader->staging_count = count;
        }
    }
    return loader->status ? NULL : loader->staging;
}

typedef struct {
    const ergo_safetensors *file;
    const char *name;
} source;

/* Checkpoints may put the architecture before each name, and old ones say gamma and beta. */
static source locate(ergo_loader *loader, const char *name)
{
    static const char scope[] = "encoder.";
    static const char *const prefixes[] = {"", "roberta.", "bert."};
    const ergo_model *model = loader->model;
    if (!model->pretrained || strncmp(name, scope, sizeof scope - 1) != 0 || strstr(name, ".lora_"))
        return (source){model->weights, name};
    name += sizeof scope - 1;
    const char *leaf = strrchr(name, '.');
    const char *leaves[] = {leaf, strcmp(leaf, ".weight") == 0 ? ".gamma" : ".beta"};
    for (size_t i = 0; i < ERGO_COUNT(prefixes) * ERGO_COUNT(leaves); i++) {
        const char *variant = ergo_arena_format(&loader->names, "%s%.*s%s", prefixes[i / 2],
                                                (int)(leaf - name), name, leaves[i % 2]);
        if (ergo_safetensors_has(model->pretrained, variant))
            return (source){model->pretrained, variant};
    }
    return (source){model->pretrained, name};
}

static ergo_stored find(ergo_loader *loader, const char *name, size_t rows, size_t columns)
{
    ergo_stored stored = {0};
    const source from = locate(loader, name);
    if (loader->status == ERGO_OK)
        loader->status =
            ergo_safetensors_find(from.file, from.name, rows, columns, &stored, loader->err);
    return stored;
}

static void read_values(ergo_loader *loader, const char *name, size_t rows, size_t columns,
                        float *out)
{
    const source from = locate(loader, name);
    if (loader->status == ERGO_OK)
        loader->status =
            ergo_safetensors_read(from.file, from.name, rows, columns, out, loader->err);
}

const ergo_linear *ergo_load_joined(ergo_loader *loader, const char *const *names, size_t count,
                                    size_t outputs, size_t inputs, bool adapted)
{
    if (loader->lender)
        return borrow(loader);
    const size_t rank = adapted ? loader->model->lora.rank : 0;
    /* Sizes come from a config.json, so the file must bear them out before room is made. */
    find(loader, ergo_loader_name(loader, names[0], "weight"), outputs, inputs);
    if (rank)
        find(loader, ergo_loader_name(loader, names[0], "lora_a"), rank, inputs);
    /* The last 2 · `inputs` are for the channels of ergo_load_draft(). */
    float *weights =
        stage(loader, count * outputs * (inputs + 1) + rank * (inputs + outputs) + 2 * inputs);
    if (!weights)
        return NULL;
    float *biases = weights + count * outputs * inputs;
    float *a = biases + count * outputs, *b = a + rank * inputs;
    for (size_t i = 0; i < count; i++) {
        float *weight = weights + i * outputs * inputs;
        read_values(loader, ergo_loader_name(loader, names[i], "weight"), outputs, inputs, weight);
        read_values(loader, ergo_loader_name(loader, names[i], "bias"), 1, outputs,
                    biases + i * outputs);
        if (!rank)
            continue;
        read_values(loader, ergo_loader_name(loader, names[i], "lora_a"), rank, inputs, a);
        read_values(loader, ergo_loader_name(loader, names[i], "lora_b"), outputs, rank, b);
        ergo_add_product(weight, b, a, (float)(loader->model->lora.alpha / (double)rank), outputs,
                         rank, inputs);
    }
    return ergo_make_linear(loader, weights, biases, count * outputs, inputs);
}

const ergo_linear *ergo_load_draft(ergo_loader *loader, const char *channels, size_t outputs,
                                   size_t inputs)
{
    if (loader->status != ERGO_OK)
        return NULL;
    float *weights = loader->staging, *biases = weights + outputs * inputs;
    read_values(loader, channels, 2, inputs, biases + outputs);
    return CREATE(loader, draft_create, weights, biases, biases + outputs, outputs, inputs);
}

const ergo_linear *ergo_make_linear(ergo_loader *loader, const float *weight, const float *bias,
                                    size_t outputs, size_t inputs)
{
    if (loader->lender)
        return borrow(loader);
    return keep_weight(loader, CREATE(loader, linear_create, weight, bias, outputs, inputs));
}

const ergo_linear *ergo_load_linear(ergo_loader *loader, const char *name, size_t outputs,
                                    size_t inputs)
{
    return ergo_load_joined(loader, &name, 1, outputs, inputs, false);
}

const ergo_norm *ergo_load_norm(ergo_loader *loader, const char *name, size_t width, float epsilon)
{
    if (loader->lender)
        return borrow(loader);
    float *gain = stage(loader, 2 * width);
    if (!gain)
        return NULL;
    read_values(loader, ergo_loader_name(loader, name, "weight"), 1, width, gain);
    read_values(loader, ergo_loader_name(loader, name, "bias"), 1, width, gain + width);
    return keep_weight(loader, CREATE(loader, norm_create, gain, gain + width, width, epsilon));
}

const ergo_table *ergo_load_table(ergo_loader *loader, const char *name, size_t rows,
                                  size_t columns)
{
    if (loader->lender)
        return borrow(loader);
    ergo_stored stored = find(loader, name, rows, columns);
    const source from = locate(loader, name);
    /* A pretrained table is large, and its SHA-256 vouches for it. */
    if (from.file == loader->model->weights)
        read_values(loader, name, rows, columns, NULL);
    /* A GPU makes its own copy, and the CPU borrows this one. */
    void *values = ergo_device_is_gpu(loader->holdings->device)
                       ? stage(loader, rows * columns)
                       : ergo_reserve_host(loader, rows * columns, ergo_dtype_size(stored.dtype));
    if (loader->status == ERGO_OK)
        loader->status =
            ergo_safetensors_copy(from.file, from.name, rows, columns, values, loader->err);
    stored.data = values;
    return ergo_make_table(loader, &stored);
}

const ergo_table *ergo_make_table(ergo_loader *loader, const ergo_stored *values)
{
    return loader->lender ? borrow(loader)
                          : keep_weight(loader, CREATE(loader, table_create, values));
}

ergo_buffer *ergo_reserve_buffer(ergo_loader *loader, size_t rows, size_t columns)
{
    return CREATE(loader, buffer_create, rows * columns);
}

ergo_lists ergo_reserve_lists(ergo_loader *loader, size_t bytes)
{
    return (ergo_lists){.bytes = CREATE(loader, mirror_create, bytes), .size = bytes};
}

void ergo_reserve_attention(ergo_loader *loader, size_t keys, size_t head_width)
{
    if (loader->status == ERGO_OK && !ERGO_DO(loader->holdings->device, reserve, keys, head_width))
        run_out(loader);
}

void ergo_reserve_fused_attention(ergo_loader *loader, const ergo_attention_shape *shape)
{
    const ergo_device *device = loader->holdings->device;
    ergo_reserve_attention(loader, shape->keys, shape->head_width);
    if (loader->status == ERGO_OK && device->ops->expect && !ERGO_DO(device, expect, shape))
        run_out(loader);
}

void *ergo_reserve_host(ergo_loader *loader, size_t count, size_t size)
{
    if (loader->status != ERGO_OK)
        return NULL;
    void *room = ergo_arena_array(&loader->holdings->arena, count, size);
    if (!room)
        run_out(loader);
    return room;
}
