/* Making vectors of expressions.
 *
 * What depends on only one column of the table, such as the month of a date or the region of a
 * store, is worked out once for each code: by the general evaluator, on a row that has that code.
 * So every function works here, and means the same. Across columns, exact arithmetic, choices,
 * comparisons and logic are done in integers where no value can pass 64 bits; other functions are
 * called for each row.
 *
 * Each function gives NULL if the expression has no such vector, or if the run must stop. */
#ifndef ERGO_PLAN_VECTORISE_H
#define ERGO_PLAN_VECTORISE_H

#include "core/plan/vector.h"

/* 1 where it holds, and else 0. */
const ergo_vector *ergo_vectorise_condition(ergo_batch *batch, const ergo_expr *condition);

/* Exact numbers, at one scale; or dates that sort by their seconds. */
const ergo_vector *ergo_vectorise_amount(ergo_batch *batch, const ergo_expr *expr);

/* 0 for a missing value, and for each other a number of its own, up to the vector's `bound`. */
const ergo_vector *ergo_vectorise_identity(ergo_batch *batch, const ergo_expr *expr);

/* Whole values. A number among them may have lost its term. */
const ergo_value_vector *ergo_vectorise_values(ergo_batch *batch, const ergo_expr *expr);

/* The codes of the one column that the expression depends on. */
const ergo_vector *ergo_vectorise_source(ergo_batch *batch, const ergo_expr *expr);

#endif
