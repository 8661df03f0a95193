#include "core/nn/encoder.h"

#include "core/nn/model_parts.h"

enum { ROW_STEP = 64, SEGMENT_STEP = 8 };

/* `draft` is NULL unless the encoder has drafts. */
typedef struct {
    const ergo_linear *exact, *draft;
} map;

typedef struct {
    map qkv, attention_out, feed_in, feed_out;
    const ergo_norm *attention_norm, *feed_norm;
} layer;

struct ergo_encoder {
    const ergo_model *model;
    const ergo_device *device;
    const ergo_table *words, *positions, *types;
    const ergo_norm *embedding_norm;
    layer *layers;
    bool has_drafts;
    size_t rows;
    ergo_buffer *states, *spare; /* [max_rows, width] */
    ergo_buffer *wide;           /* Queries, keys and values; then the feed-forward's inside. */
};

/* "channels.NAME" describes the inputs of the map NAME. */
static const char *channels_of(ergo_loader *loader, const char *name)
{
    return ergo_loader_name(loader, "channels", name);
}

static bool can_draft(ergo_loader *loader)
{
    const ergo_model *model = loader->model;
    const ergo_device *device = loader->holdings->device;
    return !loader->lender && device->ops->drafts &&
           ERGO_DO(device, drafts, model->inner, model->info.width) &&
           ERGO_DO(device, drafts, model->info.width, model->inner) &&
           ergo_safetensors_has(model->weights,
                                channels_of(loader, "encoder.encoder.layer.0.output.dense"));
}

static map load_map(ergo_loader *loader, const ergo_encoder *e, bool adapted,
                    const char *const *names, size_t count, size_t outputs, size_t inputs)
{
    map m = {.exact = ergo_load_joined(loader, names, count, outputs, inputs, adapted)};
    if (e->has_drafts)
        m.draft = ergo_load_draft(loader, channels_of(loader, *names), count * outputs, inputs);
    return m;
}

static layer load_layer(ergo_loader *loader, const ergo_encoder *e, size_t index)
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
    l.qkv = load_map(loader, e, adapted, &names[0], 3, width, width);
    l.attention_out = load_map(loader, e, adapted, &names[3], 1, width, width);
    l.feed_in = load_map(loader, e, adapted, &names[4], 1, inner, width);
    l.feed_out = load_map(loader, e, adapted, &names[5], 1, width, inner);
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
    *e = (ergo_encoder){.model = model,
                        .device = loader->holdings->device,
                        .layers = layers,
                        .has_drafts = can_draft(loader)};
    e->words = ergo_load_table(loader, "encoder.embeddings.word_embeddings.weight",
                               model->vocabulary, width);
    e->positions = ergo_load_table(loader, "encoder.embeddings.position_embeddings.weight",
                                   model->positions, width);
    e->types = ergo_load_table(loader, "encoder.embeddings.token_type_embeddings.weight",
                               model->types, width);
    e->embedding_norm =
        ergo_load_norm(loader, "encoder.embeddings.LayerNorm", width, (float)model->epsilon);
    for (size_t i = 0; i < model->info.layers; i++)
        layers[i] = load_layer(loader, e, i);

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

bool ergo_encoder_has_drafts(const ergo_encoder *encoder)
{
    return encoder->has_drafts;
}

static void apply(const ergo_device *device, ergo_care care, ergo_tensor out, ergo_tensor in, map m,
                  ergo_tensor residual, ergo_activation activation)
{
    if (care == ERGO_DRAFT_PASS)
        ERGO_DO(device, draft, out, in, m.draft, residual, activation);
    else
        ERGO_DO(device, linear, out, in, m.exact, residual, activation);
}

void ergo_encoder_run(ergo_encoder *encoder, ergo_care care, size_t first, size_t end,
                      ergo_segments segments, const ergo_pause *pause)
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
        apply(device, care, qkv, x, l->qkv, ERGO_NO_TENSOR, ERGO_IDENTITY);
        ERGO_DO(device, attend, &attention);
        apply(device, care, x, attention.out, l->attention_out, x, ERGO_IDENTITY);
        ERGO_DO(device, norm, x, x, l->attention_norm);
        ergo_pause_now(pause);
        if (care == ERGO_DRAFT_PASS || !device->ops->feed_forward ||
            !ERGO_DO(device, feed_forward, x, l->feed_in.exact, l->feed_out.exact,
                     inside.columns)) {
            apply(device, care, inside, x, l->feed_in, ERGO_NO_TENSOR, ERGO_GELU);
            ergo_pause_now(pause);
            apply(device, care, x, inside, l->feed_out, x, ERGO_IDENTITY);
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
