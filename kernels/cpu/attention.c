/* Attention, as two matrix products on the tiles of simd.h.
 *
 * A thread takes one head of one segment and packs its keys and values into panels. Then the
 * queries go through a strip at a time, so the whole matrix of scores never exists. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "kernels/cpu/cpu.h"

/* One head of one segment, and where it lies in a thread's scratch. */
typedef struct {
    const ergo_simd *simd;
    const ergo_attention *a;
    const ergo_segment *segment;
    size_t head, width, n_keys;
    float *keys;   /* Panels of keys, `width` deep. */
    float *values; /* Panels of a head's columns, `n_keys` deep. */
    float *scores; /* [tile rows, n_keys], padded to whole panels. */
    float *strip;
} head_work;

static size_t scratch_needed(const ergo_simd *simd, size_t keys, size_t width)
{
    keys = ergo_round_up(keys, ERGO_MAX_TILE_COLUMNS);
    width = ergo_round_up(width, ERGO_MAX_TILE_COLUMNS);
    return 2 * keys * width + simd->rows * (2 * keys + width);
}

bool ergo_cpu_reserve(ergo_backend *backend, size_t keys, size_t head_width)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    return ergo_scratch_grow(&cpu->attention,
                             cpu->threads * scratch_needed(cpu->simd, keys, head_width));
}

static const float *head_row(const head_work *w, ergo_tensor t, size_t key)
{
    return ergo_host_row(t, ergo_segment_key(w->segment, key)) + w->head * w->width;
}

static void pack_keys(const head_work *w)
{
    const size_t columns = w->simd->columns, depth = ergo_round_up(w->width, ERGO_STEP);
    for (size_t key = 0; key < w->n_keys; key += columns) {
        const float *sources[ERGO_MAX_TILE_COLUMNS];
        const size_t count = ergo_smaller(columns, w->n_keys - key);
        for (size_t i = 0; i < count; i++)
            sources[i] = head_row(w, w->a->k, key + i);
        w->simd->pack_panel(w->keys + key * depth, sources, count, w->width);
    }
}

static void pack_values(const head_work *w)
{
    const size_t columns = w->simd->columns, depth = ergo_round_up(w->n_keys, ERGO_STEP);
    for (size_t column = 0; column < w->width; column += columns) {
        float *panel = w->values + column * depth;
        const size_t count = ergo_smaller(columns, w->width - column);
        const size_t filled = count == columns ? w->n_keys : 0;
        memset(panel + filled * columns, 0, (depth - filled) * columns * sizeof *panel);
        for (size_t key = 0; key < w->n_keys; key++)
            memcpy(panel + key * columns, head_row(w, w->a->v, key) + column,
                   count * sizeof *panel);
    }
}

/* out [rows, width] = in [rows, depth] · panels */
static void multiply(const head_work *w, ergo_tile tile, const float *in, size_t in_stride,
                     size_t depth, size_t width)
{
    const size_t columns = w->simd->columns;
    w->simd->pack_strip(w->strip, in, in_stride, tile.rows, depth);
    tile.strip = w->strip;
    tile.ahead = (const char *)w->strip;
    tile.depth = ergo_round_up(depth, ERGO_STEP);
    const ergo_tile first = tile;
    for (size_t column = 0; column < width; column += columns) {
        tile.panel = first.panel + column * tile.depth;
        tile.out = first.out + column;
        tile.columns = ergo_smaller(columns, width - column);
        w->simd->tile(&tile);
    }
}

static void attend_strip(const head_work *w, size_t query, size_t rows)
{
    const ergo_attention *a = w->a;
    const size_t row = w->segment->queries.first + query, column = w->head * w->width;
    const size_t stride = ergo_round_up(w->n_keys, w->simd->columns);
    multiply(w, (ergo_tile){.panel = w->keys, .rows = rows, .out = w->scores, .out_stride = stride},
             ergo_host_row(a->q, row) + column, a->q.stride, w->width, stride);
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
    multiply(w, mix, w->scores, stride, w->n_keys, w->width);
}

static void attend_head(const ergo_cpu *cpu, const ergo_attention *a, const ergo_segment *segment,
                        size_t head, size_t member)
{
    head_work w = {.simd = cpu->simd,
                   .a = a,
                   .segment = segment,
                   .head = head,
                   .width = a->q.columns / a->heads,
                   .n_keys = (size_t)segment->prefix.count + segment->keys.count};
    const size_t part = cpu->attention.count / cpu->threads;
    assert(scratch_needed(w.simd, w.n_keys, w.width) <= part);
    const size_t keys = ergo_round_up(w.n_keys, ERGO_MAX_TILE_COLUMNS);
    const size_t width = ergo_round_up(w.width, ERGO_MAX_TILE_COLUMNS);
    w.keys = cpu->attention.values + member * part;
    w.values = w.keys + keys * width;
    w.scores = w.values + keys * width;
    w.strip = w.scores + w.simd->rows * keys;

    pack_keys(&w);
    pack_values(&w);
    for (size_t query = 0; query < segment->queries.count; query += w.simd->rows)
        attend_strip(&w, query, ergo_smaller(w.simd->rows, segment->queries.count - query));
}

typedef struct {
    const ergo_cpu *cpu;
    const ergo_attention *a;
} job;

/* Items go head by head, so that each range has its share of long and short segments. */
static void attend_heads(const void *context, size_t first, size_t end, size_t member)
{
    const job *j = context;
    const size_t n = j->a->n_segments;
    for (size_t item = first; item < end; item++)
        attend_head(j->cpu, j->a, &j->a->segments[item % n], item / n, member);
}

/* A segment's heads add into one map, so one thread does them all. */
static void attend_segments(const void *context, size_t first, size_t end, size_t member)
{
    const job *j = context;
    for (size_t s = first; s < end; s++)
        for (size_t head = 0; head < j->a->heads; head++)
            attend_head(j->cpu, j->a, &j->a->segments[s], head, member);
}

void ergo_cpu_attend(ergo_backend *backend, const ergo_attention *attention)
{
    const job j = {(const ergo_cpu *)backend, attention};
    if (attention->maps)
        ergo_team_run(j.cpu->team, attention->n_segments, 1, attend_segments, &j);
    else
        ergo_team_run(j.cpu->team, attention->n_segments * attention->heads, 1, attend_heads, &j);
}
