#include "core/import/values.h"

#include <stdlib.h>

static int compare_values(const void *a, const void *b)
{
    const ergo_occurrence *x = a, *y = b;
    return (x->cell > y->cell) - (x->cell < y->cell);
}

/* Each one's mark is its place, plus one. Where they are many, the marks are read in order. */
static void sort_values(ergo_builder *builder, ergo_column *column, uint32_t *marks)
{
    enum { SPARSEST = 32 };
    ergo_occurrence *values = column->values.items;
    if (SPARSEST * column->values.count < builder->marks.count) {
        qsort(values, column->values.count, sizeof *values, compare_values);
        return;
    }
    for (uint32_t cell = 0, place = 0; place < column->values.count; cell++) {
        if (!marks[cell])
            continue;
        const ergo_occurrence displaced = values[place];
        values[place++] = values[marks[cell] - 1];
        values[marks[cell] - 1] = displaced;
        marks[displaced.cell] = marks[cell];
    }
}

static void clear_marks(uint32_t *marks, const ergo_column *column)
{
    for (size_t i = 0; i < column->values.count; i++)
        marks[column->values.items[i].cell] = 0;
}

void ergo_list_values(ergo_builder *builder, ergo_column *column)
{
    uint32_t *marks = ergo_builder_marks(builder);
    bool sorted = true;
    column->values.count = column->filled = 0;
    for (uint32_t row = 0; marks && row < column->cells.count; row++) {
        const uint32_t cell = column->cells.items[row];
        if (cell == ERGO_NONE)
            continue;
        if (!marks[cell]) {
            if (!ERGO_RESERVE(&builder->table_arena, &column->values, 1))
                break;
            sorted &=
                !column->values.count || column->values.items[column->values.count - 1].cell < cell;
            column->values.items[column->values.count++] = (ergo_occurrence){cell, row, 0};
            marks[cell] = (uint32_t)column->values.count;
        }
        column->values.items[marks[cell] - 1].count++;
        column->filled++;
    }
    if (!sorted)
        sort_values(builder, column, marks);
    if (marks)
        clear_marks(marks, column);
}

void ergo_replace_values(ergo_builder *builder, ergo_column *column, const uint32_t *cells,
                         const uint8_t *kinds)
{
    uint32_t *marks = ergo_builder_marks(builder);
    const size_t rows = column->cells.count;
    column->kinds.count = kinds ? 0 : column->kinds.count;
    if (!marks || (kinds && !ERGO_RESERVE(&builder->table_arena, &column->kinds, rows)))
        return;
    bool changes = false;
    for (uint32_t i = 0; i < column->values.count; i++) {
        marks[column->values.items[i].cell] = i;
        changes |= cells[i] != column->values.items[i].cell;
    }
    for (size_t row = 0; (changes || kinds) && row < rows; row++) {
        uint32_t *cell = &column->cells.items[row];
        if (kinds)
            column->kinds.items[column->kinds.count++] =
                *cell == ERGO_NONE ? (uint8_t)ERGO_STRING : kinds[marks[*cell]];
        *cell = *cell == ERGO_NONE ? ERGO_NONE : cells[marks[*cell]];
    }
    clear_marks(marks, column);
    if (changes)
        ergo_list_values(builder, column);
}

uint32_t *ergo_copy_values(ergo_arena *arena, const ergo_column *column)
{
    uint32_t *cells = ERGO_NEW(arena, uint32_t, column->values.count);
    for (size_t i = 0; cells && i < column->values.count; i++)
        cells[i] = column->values.items[i].cell;
    return cells;
}

const ergo_occurrence *ergo_find_value(const ergo_column *column, uint32_t cell)
{
    size_t first = 0;
    for (size_t end = column->values.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (column->values.items[middle].cell < cell)
            first = middle + 1;
        else
            end = middle;
    }
    const bool found = first < column->values.count && column->values.items[first].cell == cell;
    return found ? &column->values.items[first] : NULL;
}
