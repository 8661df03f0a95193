/* Choosing among the rows of a packed table.
 *
 * Each function is false if it cannot help, and the general operator must do it all. Otherwise it
 * sets *out, which is NULL if the run must stop. */
#ifndef ERGO_PLAN_BATCH_FILTER_H
#define ERGO_PLAN_BATCH_FILTER_H

#include "core/plan/run.h"

/* The rows for which the condition holds. */
bool ergo_batch_filter(ergo_run *run, const ergo_rows *input, const ergo_expr *condition,
                       const ergo_rows **out);

/* A few rows, among which are all that a limit keeps, and all that come before those. */
bool ergo_batch_shortlist(ergo_run *run, const ergo_rows *input, const ergo_operation *limit,
                          const ergo_rows **out);

#endif
