#include "core/plan/frame.h"

#include "core/plan/sets.h"

/* Where a row leads to very many others, fewer rows make a block. */
enum { BLOCK_ROWS = 1024, BLOCK_EDGES = 32768 };

static const uint32_t *count_from(ergo_arena *arena, size_t first, size_t count)
{
    uint32_t *numbers = ERGO_NEW(arena, uint32_t, count);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = (uint32_t)(first + i);
    return numbers;
}

bool ergo_frame_each(ergo_run *run, const ergo_rows *rows,
                     bool (*work)(ergo_frame *frame, void *context), void *context)
{
    bool going = true;
    size_t most = run->graph->packed.rows ? 1 : BLOCK_ROWS;
    for (size_t first = 0, count; going && first < rows->count; first += count) {
        ergo_arena scratch = {0};
        count = ERGO_MIN(rows->count - first, most);
        const size_t before = run->edges_touched;
        ergo_frame frame = {.run = run,
                            .scratch = &scratch,
                            .rows = rows,
                            .count = count,
                            .row = count_from(&scratch, first, count),
                            .origin = count_from(&scratch, 0, count)};
        going = !scratch.failed && work(&frame, context);
        run->arena->failed |= scratch.failed;
        ergo_arena_free(&scratch);
        const size_t edges = run->edges_touched - before;
        going &= ergo_run_charge(run, count - ERGO_MIN(edges, count));
        most = edges > BLOCK_EDGES ? (most + 1) / 2 : ERGO_MIN(2 * most, BLOCK_ROWS);
    }
    return going;
}

ergo_frame ergo_frame_inside(const ergo_frame *outer, bool afresh)
{
    ergo_frame inner = *outer;
    inner.origin = count_from(outer->scratch, 0, outer->count);
    inner.bindings = (__typeof__(inner.bindings)){0};
    for (size_t i = 0; !afresh && i < outer->bindings.count; i++)
        ERGO_PUSH(outer->scratch, &inner.bindings, outer->bindings.items[i]);
    inner.has_multiplied &= !afresh;
    inner.count = outer->scratch->failed ? 0 : inner.count;
    return inner;
}

/* The binding after `from` on the path, or ERGO_NONE. */
static uint32_t next_binding(const ergo_frame *frame, uint32_t from, const ergo_expr *path,
                             size_t hop)
{
    for (uint32_t i = 0; i < frame->bindings.count; i++) {
        const ergo_binding *it = &frame->bindings.items[i];
        if (it->from == from && it->column == path->column &&
            ergo_hop_same(it->hop, path->hops[hop]))
            return i;
    }
    return ERGO_NONE;
}

const uint32_t *ergo_frame_terms(const ergo_frame *frame, const ergo_expr *path, size_t n_hops)
{
    uint32_t at = ERGO_NONE;
    for (size_t hop = 0; hop < n_hops; hop++)
        if ((at = next_binding(frame, at, path, hop)) == ERGO_NONE)
            return NULL;
    if (n_hops)
        return frame->bindings.items[at].terms;
    const ergo_cells *cells = &frame->rows->columns[path->column];
    uint32_t *terms = ERGO_NEW(frame->scratch, uint32_t, frame->count);
    for (size_t i = 0; terms && i < frame->count; i++)
        terms[i] = cells->values ? ergo_value_term(frame->run->graph, frame->scratch,
                                                   cells->values[frame->row[i]])
                                 : cells->terms[frame->row[i]];
    return terms;
}

static void repeat(ergo_arena *arena, const uint32_t **numbers, const ergo_u32s *entries)
{
    uint32_t *repeated = ERGO_NEW(arena, uint32_t, entries->count);
    for (size_t i = 0; repeated && i < entries->count; i++)
        repeated[i] = (*numbers)[entries->items[i]];
    *numbers = repeated;
}

/* Each new entry is a copy of the old one that `entries` names. */
static void multiply(ergo_frame *frame, const ergo_u32s *entries)
{
    repeat(frame->scratch, &frame->row, entries);
    repeat(frame->scratch, &frame->origin, entries);
    for (size_t b = 0; b < frame->bindings.count; b++)
        repeat(frame->scratch, &frame->bindings.items[b].terms, entries);
    frame->count = entries->count;
    frame->has_multiplied = true;
}

static bool add_ends(ergo_frame *frame, uint32_t start, ergo_hop hop, ergo_u32s *ends)
{
    if (hop.repeats) {
        ergo_u32s reached = {0};
        if (!ergo_set_follow(frame->run, frame->scratch, &(ergo_u32s){&start, 1, 1}, hop, &reached))
            return false;
        for (size_t i = 0; i < reached.count; i++)
            ERGO_PUSH(frame->scratch, ends, reached.items[i]);
        return true;
    }
    ergo_edges edges = ergo_graph_edges(frame->run->graph, start, hop.role);
    edges.count = frame->most_ends ? ERGO_MIN(edges.count, frame->most_ends) : edges.count;
    if (!ergo_run_charge(frame->run, ERGO_MAX(edges.count, 1)))
        return false;
    for (size_t e = 0; e < edges.count; e++)
        ERGO_PUSH(frame->scratch, ends, ergo_edges_end(edges, e));
    return true;
}

static bool join(ergo_frame *frame, const uint32_t *starts, ergo_binding binding)
{
    ergo_arena *scratch = frame->scratch;
    ergo_u32s ends = {0}, entries = {0};
    if (!starts || !ERGO_RESERVE(scratch, &ends, frame->count + 1) ||
        !ERGO_RESERVE(scratch, &entries, frame->count))
        return false;
    for (uint32_t i = 0; i < frame->count && !scratch->failed; i++) {
        if (starts[i] != ERGO_NONE && !add_ends(frame, starts[i], binding.hop, &ends))
            return false;
        if (ends.count == entries.count)
            ERGO_PUSH(scratch, &ends, ERGO_NONE);
        while (entries.count < ends.count && !scratch->failed)
            ERGO_PUSH(scratch, &entries, i);
    }
    if (entries.count > frame->count)
        multiply(frame, &entries);
    binding.terms = ends.items;
    ERGO_PUSH(scratch, &frame->bindings, binding);
    return !scratch->failed;
}

bool ergo_frame_bind(ergo_frame *frame, const ergo_expr *path, size_t n_hops)
{
    uint32_t at = ERGO_NONE;
    for (size_t hop = 0; hop < n_hops; hop++) {
        if (next_binding(frame, at, path, hop) == ERGO_NONE &&
            !join(frame, ergo_frame_terms(frame, path, hop),
                  (ergo_binding){at, path->column, path->hops[hop], NULL}))
            return false;
        at = next_binding(frame, at, path, hop);
    }
    return true;
}
