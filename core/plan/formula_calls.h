/* A function's call as a formula: its template, for each mix of its arguments' cases. */
#ifndef ERGO_PLAN_FORMULA_CALLS_H
#define ERGO_PLAN_FORMULA_CALLS_H

#include "core/plan/formula.h"

/* For a function that is no aggregate, no test, and neither "if" nor "otherwise". */
ergo_formula ergo_formula_call(ergo_scope *scope, const ergo_function *function,
                               const ergo_formula *args, size_t n_args);

/* For a comparison, or a test of text. */
ergo_test ergo_formula_test(ergo_scope *scope, const ergo_function *function,
                            const ergo_formula *args, size_t n_args);

ergo_formula ergo_formula_if(ergo_scope *scope, ergo_test test, const ergo_formula *yes,
                             const ergo_formula *no);
ergo_formula ergo_formula_otherwise(ergo_scope *scope, const ergo_formula *first,
                                    const ergo_formula *second);

/* A case as a function's template gets it. */
ergo_case ergo_case_as_argument(ergo_scope *scope, const ergo_case *it);

/* A string, or a thing's label, that compares as strcmp() does. */
const char *ergo_case_sortable_text(ergo_scope *scope, const ergo_case *it);

const char *ergo_case_year(ergo_scope *scope, const ergo_case *date);

/* Text that sorts dates on both sides of the year 0, to a period. Offsets are not allowed for. */
const char *ergo_case_ancient_key(ergo_scope *scope, const ergo_case *date, ergo_period period);

/* What `function` gives for these arguments, with no text. */
ergo_case ergo_case_of_result(const ergo_function *function, const ergo_case *args, size_t n_args);

#endif
