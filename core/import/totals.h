/* Rows that add up other rows, and so must not be counted with them. */
#ifndef ERGO_IMPORT_TOTALS_H
#define ERGO_IMPORT_TOTALS_H

#include "core/import/table.h"

/* Whether a cell reads as "Total", "Subtotal" or "Kitchen total". */
bool ergo_is_called_total(const char *cell);

/* Leave out the table's totals, subtotals and averages, wherever they stand. */
ergo_status ergo_drop_totals(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
