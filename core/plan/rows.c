#include "core/plan/rows.h"

#include <stdlib.h>

#include "core/store/spelt_terms.h"

static const ergo_rows *keep(ergo_arena *arena, ergo_rows rows)
{
    ergo_rows *kept = ERGO_NEW(arena, ergo_rows, 1);
    if (!kept || arena->failed)
        return NULL;
    *kept = rows;
    return kept;
}

const ergo_rows *ergo_rows_make(ergo_arena *arena, ergo_rows draft)
{
    uint32_t *terms = arena->failed ? NULL : ERGO_NEW(arena, uint32_t, draft.count);
    size_t count = 0;
    bool is_set = true;
    for (size_t row = 0; terms && row < draft.count; row++) {
        terms[count] = ergo_rows_term(&draft, row, 0);
        is_set &= !count || terms[count - 1] < terms[count];
        count += terms[count] != ERGO_NONE;
    }
    draft.members = (ergo_u32s){terms, count, count};
    if (!is_set)
        ergo_u32s_make_set(&draft.members);
    return keep(arena, draft);
}

const ergo_rows *ergo_rows_of_set(ergo_arena *arena, ergo_u32s set)
{
    ergo_cells *column = ERGO_NEW(arena, ergo_cells, 1);
    if (column)
        column->terms = set.items;
    return keep(arena, (ergo_rows){set.count, 1, column, NULL, set});
}

const ergo_rows *ergo_rows_of_value(ergo_arena *arena, ergo_value value)
{
    ergo_cells *column = ERGO_NEW(arena, ergo_cells, 1);
    ergo_value *cell = ERGO_NEW(arena, ergo_value, 1);
    if (!column || !cell)
        return NULL;
    *cell = value;
    column->values = cell;
    return ergo_rows_make(arena, (ergo_rows){.count = 1, .width = 1, .columns = column});
}

static const uint32_t *choose_numbers(ergo_arena *arena, const uint32_t *all,
                                      const ergo_u32s *chosen)
{
    uint32_t *kept = all ? ERGO_NEW(arena, uint32_t, chosen->count) : NULL;
    for (size_t i = 0; kept && i < chosen->count; i++)
        kept[i] = all[chosen->items[i]];
    return kept;
}

ergo_cells *ergo_rows_choose(ergo_arena *arena, const ergo_rows *rows, const ergo_u32s *chosen,
                             size_t width, ergo_rows *draft)
{
    ergo_cells *columns = ERGO_NEW(arena, ergo_cells, width);
    for (size_t c = 0; columns && c < ERGO_MIN(width, rows->width); c++) {
        const ergo_cells *all = &rows->columns[c];
        ergo_value *values = all->values ? ERGO_NEW(arena, ergo_value, chosen->count) : NULL;
        for (size_t i = 0; values && i < chosen->count; i++)
            values[i] = all->values[chosen->items[i]];
        columns[c] = (ergo_cells){choose_numbers(arena, all->terms, chosen), values};
    }
    *draft = (ergo_rows){.count = chosen->count,
                         .width = width,
                         .columns = columns,
                         .ranks = choose_numbers(arena, rows->ranks, chosen)};
    return arena->failed ? NULL : columns;
}

const ergo_rows *ergo_rows_subset(ergo_arena *arena, const ergo_rows *rows, const ergo_u32s *chosen)
{
    ergo_rows draft;
    const ergo_cells *columns = ergo_rows_choose(arena, rows, chosen, rows->width, &draft);
    return columns ? ergo_rows_make(arena, draft) : NULL;
}

typedef struct {
    const ergo_graph *graph;
    const ergo_rows *rows;
} showing;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const showing *s = context;
    const ergo_rows *rows = s->rows;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = rows->ranks ? compare_numbers(rows->ranks[a], rows->ranks[b]) : 0;
    for (size_t c = 0; !order && c < rows->width; c++) {
        if (ergo_order_numbered_rows(s->graph, ergo_rows_term(rows, a, c),
                                     ergo_rows_term(rows, b, c), &order))
            continue;
        const ergo_value x = ergo_rows_cell(s->graph, rows, a, c);
        const ergo_value y = ergo_rows_cell(s->graph, rows, b, c);
        order = ergo_value_order(x, y);
        order = order ? order : compare_numbers(x.term, y.term);
    }
    return order ? order : compare_numbers(a, b);
}

/* Rows gather until there are twice as many as are wanted, and are then cut back. A row that comes
 * after the last one kept is passed over, so a short page of many rows costs one look at each. */
ergo_u32s ergo_rows_in_order(ergo_arena *arena, const ergo_graph *graph, const ergo_rows *rows,
                             size_t wanted)
{
    showing s = {graph, rows};
    wanted = ERGO_MIN(wanted, rows->count);
    ergo_u32s best = {0};
    if (!wanted || !ERGO_RESERVE(arena, &best, ERGO_MIN(2 * wanted, rows->count)) || !best.items)
        return best;
    bool was_cut = false;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (!was_cut || compare_rows(&row, &best.items[wanted - 1], &s) < 0)
            best.items[best.count++] = row;
        if (best.count == 2 * wanted || row + 1 == rows->count) {
            qsort_r(best.items, best.count, sizeof *best.items, compare_rows, &s);
            best.count = wanted;
            was_cut = true;
        }
    }
    return best;
}
