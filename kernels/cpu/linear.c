/* Linear maps. The weights are packed into panels once, and the input into strips at each call.
 *
 * A model's weights are far larger than any cache, so a thread takes a panel and runs every strip
 * past it. Each weight then comes from memory once, while the panel before it is being used. */
#include "kernels/cpu/maps.h"

enum { SHARED_WORK = 1 << 18 }; /* Multiplications that are worth waking a thread for. */

typedef struct {
    const ergo_cpu *cpu;
    ergo_tensor out, in, residual;
    const float *map;
    ergo_map_layout layout;
    size_t n_panels;
    size_t band_rows; /* An item of work is one panel and so many rows. */
    bool gelu;
} product;

/* The packed input is [blocks][strips], so that a thread reads one block of it as one stream. */
static float *strip_at(const product *p, size_t row, size_t k)
{
    const size_t rows = ergo_round_up(p->in.rows, p->cpu->simd->rows);
    return p->cpu->strips.values + k * rows +
           row * ergo_smaller(p->layout.block, p->layout.depth - k);
}

/* In int16, [blocks, ERGO_ROUND_ROWS] scales follow it. */
static float *scales_at(const product *p, size_t row, size_t k)
{
    return p->cpu->strips.values + ERGO_ROUND_ROWS * (p->layout.depth + k / ERGO_BLOCK_PAIRS) + row;
}

static void pack_f32(const product *p, size_t row, size_t rows, size_t k)
{
    p->cpu->simd->pack_strip(strip_at(p, row, k), ergo_host_row(p->in, row) + k, p->in.stride, rows,
                             ergo_smaller(p->layout.block, p->in.columns - k));
}

static void pack_int16(const product *p, size_t row, size_t rows, size_t k)
{
    const ergo_simd *simd = p->cpu->simd;
    const size_t count = ergo_smaller(ERGO_INT16_BLOCK, p->in.columns - 2 * k);
    float pairs[ERGO_MAX_TILE_ROWS * ERGO_BLOCK_PAIRS], *scales = scales_at(p, row, k);
    for (size_t r = 0; r < simd->rows; r++)
        scales[r] = r < rows ? simd->quantise(pairs + r * ERGO_BLOCK_PAIRS,
                                              ergo_host_row(p->in, row + r) + 2 * k, count)
                             : 0;
    simd->pack_strip(strip_at(p, row, k), pairs, ERGO_BLOCK_PAIRS, rows,
                     ergo_smaller(ERGO_BLOCK_PAIRS, p->layout.depth - k));
}

static void pack_strips(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    const size_t height = p->cpu->simd->rows;
    for (size_t row = first * height; row < end * height; row += height)
        for (size_t k = 0; k < p->layout.depth; k += p->layout.block)
            (p->layout.int16 ? pack_int16 : pack_f32)(p, row,
                                                      ergo_smaller(height, p->in.rows - row), k);
}

/* The rows [first, end) times the block of a panel at `k`. Later blocks add to the output. */
static void multiply_block(const product *p, size_t column, size_t k, size_t first, size_t end)
{
    const ergo_simd *simd = p->cpu->simd;
    const ergo_map_layout *layout = &p->layout;
    const size_t depth = ergo_smaller(layout->block, layout->depth - k);
    const ergo_tensor addend = k ? p->out : p->residual;
    ergo_tile tile = {.strip = strip_at(p, first, k),
                      .panel = p->map + column * layout->depth + k * simd->columns,
                      .depth = depth,
                      .columns = ergo_smaller(simd->columns, p->out.columns - column),
                      .out_stride = p->out.stride,
                      .bias = k ? NULL : p->map + layout->bias + column,
                      .addend_stride = addend.stride,
                      .gelu = p->gelu && k + depth == layout->depth};
    if (layout->int16)
        tile.column_scales = p->map + layout->scales + k / layout->block * layout->width + column;
    /* The next block follows this one in memory. The tiles share its prefetching evenly. */
    const size_t tiles = (end - first + simd->rows - 1) / simd->rows;
    const float *next = tile.panel + depth * simd->columns;
    tile.ahead = (const char *)next;
    if ((size_t)(next - p->map) + depth * simd->columns <= layout->bias)
        tile.ahead_step =
            ergo_smaller(ERGO_CACHE_LINE, ERGO_STEP * simd->columns * sizeof(float) / tiles);
    for (size_t row = first; row < end; row += simd->rows) {
        tile.rows = ergo_smaller(simd->rows, end - row);
        tile.row_scales = layout->int16 ? scales_at(p, row, k) : NULL;
        tile.out = ergo_host_row(p->out, row) + column;
        tile.addend = addend.buffer ? ergo_host_row(addend, row) + column : NULL;
        (layout->int16 ? simd->tile_int16 : simd->tile)(&tile);
        tile.strip += simd->rows * depth;
        tile.ahead += tile.ahead_step * (depth / ERGO_STEP);
    }
}

static void multiply_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    for (size_t item = first; item < end; item++) {
        const size_t row = item / p->n_panels * p->band_rows;
        for (size_t k = 0; k < p->layout.depth; k += p->layout.block)
            multiply_block(p, item % p->n_panels * p->cpu->simd->columns, k, row,
                           ergo_smaller(row + p->band_rows, p->out.rows));
    }
}

static void multiply_round(product *p)
{
    const ergo_cpu *cpu = p->cpu;
    const size_t height = cpu->simd->rows, strips = (p->out.rows + height - 1) / height;
    const size_t depth = p->layout.depth;
    ergo_team_run(cpu->team, strips, 1 + SHARED_WORK / 16 / (height * depth), pack_strips, p);

    /* Rows are divided only when the panels are too few to keep every thread busy. */
    const size_t wanted_bands = (6 * cpu->threads + p->n_panels - 1) / p->n_panels;
    p->band_rows = (strips + wanted_bands - 1) / wanted_bands * height;
    const size_t bands = (p->out.rows + p->band_rows - 1) / p->band_rows;
    const size_t item_work = p->band_rows * cpu->simd->columns * depth;
    ergo_team_run(cpu->team, bands * p->n_panels, 1 + SHARED_WORK / item_work, multiply_panels, p);
}

void ergo_cpu_linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                     ergo_tensor residual, ergo_activation activation)
{
    const ergo_cpu *cpu = (const ergo_cpu *)backend;
    product p = {.cpu = cpu,
                 .map = (const float *)map,
                 .layout = ergo_map_lay_out(cpu, out.columns, in.columns),
                 .gelu = activation == ERGO_GELU};
    if (p.layout.bf16) {
        ergo_cpu_linear_bf16(cpu, out, in, p.map, residual, activation);
        return;
    }
    p.n_panels = p.layout.width / cpu->simd->columns;
    for (size_t row = 0, rows; row < out.rows; row += rows) {
        rows = ergo_next_round(out.rows - row, ERGO_ROUND_ROWS, cpu->simd->rows);
        p.out = ergo_tensor_rows(out, row, rows);
        p.in = ergo_tensor_rows(in, row, rows);
        p.residual = ergo_tensor_rows(residual, row, rows);
        multiply_round(&p);
    }
}
