/* Which column identifies a table's rows, and which columns name them. */
#ifndef ERGO_IMPORT_KEYS_H
#define ERGO_IMPORT_KEYS_H

#include "core/import/table.h"

/* The column's label, less words such as "id" at its end. It may be "". */
const char *ergo_column_stem(ergo_arena *arena, const ergo_column *column);

/* Whether `phrase` calls the table by its name, in full or shortened. */
bool ergo_names_table(ergo_arena *arena, const char *phrase, const ergo_table *table);

/* Whether the column is called as its own table's key would be: "id", or "order_id" in "orders". */
bool ergo_is_own_key_name(ergo_arena *arena, const ergo_column *column);

/* Before links are known: whether the column may be a key, or point at one. */
bool ergo_may_identify(ergo_builder *builder, const ergo_column *column);

/* Leave out rows that repeat an earlier one whole, where that is all that keeps an id from being
 * the key. It comes before the columns have types. */
ergo_status ergo_drop_repeats(ergo_builder *builder, ergo_table *table, ergo_error *err);

ergo_status ergo_find_key(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_find_naming(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
