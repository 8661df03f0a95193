/* Attention, as two matrix products on the tiles of simd.h.
 *
 * A thread takes one head of one segment and packs its keys and values into panels. Then the
 * queries go through a strip at a time, so the whole matrix of scores never exists. Segments
 * that share a prefix come one after another, and its panels are packed once for them all. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "kernels/cpu/cpu.h"

/* One head of one segment, and where it lies in a thread's scratch. */
typedef struct {
    const ergo_simd *simd;
    const ergo_amx *amx; /* NULL in f32. */
    const ergo_attention *a;
    const ergo_segment *segment;
    size_t head, width, n_keys;
    size_t room;   /* The most keys of any segment, padded to whole panels. */
    float *keys;   /* Panels of keys, `width` deep. */
    float *values; /* Panels of a head's columns, with `room` for each. */
    float *scores; /* [tile rows, n_keys], padded to whole panels. */
    float *strip;
} head_work;

static size_t strip_rows(const ergo_simd *simd, const ergo_amx *amx)
{
    return amx ? ERGO_AMX_TILE : simd->rows;
}

static size_t scratch_needed(const ergo_cpu *cpu, size_t keys, size_t width)
{
    keys = ergo_round_up(keys, ERGO_MAX_TILE_COLUMNS);
    width = ergo_round_up(width, ERGO_MAX_TILE_COLUMNS);
    return 2 * keys * width + strip_rows(cpu->simd, cpu->amx) * (2 * keys + width);
}

bool ergo_cpu_reserve(ergo_backend *backend, size_t keys, size_t head_width)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    return ergo_scratch_grow(&cpu->attention, cpu->threads * scratch_needed(cpu, keys, head_width));
}

static const float *head_row(const head_work *w, ergo_tensor t, size_t key)
{
    return ergo_host_row(t, ergo_segment_key(w->segment, key)) + w->head * w->width;
}

static size_t depth_of(const head_work *w, size_t values)
{
    return w->amx ? ergo_amx_depth(values) : ergo_round_up(values, ERGO_STEP);
}

/* This and the next two leave the keys before `first` as they are. */
static void pack_keys(const head_work *w, size_t first)
{
    const size_t columns = w->simd->columns, depth = depth_of(w, w->width);
    for (size_t key = first; key < w->n_keys; key += columns) {
        const float *sources[ERGO_MAX_TILE_COLUMNS];
        const size_t count = ergo_smaller(columns, w->n_keys - key);
        for (size_t i = 0; i < count; i++)
            sources[i] = head_row(w, w->a->k, key + i);
        (w->amx ? w->amx->pack_columns : w->simd->pack_panel)(w->keys + key * depth, sources, count,
                                                              w->width);
    }
}

static void pack_values(const head_work *w, size_t first)
{
    const size_t columns = w->simd->columns, depth = depth_of(w, w->n_keys);
    for (size_t column = 0; column < w->width; column += columns) {
        float *panel = w->values + column * w->room;
        const size_t count = ergo_smaller(columns, w->width - column);
        const size_t filled = count == columns ? w->n_keys : first;
        memset(panel + filled * columns, 0, (depth - filled) * columns * sizeof *panel);
        for (size_t key = first; key < w->n_keys; key++)
            memcpy(panel + key * columns, head_row(w, w->a->v, key) + column,
                   count * sizeof *panel);
    }
}

static void pack_values_bf16(const head_work *w, size_t first)
{
    for (size_t key = first; key < w->n_keys; key += ERGO_AMX_TILE)
        for (size_t column = 0; column < w->width; column += ERGO_AMX_TILE) {
            const float *sources[ERGO_AMX_TILE];
            const size_t count = ergo_smaller(ERGO_AMX_TILE, w->n_keys - key);
            for (size_t i = 0; i < count; i++)
                sources[i] = head_row(w, w->a->v, key + i) + column;
            w->amx->pack_rows(w->values + column * w->room + key * ERGO_AMX_SIDE, sources, count,
                              w->width - column);
        }
}

/* out [rows, width] = in [rows, depth] · panels, which have `spacing` floats for each column. */
static void multiply(const head_work *w, ergo_tile tile, const float *in, size_t in_stride,
                     size_t depth, size_t width, size_t spacing)
{
    const size_t columns = w->simd->columns;
    (w->amx ? w->amx->pack_strips : w->simd->pack_strip)(w->strip, in, in_stride, tile.rows, depth);
    tile.strip = w->strip;
    tile.ahead = (const char *)w->strip;
    tile.depth = depth_of(w, depth);
    const ergo_tile first = tile;
    for (size_t column = 0; column < width; column += columns) {
        tile.panel = first.panel + column * spacing;
        tile.out = first.out + column;
        tile.columns = ergo_smaller(columns, width - column);
        (w->amx ? w->amx->multiply : w->simd->tile)(&tile);
    }
}

static void attend_strip(const head_work *w, size_t query, size_t rows)
{
    const ergo_attention *a = w->a;
    const size_t row = w->segment->queries.first + query, column = w->head * w->width;
    const size_t stride = ergo_round_up(w->n_keys, w->simd->columns);
    multiply(w, (ergo_tile){.panel = w->keys, .rows = rows, .out = w->scores, .out_stride = stride},
             ergo_host_row(a->q, row) + column, a->q.stride, w->width, stride,
             depth_of(w, w->width));
    const float scale = 1 / sqrtf((float)w->width), share = 1 / (float)a->heads;
    for (size_t r = 0; r < rows; r++) {
        float *weights = w->scores + r * stride;
        const size_t cell = w->segment->cells + (query + r) * w->n_keys;
        w->simd->softmax(weights, w->n_keys, scale, a->bias ? a->bias + cell : NULL);
        for (size_t i = 0; a->maps && i < w->n_keys; i++)
            a->maps[cell + i] = (w->head ? a->maps[cell + i] : 0) + weights[i] * share;
    }
    const ergo_tile mix = {.panel = w->values,
                           .rows = rows,
                           .out = ergo_host_row(a->out, row) + column,
                           .out_stride = a->out.stride};
    multiply(w, mix, w->scores, stride, w->n_keys, w->width, w->room);
}

static ergo_span first_keys(const ergo_segment *segment)
{
    return segment->prefix.count ? segment->prefix : segment->keys;
}

/* How many keys, in whole panels, the last head left packed as this one needs them. */
static size_t keys_in_place(const head_work *last, const ergo_segment *segment, size_t head)
{
    if (!last->segment || last->head != head)
        return 0;
    const ergo_span had = first_keys(last->segment), needed = first_keys(segment);
    const size_t same = had.first == needed.first ? ergo_smaller(had.count, needed.count) : 0;
    return same - same % last->simd->columns;
}

static void attend_head(head_work *w, const ergo_segment *segment, size_t head)
{
    const size_t kept = keys_in_place(w, segment, head), height = strip_rows(w->simd, w->amx);
    w->segment = segment;
    w->head = head;
    w->n_keys = (size_t)segment->prefix.count + segment->keys.count;
    pack_keys(w, kept);
    (w->amx ? pack_values_bf16 : pack_values)(w, kept);
    for (size_t query = 0; query < segment->queries.count; query += height)
        attend_strip(w, query, ergo_smaller(height, segment->queries.count - query));
}

typedef struct {
    const ergo_cpu *cpu;
    head_work common;
} job;

/* An item is one head of one segment, and they go head by head, so that each range has its share of
 * long and short segments. But heads add into one map, so with maps it is all of a segment. */
static void attend_items(const void *context, size_t first, size_t end, size_t member)
{
    const job *j = context;
    head_work w = j->common;
    const size_t panels = w.room * ergo_round_up(w.width, ERGO_MAX_TILE_COLUMNS);
    w.keys = j->cpu->attention.values + member * (j->cpu->attention.count / j->cpu->threads);
    w.values = w.keys + panels;
    w.scores = w.values + panels;
    w.strip = w.scores + strip_rows(w.simd, w.amx) * w.room;
    if (w.amx)
        w.amx->begin();
    const size_t n = w.a->n_segments, heads = w.a->maps ? w.a->heads : 1;
    for (size_t item = first; item < end; item++)
        for (size_t head = 0; head < heads; head++)
            attend_head(&w, &w.a->segments[item % n], item / n + head);
    if (w.amx)
        w.amx->end();
}

void ergo_cpu_attend(ergo_backend *backend, const ergo_attention *a)
{
    const ergo_cpu *cpu = (const ergo_cpu *)backend;
    head_work w = {.simd = cpu->simd, .a = a, .width = a->q.columns / a->heads};
    if (w.width >= ERGO_AMX_TILE && !a->maps) /* Maps are shown to people, and are small. */
        w.amx = cpu->amx;
    for (const ergo_segment *s = a->segments; s < a->segments + a->n_segments; s++)
        if (w.room < (size_t)s->prefix.count + s->keys.count)
            w.room = ergo_round_up((size_t)s->prefix.count + s->keys.count, ERGO_MAX_TILE_COLUMNS);
    assert(!a->n_segments ||
           scratch_needed(cpu, w.room, w.width) <= cpu->attention.count / cpu->threads);
    ergo_team_run(cpu->team, a->n_segments * (a->maps ? 1 : a->heads), 1, attend_items,
                  &(job){cpu, w});
}
