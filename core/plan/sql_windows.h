/* The steps that put rows in order, in SQL: a sort, a limit, a share, a change or a running total.
 */
#ifndef ERGO_PLAN_SQL_WINDOWS_H
#define ERGO_PLAN_SQL_WINDOWS_H

#include "core/plan/sql_select.h"

/* Turn the select of the step's input into its own, with its order if that is `ordered`. */
void ergo_sql_window(ergo_select *select, const ergo_operation *step, bool ordered);

#endif
