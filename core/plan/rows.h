/* Rows: what an operation gives. They never change once made. */
#ifndef ERGO_PLAN_ROWS_H
#define ERGO_PLAN_ROWS_H

#include "core/store/store.h"

/* One column: the graph's terms, with ERGO_NONE for a missing one; or else values. */
typedef struct {
    const uint32_t *terms;
    const ergo_value *values;
} ergo_cells;

typedef struct {
    size_t count, width;
    const ergo_cells *columns;
    /* [count] Their order, in which equal ranks tie; or NULL. Rows lie in no order themselves. */
    const uint32_t *ranks;
    ergo_u32s members; /* The terms in the first column, as a set. */
} ergo_rows;

static inline ergo_value ergo_rows_cell(const ergo_graph *graph, const ergo_rows *rows, size_t row,
                                        size_t column)
{
    const ergo_cells *cells = &rows->columns[column];
    return cells->values ? cells->values[row] : ergo_graph_value(graph, cells->terms[row]);
}

/* The term that a cell was read from, or ERGO_NONE. */
static inline uint32_t ergo_rows_term(const ergo_rows *rows, size_t row, size_t column)
{
    const ergo_cells *cells = &rows->columns[column];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a column has one or the other.
    return cells->values ? cells->values[row].term : cells->terms[row];
}

/* Whether each row starts with a term, and no two with the same. */
static inline bool ergo_rows_are_distinct_terms(const ergo_rows *rows)
{
    return rows->members.count == rows->count;
}

/* These give NULL when memory runs out. */

/* Keep `draft`, and fill in its members. */
const ergo_rows *ergo_rows_make(ergo_arena *arena, ergo_rows draft);
const ergo_rows *ergo_rows_of_set(ergo_arena *arena, ergo_u32s set);
const ergo_rows *ergo_rows_of_value(ergo_arena *arena, ergo_value value);

/* The chosen rows, each as often as it is chosen, with their ranks and room for `width` columns.
 * The caller fills any further ones, and calls ergo_rows_make(). */
ergo_cells *ergo_rows_choose(ergo_arena *arena, const ergo_rows *rows, const ergo_u32s *chosen,
                             size_t width, ergo_rows *draft);

/* Only those rows. */
const ergo_rows *ergo_rows_subset(ergo_arena *arena, const ergo_rows *rows,
                                  const ergo_u32s *chosen);

/* The rows' numbers in the order in which they are shown: by rank, then column by column. Only the
 * first `wanted` are listed. */
ergo_u32s ergo_rows_in_order(ergo_arena *arena, const ergo_graph *graph, const ergo_rows *rows,
                             size_t wanted);

#endif
