/* Cells that hold lists: "Action|Comedy", "red; green" or "['a', 'b']". */
#ifndef ERGO_IMPORT_LISTS_H
#define ERGO_IMPORT_LISTS_H

#include "core/import/table.h"

/* Make a nested table of each such column, with a row for each item. */
ergo_status ergo_split_lists(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
