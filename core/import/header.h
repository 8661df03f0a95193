/* A table's header: the names of its columns, and whether its first row is one at all. */
#ifndef ERGO_IMPORT_HEADER_H
#define ERGO_IMPORT_HEADER_H

#include "core/import/table.h"

/* The rows of a sheet that make one table. */
typedef struct {
    size_t header, first, end; /* The header's rows are those before `first`; perhaps none. */
    const char *title;         /* Or NULL. */
} ergo_block;

/* Whether the row names groups of the columns that the next row names, as "Pupils" does over "Boys"
 * and "Girls". */
bool ergo_is_upper_header(ergo_builder *builder, const ergo_sheet *sheet, size_t row, size_t end);

/* Whether the cell is what a column is often called. */
bool ergo_is_heading(ergo_builder *builder, const char *cell);

/* Add the columns of the header at block->header to the table, and set block->first.
 * Errors     ERGO_INVALID: the row is data. */
ergo_status ergo_read_header(ergo_builder *builder, ergo_table *table, const ergo_sheet *sheet,
                             ergo_block *block, ergo_error *err);

#endif
