/* Running the operations that set each row beside others: a share, a change or a running total. */
#ifndef ERGO_PLAN_WINDOWS_H
#define ERGO_PLAN_WINDOWS_H

#include "core/plan/run.h"

/* Fails as ergo_run_operation() does. */
const ergo_rows *ergo_run_window(ergo_run *run, const ergo_operation *operation,
                                 const ergo_rows *input);

#endif
