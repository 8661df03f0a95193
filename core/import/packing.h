/* Making columns of a large table, in the place of its triples. core/store/packed.h has the form.
 *
 * Its rows' terms come after all the listed ones, whose count is not known yet. So until
 * ergo_number_packed() a row has a stand-in, with ERGO_LATE_TERM set, and the builder keeps the
 * triples and names that have one apart. */
#ifndef ERGO_IMPORT_PACKING_H
#define ERGO_IMPORT_PACKING_H

#include "core/import/table.h"

/* The fewest rows for which a table is packed. Tests lower it, to compare the two forms. */
extern size_t ergo_least_packed_rows;

/* If the table is to be packed: set its `packed`, and fill its `nodes`. */
void ergo_pack_rows(ergo_builder *builder, ergo_table *table, uint32_t type, uint32_t class);

/* Whether each of its rows needs a stated name. If not, the store makes them from their keys. */
bool ergo_rows_need_names(const ergo_builder *builder, const ergo_table *table);

/* For a column of a packed table, in the order of their relations. */
void ergo_pack_values(ergo_builder *builder, ergo_column *column, uint32_t relation);
void ergo_pack_links(ergo_builder *builder, ergo_column *column, uint32_t relation);

/* A hash of all that the packed tables hold, continued from `seed`. */
uint64_t ergo_packing_hash(const ergo_builder *builder, uint64_t seed);

/* Once there are all the listed terms: give the others their numbers, wherever they are used. */
void ergo_number_packed(ergo_builder *builder);

#endif
