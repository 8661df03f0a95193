#include "core/nn/encoder.h"

#include "core/nn/model_parts.h"

enum { ROW_STEP = 64, SEGMENT_STEP = 8 };

typedef struct {
    const ergo_linear *qkv, *attention_out, *feed_in, *feed_out;
    const ergo_norm *attention_norm, *feed_norm;
} layer;

struct ergo_encoder {
    const ergo_model *model;
    const ergo_device *device;
    const ergo_table *words, *positions, *types;
    const ergo_norm *embedding_norm;
    layer *layers;
    size_t rows;
    ergo_buffer *states, *spare; /* [max_rows, width] */
    ergo_buffer *wide;           /* Queries, keys and values; then the feed-forward's inside. */
};

static layer load_layer(ergo_loader *loader, size_t index)
{
    const ergo_model *model = loader->model;
    const size_t width = model->info.width, inner = model->inner;
    const bool adapted = index >= model->lora.first_layer;
    const char *scope = ergo_arena_format(&loader->names, "encoder.encoder.layer.%zu", index);
    const char *names[] = {"attention.self.query",       "attention.self.key",
                           "attention.self.value",       "attention.output.dense",
                           "intermediate.dense",         "output.dense",
                           "attention.output.LayerNorm", "output.LayerNorm"};
    for (size_t i = 0; i < ERGO_COUNT(names); i++)
        names[i] = ergo_loader_name(loader, scope, names[i]);
    layer l;
    l.qkv = ergo_load_joined(loader, &names[0], 3, width, width, adapted);
    l.attention_out = ergo_load_joined(loader, &names[3], 1, width, width, adapted);
    l.feed_in = ergo_load_joined(loader, &names[4], 1, inner, width, adapted);
    l.feed_out = ergo_load_joined(loader, &names[5], 1, width, inner, adapted);
    l.attention_norm = ergo_load_norm(loader, names[6], width, (float)model->epsilon);
    l.feed_norm = ergo_load_norm(loader, names[7], width, (float)model->epsilon);
    return l;
}

ergo_encoder *ergo_encoder_load(ergo_loader *loader, size_t max_rows)
{
    const ergo_model *model = loader->model;
    const size_t width = model->info.width;
    ergo_encoder *e = ergo_reserve_host(loader, 1, sizeof *e);
    layer *layers = ergo_reserve_host(loader, model->info.layers, sizeof *layers);
    if (!e || !layers)
        return NULL;
    *e = (ergo_encoder){.model = model, .device = loader->holdings->device, .layers = layers};
    e->words = ergo_load_table(loader, "encoder.embeddings.word_embeddings.weight",
                               model->vocabulary, width);
    e->positions = ergo_load_table(loader, "encoder.embeddings.position_embeddings.weight",
                                   model->positions, width);
    e->types = ergo_load_table(loader, "encoder.embeddings.token_type_embeddings.weight",
                               model->types, width);
    e->embedding_norm =
        ergo_load_norm(loader, "encoder.embeddings.LayerNorm", width, (float)model->epsilon);
    for (size_t i = 0; i < model->info.layers; i++)
        layers[i] = load_layer(loader, i);

    max_rows = ergo_encoder_rows(e->device, max_rows);
    e->states = ergo_reserve_buffer(loader, max_rows, width);
    e->spare = ergo_reserve_buffer(loader, max_rows, width);
    e->wide = ergo_reserve_buffer(loader, max_rows, ERGO_MAX(3 * width, model->inner));
    ergo_reserve_fused_attention(loader,
                                 &(ergo_attention_shape){max_rows, model->info.max_tokens,
                                                         model->heads, width / model->heads});
    return e;
}

size_t ergo_encoder_rows(const ergo_device *device, size_t count)
{
    return ergo_device_pad(device, count, ROW_STEP);
}

ergo_encoder_input ergo_encoder_list_tokens(const ergo_encoder *encoder, ergo_lists *lists,
                                            size_t count)
{
    ergo_encoder_input input = {.count = ergo_encoder_rows(encoder->device, count)};
    input.ids = ERGO_LIST_PADDED(lists, uint32_t, count, input.count);
    input.positions = ERGO_LIST_PADDED(lists, uint32_t, count, input.count);
    input.types = ERGO_LIST_PADDED(lists, uint32_t, count, input.count);
    return input;
}

ergo_segments ergo_encoder_list_segments(const ergo_encoder *encoder, ergo_lists *lists,
                                         size_t count)
{
    const size_t padded = ergo_device_pad(encoder->device, count, SEGMENT_STEP);
    return (ergo_segments){padded, ERGO_LIST_PADDED(lists, ergo_segment, count, padded)};
}

void ergo_encoder_put(const ergo_encoder *encoder, ergo_encoder_input *input, size_t row,
                      uint32_t id, uint32_t position, uint32_t type)
{
    input->ids[row] = id;
    input->positions[row] = position + (uint32_t)encoder->model->first_position;
    input->types[row] = type;
}

ergo_tensor ergo_encoder_states(const ergo_encoder *encoder)
{
    return ergo_shape(encoder->states, encoder->rows, encoder->model->info.width);
}

void ergo_encoder_embed(ergo_encoder *encoder, const ergo_encoder_input *input)
{
    const ergo_lookup lookups[ERGO_MAX_LOOKUPS] = {{encoder->words, input->ids},
                                                   {encoder->positions, input->positions},
                                                   {encoder->types, input->types},
                                                   input->extra};
    encoder->rows = input->count;
    const ergo_tensor x = ergo_encoder_states(encoder);
    ERGO_DO(encoder->device, embed, x, lookups, input->extra.table ? 4 : 3);
    ERGO_DO(encoder->device, norm, x, x, encoder->embedding_norm);
}

void ergo_encoder_run(ergo_encoder *encoder, size_t first, size_t end, ergo_segments segments,
                      const ergo_pause *pause)
{
    const ergo_device *device = encoder->device;
    const ergo_tensor x = ergo_encoder_states(encoder);
    const ergo_tensor qkv = ergo_shape(encoder->wide, x.rows, 3 * x.columns);
    const ergo_tensor inside = ergo_shape(encoder->wide, x.rows, encoder->model->inner);
    const ergo_attention attention = {.out = ergo_shape(encoder->spare, x.rows, x.columns),
                                      .q = ergo_tensor_columns(qkv, 0, x.columns),
                                      .k = ergo_tensor_columns(qkv, x.columns, x.columns),
                                      .v = ergo_tensor_columns(qkv, 2 * x.columns, x.columns),
                                      .heads = encoder->model->heads,
                                      .segments = segments.items,
                                      .n_segments = segments.count};
    for (const layer *l = encoder->layers + first; l < encoder->layers + end; l++) {
        ERGO_DO(device, linear, qkv, x, l->qkv, ERGO_NO_TENSOR, ERGO_IDENTITY);
        ERGO_DO(device, attend, &attention);
        ERGO_DO(device, linear, x, attention.out, l->attention_out, x, ERGO_IDENTITY);
        ERGO_DO(device, norm, x, x, l->attention_norm);
        ergo_pause_now(pause);
        if (!device->ops->feed_forward ||
            !ERGO_DO(device, feed_forward, x, l->feed_in, l->feed_out, inside.columns)) {
            ERGO_DO(device, linear, inside, x, l->feed_in, ERGO_NO_TENSOR, ERGO_GELU);
            ergo_pause_now(pause);
            ERGO_DO(device, linear, x, inside, l->feed_out, x, ERGO_IDENTITY);
        }
        ERGO_DO(device, norm, x, x, l->feed_norm);
        ergo_pause_now(pause);
    }
}

void ergo_encoder_select(ergo_encoder *encoder, const uint32_t *rows, size_t count)
{
    const ergo_tensor before = ergo_encoder_states(encoder);
    encoder->states = encoder->spare;
    encoder->spare = before.buffer;
    encoder->rows = count;
    ERGO_DO(encoder->device, copy, ergo_encoder_states(encoder), NULL, before, rows, count);
}
