/* The graph in SQL: a thing is a table's row, and a hop reads a column or joins a table. */
#ifndef ERGO_PLAN_SQL_TABLES_H
#define ERGO_PLAN_SQL_TABLES_H

#include "core/plan/sql_select.h"

/* Start a select with a column of the table's rows, or one with no rows if that is NULL. */
void ergo_sql_scan(ergo_writer *writer, const ergo_db_table *table, ergo_select *out);

/* NULL, and the writer gives up, if the class is no table's. */
const ergo_db_table *ergo_sql_table(const ergo_scope *scope, uint32_t class);

/* Join the row whose id is the thing's text, and give the thing as that row. */
ergo_case ergo_sql_join_row(ergo_scope *scope, const ergo_case *thing, bool is_total);

/* Turn the select into one of the different ends of a hop from its column. If it is the scan of
 * some listed things, `listed` is that. */
void ergo_sql_follow(ergo_select *select, size_t column, const ergo_operation *listed,
                     ergo_hop hop);

/* As in ergo_dialect. */
bool ergo_sql_is_single(const ergo_writer *writer, ergo_hop hop);
ergo_formula ergo_sql_hop(ergo_scope *scope, const ergo_formula *from, ergo_hop hop);

#endif
