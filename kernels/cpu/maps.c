#include "kernels/cpu/maps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    BLOCK_VALUES = 12288,     /* Of a panel, used at once: they and the next block stay in L2. */
    NARROW_WEIGHTS = 1 << 17, /* A smaller map would gain too little to be worth rounding. */
    HUGE_PAGE = 2 << 20,
};

ergo_map_layout ergo_map_lay_out(const ergo_cpu *cpu, size_t outputs, size_t inputs)
{
    const bool large = outputs * inputs >= NARROW_WEIGHTS;
    ergo_map_layout layout = {.int16 = cpu->int16 && large,
                              .bf16 = cpu->amx && large,
                              .width = ergo_round_up(outputs, cpu->simd->columns),
                              .depth = ergo_round_up(inputs, ERGO_STEP),
                              .block = BLOCK_VALUES / cpu->simd->columns};
    if (layout.int16) {
        layout.depth = ergo_round_up(inputs, ERGO_INT16_STEP) / 2;
        layout.block = ERGO_BLOCK_PAIRS;
        layout.n_scales = (inputs + ERGO_INT16_BLOCK - 1) / ERGO_INT16_BLOCK;
    }
    if (layout.bf16)
        layout.depth = layout.block = ergo_amx_depth(inputs);
    layout.bias = layout.width * layout.depth;
    layout.scales = layout.bias + layout.width;
    return layout;
}

void *ergo_map_allocate(size_t bytes)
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
    const ergo_amx *amx;
    ergo_map_layout layout;
    float *map;
    const float *weight;
    size_t outputs, inputs;
} packing;

static void pack_floats(const packing *p, size_t column, size_t count)
{
    const float *sources[ERGO_MAX_TILE_COLUMNS];
    for (size_t c = 0; c < count; c++)
        sources[c] = p->weight + (column + c) * p->inputs;
    (p->layout.bf16 ? p->amx->pack_columns : p->simd->pack_panel)(p->map + column * p->layout.depth,
                                                                  sources, count, p->inputs);
}

static void pack_int16(const packing *p, size_t column, size_t count)
{
    const ergo_map_layout *layout = &p->layout;
    float pairs[ERGO_MAX_TILE_COLUMNS][ERGO_BLOCK_PAIRS];
    const float *sources[ERGO_MAX_TILE_COLUMNS];
    float *scales = p->map + layout->scales + column;
    for (size_t k = 0; k < layout->depth; k += ERGO_BLOCK_PAIRS, scales += layout->width) {
        for (size_t c = 0; c < count; c++) {
            scales[c] = p->simd->quantise(pairs[c], p->weight + (column + c) * p->inputs + 2 * k,
                                          ergo_smaller(ERGO_INT16_BLOCK, p->inputs - 2 * k));
            sources[c] = pairs[c];
        }
        p->simd->pack_panel(p->map + column * layout->depth + k * p->simd->columns, sources, count,
                            ergo_smaller(ERGO_BLOCK_PAIRS, layout->depth - k));
    }
}

static void pack_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const packing *p = context;
    const size_t columns = p->simd->columns;
    for (size_t column = first * columns; column < end * columns; column += columns)
        (p->layout.int16 ? pack_int16 : pack_floats)(p, column,
                                                     ergo_smaller(columns, p->outputs - column));
}

ergo_linear *ergo_cpu_linear_create(ergo_backend *backend, const float *weight, const float *bias,
                                    size_t outputs, size_t inputs)
{
    ergo_cpu *cpu = (ergo_cpu *)backend;
    const ergo_map_layout layout = ergo_map_lay_out(cpu, outputs, inputs);
    /* In bf16 the strips of two maps may be there at once. */
    const size_t row = layout.bf16 ? 2 * layout.depth : layout.depth + layout.n_scales;
    if (!ergo_scratch_grow(&cpu->strips, ERGO_ROUND_ROWS * row))
        return NULL;
    const size_t count = layout.scales + layout.n_scales * layout.width;
    float *map = ergo_map_allocate(count * sizeof *map);
    if (!map)
        return NULL;
    memset(map + layout.bias, 0, (count - layout.bias) * sizeof *map);
    memcpy(map + layout.bias, bias, outputs * sizeof *map);
    const packing job = {cpu->simd, cpu->amx, layout, map, weight, outputs, inputs};
    ergo_team_run(cpu->team, layout.width / cpu->simd->columns, 8, pack_panels, &job);
    return (ergo_linear *)map;
}
