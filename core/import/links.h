/* Which columns point at the rows of a table. */
#ifndef ERGO_IMPORT_LINKS_H
#define ERGO_IMPORT_LINKS_H

#include "core/import/values.h"

/* The links that the manifest gives, then those that a database declares, then guesses.
 * Errors     ERGO_INVALID: the manifest is wrong about one. */
ergo_status ergo_find_links(ergo_builder *builder, ergo_table *table, ergo_error *err);

/* Once every table has those: guess at the ids that are left, which name no table. */
ergo_status ergo_find_loose_links(ergo_builder *builder, ergo_table *table, ergo_error *err);

/* The row of the column's target that this row points at, or ERGO_NONE. */
static inline uint32_t ergo_linked_row(const ergo_column *column, size_t row)
{
    return column->joint_rows ? column->joint_rows[row]
                              : ergo_column_row(column->target, column->cells.items[row]);
}

#endif
