/* Aggregates in SQL. One that counts each of its select's rows once is a plain call. Any other is a
 * subquery over its own values, so that a join never counts one twice. */
#ifndef ERGO_PLAN_SQL_GROUPS_H
#define ERGO_PLAN_SQL_GROUPS_H

#include "core/plan/sql_select.h"

/* Turn the select of an aggregate's input into its own. `wanted` is that of its "for", or NULL. */
void ergo_sql_group(ergo_select *select, const ergo_operation *aggregate, ergo_select *wanted);

/* An aggregate over a row's own values. */
ergo_formula ergo_sql_row_aggregate(ergo_scope *scope, const ergo_expr *aggregate);

#endif
