/* A column's distinct values. Most stages work on these, and visit the rows only to change them. */
#ifndef ERGO_IMPORT_VALUES_H
#define ERGO_IMPORT_VALUES_H

#include "core/import/table.h"

/* Set the column's `values` and `filled` from its cells. */
void ergo_list_values(ergo_builder *builder, ergo_column *column);

/* Put `cells` [values] in the place of each value, and list the values again. With `kinds`
 * [values], set each row's kind too. */
void ergo_replace_values(ergo_builder *builder, ergo_column *column, const uint32_t *cells,
                         const uint8_t *kinds);

/* Room for that: each value as it is. NULL when memory runs out. */
uint32_t *ergo_copy_values(ergo_arena *arena, const ergo_column *column);

/* The value that is this cell, or NULL. */
const ergo_occurrence *ergo_find_value(const ergo_column *column, uint32_t cell);

/* The first row that has the cell, or ERGO_NONE. */
static inline uint32_t ergo_column_row(const ergo_column *column, uint32_t cell)
{
    const ergo_occurrence *value = ergo_find_value(column, cell);
    return value ? value->row : ERGO_NONE;
}

static inline const char *ergo_value_text(const ergo_builder *builder, const ergo_column *column,
                                          size_t index)
{
    return ergo_names_text(&builder->cells.texts, column->values.items[index].cell);
}

/* No value comes twice. */
static inline bool ergo_is_unique(const ergo_column *column)
{
    return column->filled && column->values.count == column->filled;
}

#endif
