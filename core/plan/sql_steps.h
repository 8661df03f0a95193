/* A plan's steps as a SELECT, in either dialect of SQL. */
#ifndef ERGO_PLAN_SQL_STEPS_H
#define ERGO_PLAN_SQL_STEPS_H

#include "core/plan/sql_select.h"

/* A dialect's way with values, and what all of SQL's share. */
ergo_dialect ergo_sql_dialect(ergo_dialect values);

/* No step reads its input's order, so that is kept only where it reaches the answer. */
void ergo_sql_rows(ergo_writer *writer, const ergo_operation *step, bool ordered, ergo_select *out);

#endif
