/* Tables whose rows belong to the rows of another: a JSON array's items, a list's, or the cells of
 * columns that are periods. Each ends as a table like any other, with a link to its parent. */
#ifndef ERGO_IMPORT_NESTED_H
#define ERGO_IMPORT_NESTED_H

#include "core/import/table.h"

/* The stages for them, in order; each does nothing to any other table. Give it a name; once it and
 * its parent have keys, add the column that links them; once links are found, make things of a
 * list's values, so that a row reaches each in one hop. */
ergo_status ergo_name_nested(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_attach_nested(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_add_list_values(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
