/* Running an aggregate. */
#ifndef ERGO_PLAN_GROUPS_H
#define ERGO_PLAN_GROUPS_H

#include "core/plan/run.h"

/* `wanted` has the keys that it is for, or is NULL. Fails as ergo_run_operation() does. */
const ergo_rows *ergo_run_aggregate(ergo_run *run, const ergo_operation *aggregate,
                                    const ergo_rows *input, const ergo_rows *wanted);

#endif
