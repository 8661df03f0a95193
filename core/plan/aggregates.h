/* The functions that make one value of many. */
#ifndef ERGO_PLAN_AGGREGATES_H
#define ERGO_PLAN_AGGREGATES_H

#include "core/plan/functions.h"

/* All of them in turn; NULL after the last. */
const ergo_function *ergo_aggregate_at(size_t index);

#endif
