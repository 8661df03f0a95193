/* Between the database's rows and ergo's values. */
#ifndef ERGO_REMOTE_CELLS_H
#define ERGO_REMOTE_CELLS_H

#include "core/remote/live.h"

/* A cell as the database prints it. One that ergo has no such value for, as NaN or infinity, is a
 * string. A string borrows the text. */
ergo_value ergo_cell_value(ergo_term_kind kind, ergo_period period, const char *text);

/* A key as it stands in an id: a number has no zeros at its end that say nothing. */
const char *ergo_key_text(ergo_arena *arena, const ergo_column_type *type, const char *text);

/* The list that selects a row of the table `t` for a sample, with the columns c0, c1, ... */
const char *ergo_sample_columns(ergo_arena *arena, const ergo_live_table *table);

/* Spell the cells of a row that was selected so as a sample has them. */
void ergo_sample_tidy(ergo_arena *arena, const ergo_live_table *table, const char **row);

/* A statement that selects the rows of the table `t` that pass a test, which may go on with LIMIT.
 */
const char *ergo_sample_sql(ergo_arena *arena, const ergo_live_table *table, const char *test);

/* Add the rows that such a statement gives, tidied. */
ergo_status ergo_sample_fetch(const ergo_live *live, ergo_patience patience,
                              const ergo_live_table *table, const char *sql,
                              ergo_parameters parameters, ergo_arena *arena, ergo_text_rows *out,
                              ergo_error *err);

/* The same for the rows in which a column that can be a key has one of these values. */
ergo_status ergo_sample_fetch_keys(const ergo_live *live, ergo_patience patience,
                                   const ergo_live_table *table, uint32_t column,
                                   const ergo_names *keys, ergo_arena *arena, ergo_text_rows *out,
                                   ergo_error *err);

#endif
