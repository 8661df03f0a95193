#include "core/plan/groups.h"

#include <string.h>

#include "core/plan/batch_tally.h"
#include "core/plan/evaluate.h"
#include "core/plan/order.h"

typedef struct {
    ergo_run *run;
    const ergo_operation *operation;
    ergo_tuples keys;
    bool is_closed;               /* No group may be added. */
    ERGO_VEC(ergo_tally) tallies; /* One for each aggregate in the measures. */
    ergo_measured *measured;      /* [tallies] */
    ergo_value *cells;            /* [columns, groups] */
} grouping;

static void add_tallies(grouping *g, const ergo_expr *expr)
{
    if (ergo_expr_is_aggregate(expr) && !expr->rows)
        ERGO_PUSH(g->run->arena, &g->tallies, (ergo_tally){.aggregate = expr});
    for (size_t i = 0; !ergo_expr_is_aggregate(expr) && i < expr->n_args; i++)
        add_tallies(g, expr->args[i]);
}

static uint32_t group_of(grouping *g, const ergo_value *const *keys, size_t entry)
{
    ergo_value tuple[ERGO_MAX_TABLE_COLUMNS];
    for (size_t k = 0; k < g->keys.width; k++) {
        tuple[k] = keys[k][entry];
        if (tuple[k].kind == ERGO_MISSING && g->operation->drop_missing)
            return ERGO_NONE;
    }
    return g->is_closed ? ergo_tuples_find(&g->keys, tuple)
                        : ergo_tuples_add(g->run->arena, &g->keys, tuple);
}

static bool group_block(ergo_frame *frame, void *context)
{
    grouping *g = context;
    const ergo_value **keys = ergo_evaluate_all(frame, g->operation->keys);
    uint32_t *groups = keys ? ERGO_NEW(frame->scratch, uint32_t, frame->count) : NULL;
    if (!groups)
        return false;
    for (size_t i = 0; g->keys.width && i < frame->count; i++)
        groups[i] = group_of(g, keys, i);
    for (size_t t = 0; t < g->tallies.count; t++)
        if (!ergo_tally_add(&g->tallies.items[t], frame, groups))
            return false;
    return true;
}

typedef struct {
    grouping *grouping;
    ergo_slots slots;
    uint32_t *groups; /* [slots] */
} slotting;

/* The frame's rows are the first of each slot. */
static bool group_slots(ergo_frame *frame, void *context)
{
    const slotting *s = context;
    const ergo_value **keys = ergo_evaluate_all(frame, s->grouping->operation->keys);
    for (size_t i = 0; keys && i < frame->count; i++)
        s->groups[s->slots.of_rows[s->slots.firsts.items[frame->row[i]]]] =
            group_of(s->grouping, keys, i);
    return keys != NULL;
}

static void group_batch(ergo_batch *batch, slotting *s)
{
    grouping *g = s->grouping;
    s->groups = ERGO_NEW(&batch->scratch, uint32_t, s->slots.count);
    const ergo_rows *firsts = ergo_rows_subset(&batch->scratch, batch->rows, &s->slots.firsts);
    batch->has_stopped = !firsts || !ergo_frame_each(g->run, firsts, group_slots, s);
    for (size_t t = 0; t < g->tallies.count && !batch->has_stopped; t++)
        ergo_batch_tally(batch, &s->slots, s->groups, &g->tallies.items[t]);
}

static bool group_rows(grouping *g, const ergo_rows *input)
{
    ergo_batch batch;
    if (ergo_batch_open(g->run, input, &batch)) {
        slotting s = {.grouping = g};
        const bool has_slots = ergo_slot_rows(&batch, g->operation->keys, &s.slots);
        if (has_slots)
            group_batch(&batch, &s);
        const bool is_going = ergo_batch_close(&batch);
        if (has_slots || !is_going)
            return is_going;
    }
    return ergo_frame_each(g->run, input, group_block, g);
}

/* The frame's rows are the groups. */
static bool measure_block(ergo_frame *frame, void *context)
{
    grouping *g = context;
    const ergo_specs measures = g->operation->outputs;
    frame->measured = g->measured;
    frame->n_measured = g->tallies.count;
    const ergo_value **values = ergo_evaluate_all(frame, measures);
    for (size_t m = 0; values && m < measures.count; m++)
        memcpy(g->cells + (g->keys.width + m) * frame->rows->count + frame->row[0], values[m],
               frame->count * sizeof(ergo_value));
    return values != NULL;
}

static const uint32_t *rank_groups(const grouping *g, const ergo_cells *columns, size_t count)
{
    const ergo_operation *operation = g->operation;
    const bool by_keys = ergo_groups_come_by_keys(operation);
    ergo_sort_key keys[ERGO_MAX_TABLE_COLUMNS];
    for (size_t k = 0; k < operation->keys.count; k++)
        keys[k] = (ergo_sort_key){columns[k].values, false};
    if (!by_keys)
        keys[0] = (ergo_sort_key){columns[operation->keys.count].values, true};
    return ergo_rank_rows(g->run->arena, keys, by_keys ? operation->keys.count : 1, count);
}

static const ergo_rows *conclude(grouping *g)
{
    ergo_arena *arena = g->run->arena;
    const size_t width = g->operation->width, count = g->keys.width ? g->keys.count : 1;
    ergo_cells *columns = ERGO_NEW(arena, ergo_cells, width);
    g->cells = ERGO_NEW(arena, ergo_value, width * count);
    g->measured = ERGO_NEW(arena, ergo_measured, g->tallies.count);
    if (!columns || !g->cells || !g->measured)
        return NULL;
    for (size_t t = 0; t < g->tallies.count; t++) {
        ergo_tally *tally = &g->tallies.items[t];
        g->measured[t] = (ergo_measured){tally->aggregate,
                                         ergo_tally_results(tally, g->run, &tally->arena, count)};
        if (!g->measured[t].values)
            return NULL;
    }
    for (size_t c = 0; c < width; c++)
        columns[c].values = g->cells + c * count;
    for (size_t i = 0; g->keys.width && i < g->keys.values.count; i++)
        g->cells[i % g->keys.width * count + i / g->keys.width] = g->keys.values.items[i];
    ergo_rows rows = {.count = count, .width = width, .columns = columns};
    if (!ergo_frame_each(g->run, &rows, measure_block, g))
        return NULL;
    rows.ranks = g->keys.width ? rank_groups(g, columns, count) : NULL;
    return ergo_rows_make(arena, rows);
}

/* Whether all it does is count its input's rows, which need not be looked at. */
static bool only_counts(const ergo_operation *aggregate)
{
    const ergo_expr *measure = aggregate->outputs.count ? aggregate->outputs.items->value : NULL;
    return !aggregate->keys.count && aggregate->outputs.count == 1 &&
           ergo_expr_is(measure, "count") && !measure->n_args && !measure->where && !measure->rows;
}

const ergo_rows *ergo_run_aggregate(ergo_run *run, const ergo_operation *aggregate,
                                    const ergo_rows *input, const ergo_rows *wanted)
{
    if (only_counts(aggregate))
        return ergo_rows_of_value(run->arena, ergo_value_of(ERGO_NUMBER, (int64_t)input->count));
    grouping g = {run, aggregate, {.width = aggregate->keys.count}, .is_closed = wanted != NULL};
    for (size_t m = 0; m < aggregate->outputs.count; m++)
        add_tallies(&g, aggregate->outputs.items[m].value);
    const bool grouped = (!wanted || ergo_rows_tuples(run, wanted, 0, g.keys.width, &g.keys)) &&
                         group_rows(&g, input);
    const ergo_rows *rows = grouped && !run->arena->failed ? conclude(&g) : NULL;
    for (size_t t = 0; t < g.tallies.count; t++)
        ergo_tally_free(&g.tallies.items[t], run);
    return rows;
}
