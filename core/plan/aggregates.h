/* The functions that make one value of many. */
#ifndef ERGO_PLAN_AGGREGATES_H
#define ERGO_PLAN_AGGREGATES_H

#include "core/plan/functions.h"
#include "core/store/number.h"

/* All of them in turn; NULL after the last. */
const ergo_function *ergo_aggregate_at(size_t index);

/* A sum of numbers or of durations, over `divisor`. It is missing if `kind` is. */
ergo_value ergo_divide_sum(const ergo_sum *sum, ergo_term_kind kind, size_t divisor);

#endif
