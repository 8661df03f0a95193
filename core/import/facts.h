/* Tables as triples, or if they are large as columns that read as those. For the table `orders`,
 * whose column `buyer` links to `people`:
 *
 *     orders/17              a row, by its key; or by its number from 1, if there is no key
 *     orders                 the class of the rows
 *     orders.buyer           from a row to the cell's value
 *     orders.buyer->people   from a row to the row that the cell points at
 *     orders.a+b->people     the same, for a link over several columns
 *     orders->people         for a table that only joins two others: from one row to the other */
#ifndef ERGO_IMPORT_FACTS_H
#define ERGO_IMPORT_FACTS_H

#include "core/import/table.h"

/* Every table must have its rows before any gets its facts. */
ergo_status ergo_add_rows(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_add_facts(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
