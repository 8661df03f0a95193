/* What each column holds, with every cell in its usual spelling. */
#ifndef ERGO_IMPORT_COLUMNS_H
#define ERGO_IMPORT_COLUMNS_H

#include "core/import/table.h"

/* Errors     ERGO_INVALID: a column reads in two ways, or the manifest is wrong about one. */
ergo_status ergo_type_columns(ergo_builder *builder, ergo_table *table, ergo_error *err);

/* List the values of a column whose cells and kinds are set, and whether they are whole numbers. */
void ergo_describe_column(ergo_builder *builder, ergo_column *column);

#endif
