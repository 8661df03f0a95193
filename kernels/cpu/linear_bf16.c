/* Linear maps in bf16. As in linear.c, a thread runs every strip past a panel while it fetches the
 * next. But a tile goes through the whole depth at once, since moving its sums is slow. */
#include "kernels/cpu/maps.h"

enum {
    ROUND_PAIRS = 5 << 16, /* Of the input, packed at once: 1.25 of the 2 MiB of L2. */
    SHARED_WORK = 1 << 19, /* Products of pairs that are worth waking a thread for. */
};

typedef struct {
    const ergo_cpu *cpu;
    ergo_tensor out, in, residual;
    const float *map;
    ergo_map_layout layout;
    bool gelu;
    float *strips;
    float *out_strips; /* If not NULL, the results go there, and `out` gives only their shape. */
} product;

static void pack_strips(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    const size_t row = first * ERGO_AMX_SIDE;
    p->cpu->amx->pack_strips(p->strips + row * p->layout.depth, ergo_host_row(p->in, row),
                             p->in.stride, ergo_smaller(end * ERGO_AMX_SIDE, p->in.rows) - row,
                             p->in.columns);
}

static void multiply_panel(const product *p, size_t column)
{
    const size_t depth = p->layout.depth, next = column + ERGO_AMX_TILE;
    ergo_tile tile = {.strip = p->strips,
                      .panel = p->map + column * depth,
                      .depth = depth,
                      .rows = p->out.rows,
                      .columns = ergo_smaller(next, p->out.columns) - column,
                      .bias = p->map + p->layout.bias + column,
                      .addend = p->residual.buffer ? ergo_host_row(p->residual, 0) + column : NULL,
                      .addend_stride = p->residual.stride,
                      .gelu = p->gelu,
                      .ahead = (const char *)(p->map + next * depth)};
    if (next < p->layout.width) { /* The tiles share the prefetching of the next panel evenly. */
        const size_t tiles = (tile.rows + ERGO_AMX_TILE - 1) / ERGO_AMX_TILE;
        tile.ahead_step =
            ergo_round_up(sizeof(float) * ERGO_AMX_SIDE * ERGO_AMX_TILE / tiles, ERGO_CACHE_LINE);
    }
    if (p->out_strips) {
        tile.out = p->out_strips + column / 2 * ERGO_AMX_SIDE;
        tile.out_stride = p->layout.width / 2;
        p->cpu->amx->multiply_into_strips(&tile);
    } else {
        tile.out = ergo_host_row(p->out, 0) + column;
        tile.out_stride = p->out.stride;
        p->cpu->amx->multiply(&tile);
    }
}

static void multiply_panels(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const product *p = context;
    p->cpu->amx->begin();
    for (size_t panel = first; panel < end; panel++)
        multiply_panel(p, panel * ERGO_AMX_TILE);
    p->cpu->amx->end();
}

/* With no `in`, the strips are there already. */
static void multiply_round(const product *p)
{
    const size_t strips = (p->out.rows + ERGO_AMX_SIDE - 1) / ERGO_AMX_SIDE;
    const size_t panel_work = strips * ERGO_AMX_SIDE * ERGO_AMX_TILE * p->layout.depth;
    if (p->in.buffer)
        ergo_team_run(p->cpu->team, strips, 1, pack_strips, p);
    ergo_team_run(p->cpu->team, p->layout.width / ERGO_AMX_TILE, 1 + SHARED_WORK / panel_work,
                  multiply_panels, p);
}

static size_t round_rows(size_t left, size_t depth)
{
    const size_t most =
        ergo_smaller(ERGO_ROUND_ROWS, ergo_round_up(1 + ROUND_PAIRS / depth, ERGO_AMX_TILE));
    return ergo_next_round(left, most, ERGO_AMX_TILE);
}

static product product_of(const ergo_cpu *cpu, const void *map, size_t outputs, size_t inputs)
{
    return (product){.cpu = cpu,
                     .map = map,
                     .layout = ergo_map_lay_out(cpu, outputs, inputs),
                     .strips = cpu->strips.values};
}

void ergo_cpu_linear_bf16(const ergo_cpu *cpu, ergo_tensor out, ergo_tensor in, const float *map,
                          ergo_tensor residual, ergo_activation activation)
{
    product p = product_of(cpu, map, out.columns, in.columns);
    p.gelu = activation == ERGO_GELU;
    for (size_t row = 0, rows; row < out.rows; row += rows) {
        rows = round_rows(out.rows - row, p.layout.depth);
        p.out = ergo_tensor_rows(out, row, rows);
        p.in = ergo_tensor_rows(in, row, rows);
        p.residual = ergo_tensor_rows(residual, row, rows);
        multiply_round(&p);
    }
}

/* The first map writes the second's strips, so the inner values never go to memory as floats. */
bool ergo_cpu_feed_forward(ergo_backend *backend, ergo_tensor x, const ergo_linear *first,
                           const ergo_linear *second, size_t inner)
{
    const ergo_cpu *cpu = (const ergo_cpu *)backend;
    product up = product_of(cpu, first, inner, x.columns);
    product down = product_of(cpu, second, x.columns, inner);
    if (!up.layout.bf16)
        return false;
    up.out_strips = down.strips = up.strips + ERGO_ROUND_ROWS * up.layout.depth;
    for (size_t row = 0, rows; row < x.rows; row += rows) {
        rows = round_rows(x.rows - row, down.layout.depth);
        up.in = down.out = down.residual = ergo_tensor_rows(x, row, rows);
        up.out = (ergo_tensor){.rows = rows, .columns = inner};
        multiply_round(&up);
        multiply_round(&down);
    }
    return true;
}
