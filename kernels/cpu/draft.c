/* The CPU back end's drafts: the product of int8.h, shared between threads.
 *
 * As in linear.c, a thread takes a panel and runs every strip past it, while it fetches the next.
 */
#include <stdlib.h>

#include "kernels/cpu/int8_tile.h"
#include "kernels/cpu/maps.h"

#ifdef __x86_64__

static size_t strip_floats(const ergo_int8_map *map)
{
    return map->blocks * sizeof(ergo_int8_inputs) / sizeof(float);
}

bool ergo_cpu_drafts(ergo_backend *backend, size_t outputs, size_t inputs)
{
    return ((const ergo_cpu *)backend)->int8 && ergo_int8_size(outputs, inputs);
}

typedef struct {
    ergo_int8_map *map;
    ergo_int8_source from;
} packing;

static void pack_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const packing *p = context;
    ergo_int8_pack(p->map, &p->from, first, end);
}

ergo_linear *ergo_cpu_draft_create(ergo_backend *backend, const float *weight, const float *bias,
                                   const float *channels, size_t outputs, size_t inputs)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    const packing job = {ergo_map_allocate(ergo_int8_size(outputs, inputs)),
                         {weight, bias, channels, channels + inputs, outputs, inputs}};
    if (!job.map)
        return NULL;
    ergo_int8_begin(job.map, &job.from);
    if (!ergo_scratch_grow(&cpu->strips, ergo_int8_strips(job.map) * strip_floats(job.map))) {
        free(job.map);
        return NULL;
    }
    ergo_team_run(cpu->team, outputs / ERGO_INT8_COLUMNS, 8, pack_panels, &job);
    return (ergo_linear *)job.map;
}

typedef struct {
    const ergo_cpu *cpu;
    const ergo_int8_map *map;
    ergo_tensor out, in, residual;
    size_t n_wide; /* The first items of work are wide tiles, and the rest are narrow. */
    bool gelu;
} product;

static ergo_int8_inputs *strip_at(const product *p, size_t row)
{
    return (void *)(p->cpu->strips.values + row / ERGO_INT8_ROWS * strip_floats(p->map));
}

static void make_strips(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    for (size_t row = first * ERGO_INT8_ROWS; row < end * ERGO_INT8_ROWS; row += ERGO_INT8_ROWS)
        ergo_int8_quantise(strip_at(p, row), ergo_host_row(p->in, row), p->in.stride,
                           ergo_smaller(ERGO_INT8_ROWS, p->in.rows - row), p->map);
}

static void multiply_columns(const product *p, size_t column, size_t width)
{
    const ergo_int8_map *map = p->map;
    ergo_int8_tile *tile = width == ERGO_INT8_WIDE ? ergo_int8_wide_tile : ergo_int8_narrow_tile;
    const ergo_int8_weights *panel = map->panels + column / ERGO_INT8_COLUMNS * map->blocks;
    const size_t bytes = width / ERGO_INT8_COLUMNS * map->blocks * sizeof *panel;
    const size_t to_fetch = column + 2 * width <= map->outputs ? bytes : 0;
    float sums[ERGO_INT8_ROWS * ERGO_INT8_WIDE];
    for (size_t row = 0, fetched = 0; row < p->out.rows; row += ERGO_INT8_ROWS) {
        const size_t rows = ergo_smaller(ERGO_INT8_ROWS, p->out.rows - row);
        for (; fetched * p->out.rows < to_fetch * (row + rows); fetched += ERGO_CACHE_LINE)
            __builtin_prefetch((const char *)panel + bytes + fetched, 0, 2);
        tile(sums, width, rows, strip_at(p, row), panel, map->blocks, map->bias + column);
        for (size_t r = 0; r < rows; r++)
            p->cpu->simd->finish(ergo_host_row(p->out, row + r) + column, sums + r * width,
                                 p->residual.buffer ? ergo_host_row(p->residual, row + r) + column
                                                    : NULL,
                                 width, p->gelu);
    }
}

static void multiply_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    for (size_t item = first; item < end; item++) {
        const size_t wide = ergo_smaller(item, p->n_wide);
        multiply_columns(p, wide * ERGO_INT8_WIDE + (item - wide) * ERGO_INT8_COLUMNS,
                         item < p->n_wide ? ERGO_INT8_WIDE : ERGO_INT8_COLUMNS);
    }
}

void ergo_cpu_draft(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                    ergo_tensor residual, ergo_activation activation)
{
    product p = {.cpu = (const ergo_cpu *)backend,
                 .map = (const ergo_int8_map *)map,
                 .gelu = activation == ERGO_GELU};
    p.n_wide = p.cpu->simd == &ergo_simd_avx2 ? 0 : out.columns / ERGO_INT8_WIDE;
    const size_t items = p.n_wide + (out.columns - p.n_wide * ERGO_INT8_WIDE) / ERGO_INT8_COLUMNS;
    const size_t most = ergo_int8_strips(p.map) * ERGO_INT8_ROWS;
    for (size_t row = 0, rows; row < out.rows; row += rows) {
        rows = ergo_next_round(out.rows - row, most, ERGO_INT8_ROWS);
        p.out = ergo_tensor_rows(out, row, rows);
        p.in = ergo_tensor_rows(in, row, rows);
        p.residual = ergo_tensor_rows(residual, row, rows);
        ergo_team_run(p.cpu->team, (rows + ERGO_INT8_ROWS - 1) / ERGO_INT8_ROWS, 2, make_strips,
                      &p);
        ergo_team_run(p.cpu->team, items, 1, multiply_panels, &p);
    }
}

#endif
