/* Linear maps. The weights are packed into panels once, and the input into strips at each call.
 *
 * A model's weights are far larger than any cache, so a thread takes a panel and runs every strip
 * past it. Each weight then comes from memory once, while the panel before it is being used. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels/cpu/cpu.h"

enum {
    ROUND_ROWS = 576,      /* Packed at once. A multiple of every tile's height. */
    BLOCK_VALUES = 12288,  /* Of a panel, used at once: they and the next block stay in L2. */
    SHARED_WORK = 1 << 18, /* Multiplications that are worth waking a thread for. */
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
};

/* A map is its panels and then its bias, both padded to a whole panel. */
static float *allocate_map(size_t bytes)
{
    if (bytes < HUGE_PAGE)
        return ergo_host_allocate(bytes);
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE, bytes) != 0)
        return NULL;
    madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE); /* Only a hint. */
    return memory;
}

typedef struct {
    const ergo_simd *simd;
    float *panels;
    const float *weight;
    size_t outputs, inputs;
} packing;

static void pack_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const packing *p = context;
    const size_t columns = p->simd->columns, depth = ergo_round_up(p->inputs, ERGO_STEP);
    for (size_t column = first * columns; column < end * columns; column += columns) {
        const float *sources[ERGO_MAX_TILE_COLUMNS];
        const size_t count = ergo_smaller(columns, p->outputs - column);
        for (size_t c = 0; c < count; c++)
            sources[c] = p->weight + (column + c) * p->inputs;
        p->simd->pack_panel(p->panels + column * depth, sources, count, p->inputs);
    }
}

ergo_linear *ergo_cpu_linear_create(ergo_backend *backend, const float *weight, const float *bias,
                                    size_t outputs, size_t inputs)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    const size_t width = ergo_round_up(outputs, cpu->simd->columns);
    const size_t depth = ergo_round_up(inputs, ERGO_STEP);
    if (!ergo_scratch_grow(&cpu->strips, ROUND_ROWS * depth))
        return NULL;
    float *panels = allocate_map(width * (depth + 1) * sizeof *panels);
    if (!panels)
        return NULL;
    const packing job = {cpu->simd, panels, weight, outputs, inputs};
    ergo_team_run(cpu->team, width / cpu->simd->columns, 8, pack_panels, &job);
    memset(panels + width * depth, 0, width * sizeof *panels);
    memcpy(panels + width * depth, bias, outputs * sizeof *panels);
    return (ergo_linear *)panels;
}

typedef struct {
    const ergo_cpu *cpu;
    ergo_tensor out, in, residual;
    const float *panels, *bias;
    size_t depth, n_panels;
    size_t band_rows; /* An item of work is one panel and so many rows. */
    bool gelu;
} product;

static void pack_strips(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    const ergo_simd *simd = p->cpu->simd;
    for (size_t row = first * simd->rows; row < end * simd->rows; row += simd->rows)
        simd->pack_strip(p->cpu->strips.values + row * p->depth, ergo_host_row(p->in, row),
                         p->in.stride, ergo_smaller(simd->rows, p->in.rows - row), p->in.columns);
}

/* The rows [first, end) times `depth` of a panel from `k` on. Later blocks add to the output. */
static void multiply_block(const product *p, size_t column, size_t first, size_t end, size_t k,
                           size_t depth)
{
    const ergo_simd *simd = p->cpu->simd;
    const ergo_tensor addend = k ? p->out : p->residual;
    ergo_tile tile = {.panel = p->panels + column * p->depth + k * simd->columns,
                      .depth = depth,
                      .columns = ergo_smaller(simd->columns, p->out.columns - column),
                      .out_stride = p->out.stride,
                      .bias = k ? NULL : p->bias + column,
                      .addend_stride = addend.stride,
                      .gelu = p->gelu && k + depth == p->depth};
    /* The next block follows this one in memory. The tiles share its prefetching evenly. */
    const size_t tiles = (end - first + simd->rows - 1) / simd->rows;
    const float *next = tile.panel + depth * simd->columns;
    tile.ahead = (const char *)next;
    if (next + depth * simd->columns <= p->bias)
        tile.ahead_step =
            ergo_smaller(CACHE_LINE, ERGO_STEP * simd->columns * sizeof(float) / tiles);
    for (size_t row = first; row < end; row += simd->rows) {
        tile.strip = p->cpu->strips.values + row * p->depth + k * simd->rows;
        tile.rows = ergo_smaller(simd->rows, end - row);
        tile.out = ergo_host_row(p->out, row) + column;
        tile.addend = addend.buffer ? ergo_host_row(addend, row) + column : NULL;
        simd->tile(&tile);
        tile.ahead += tile.ahead_step * (depth / ERGO_STEP);
    }
}

static void multiply_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    const size_t columns = p->cpu->simd->columns, block = BLOCK_VALUES / columns;
    for (size_t item = first; item < end; item++) {
        const size_t row = item / p->n_panels * p->band_rows;
        for (size_t k = 0; k < p->depth; k += block)
            multiply_block(p, item % p->n_panels * columns, row,
                           ergo_smaller(row + p->band_rows, p->out.rows), k,
                           ergo_smaller(block, p->depth - k));
    }
}

static void multiply_round(product *p)
{
    const ergo_cpu *cpu = p->cpu;
    const size_t height = cpu->simd->rows, strips = (p->out.rows + height - 1) / height;
    ergo_team_run(cpu->team, strips, 1 + SHARED_WORK / 16 / (height * p->depth), pack_strips, p);

    /* Rows are divided only when the panels are too few to keep every thread busy. */
    const size_t wanted_bands = (6 * cpu->threads + p->n_panels - 1) / p->n_panels;
    p->band_rows = (strips + wanted_bands - 1) / wanted_bands * height;
    const size_t bands = (p->out.rows + p->band_rows - 1) / p->band_rows;
    const size_t item_work = p->band_rows * cpu->simd->columns * p->depth;
    ergo_team_run(cpu->team, bands * p->n_panels, 1 + SHARED_WORK / item_work, multiply_panels, p);
}

void ergo_cpu_linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                     ergo_tensor residual, ergo_activation activation)
{
    const ergo_cpu *cpu = (const ergo_cpu *)backend;
    const size_t width = ergo_round_up(out.columns, cpu->simd->columns);
    product p = {.cpu = cpu,
                 .panels = (const float *)map,
                 .depth = ergo_round_up(in.columns, ERGO_STEP),
                 .n_panels = width / cpu->simd->columns,
                 .gelu = activation == ERGO_GELU};
    p.bias = p.panels + width * p.depth;
    for (size_t row = 0, rows; row < out.rows; row += rows) {
        /* Rounds are of equal size, so that none reads all the weights for a few rows. */
        const size_t left = out.rows - row, rounds = (left + ROUND_ROWS - 1) / ROUND_ROWS;
        rows = ergo_smaller(left, ergo_round_up(left / rounds, cpu->simd->rows));
        p.out = ergo_tensor_rows(out, row, rows);
        p.in = ergo_tensor_rows(in, row, rows);
        p.residual = ergo_tensor_rows(residual, row, rows);
        multiply_round(&p);
    }
}
