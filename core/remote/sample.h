/* A bounded sample of each table: enough to read a question by, whatever the table's size.
 *
 * It has a table's first rows, a row for each value of a column that has few, and the rows that
 * those point at. */
#ifndef ERGO_REMOTE_SAMPLE_H
#define ERGO_REMOTE_SAMPLE_H

#include "core/remote/live.h"

enum { ERGO_LARGE_TABLE_ROWS = 50000 };

/* Fill the `samples`. A table that cannot be read, or not soon, gets a warning and no rows. */
ergo_status ergo_take_samples(ergo_live *live, ergo_error *err);

/* Add the rows that the sample lacks, of those with these values in a column. */
ergo_status ergo_sample_keys(ergo_live *live, size_t table, uint32_t column, const ergo_names *keys,
                             ergo_error *err);

/* For one statement while a graph is opened. */
ergo_patience ergo_opening_patience(void);

#endif
