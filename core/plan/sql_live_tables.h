/* A live database's tables, in the layout that the SQL writer reads (core/store/relational.h).
 *
 * A row of a table with no key is told from the others by row_number(). That costs a pass over the
 * whole table, so a statement numbers a table's rows only if it reads those numbers. */
#ifndef ERGO_PLAN_SQL_LIVE_TABLES_H
#define ERGO_PLAN_SQL_LIVE_TABLES_H

#include "core/plan/catalogue.h"
#include "core/plan/sql_select.h"

/* Fill the writer's `db`. False when memory runs out. */
bool ergo_sql_describe_live(ergo_sql_writer *w);

const ergo_live_table *ergo_sql_live_table(const ergo_scope *scope, const ergo_db_table *table);

/* What stands after FROM or JOIN for the table. */
const char *ergo_sql_live_from(const ergo_scope *scope, const ergo_db_table *table);

/* For a table that joins two others: each pair of rows once, as the columns `near` and `far`. */
const char *ergo_sql_live_pairs(const ergo_scope *scope, const ergo_db_column *near,
                                const ergo_db_column *far);

/* A cell of the row `alias`: as text; and for a column of values, as a formula. */
const char *ergo_sql_live_cell(const ergo_scope *scope, const ergo_db_column *column,
                               const char *alias);
ergo_formula ergo_sql_live_values(const ergo_scope *scope, const ergo_db_column *column,
                                  const char *alias);

/* Whether the database sees to it that no row lacks the cell. */
bool ergo_sql_live_is_filled(const ergo_db_column *column);

/* Note the tables whose rows' numbers the statement reads. If any, it must be written again. */
bool ergo_sql_number_rows(ergo_sql_writer *w, const char *statement);

#endif
