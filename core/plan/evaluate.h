/* Working out an expression for each entry of a frame. Each function gives NULL or false when the
 * run must stop. */
#ifndef ERGO_PLAN_EVALUATE_H
#define ERGO_PLAN_EVALUATE_H

#include "core/plan/frame.h"
#include "core/plan/tuples.h"

/* Bind the paths of an expression, which may multiply the entries. Those inside a test or an
 * aggregate are left out: each of those gives one value for an entry, whatever it looks at. */
bool ergo_bind_paths(ergo_frame *frame, const ergo_expr *expr);

/* [entries] For an expression whose paths are bound. */
const ergo_value *ergo_evaluate(const ergo_frame *frame, const ergo_expr *expr);

/* [specs, entries] Bind them all, and then work out each. */
const ergo_value **ergo_evaluate_all(ergo_frame *frame, ergo_specs specs);

/* [entries] Whether any of the condition's values is true. */
const bool *ergo_evaluate_condition(const ergo_frame *frame, const ergo_expr *condition);

/* `width` columns of the rows, from `first` on, as a set. */
bool ergo_rows_tuples(ergo_run *run, const ergo_rows *rows, size_t first, size_t width,
                      ergo_tuples *out);

#endif
