/* Columns that are periods: Jan, Feb, Mar; or 2019, 2020, 2021. */
#ifndef ERGO_IMPORT_PERIODS_H
#define ERGO_IMPORT_PERIODS_H

#include "core/import/table.h"

/* If a name is nothing but a period, return what such a period is called ("year", "month") and put
 * its usual spelling in `value`. Otherwise NULL. */
const char *ergo_period_named(const char *name, char value[ERGO_VALUE_BYTES]);

/* Move such columns into a nested table, with a row for each of their cells. A period is then a
 * value to filter and group by, and a total covers them all. */
ergo_status ergo_gather_periods(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
