/* Expressions as formulas. This is evaluate.c and frame.c, with text in place of values. */
#ifndef ERGO_PLAN_FORMULA_PATHS_H
#define ERGO_PLAN_FORMULA_PATHS_H

#include "core/plan/formula.h"

ergo_scope ergo_scope_inside(ergo_scope *outer, bool afresh);

/* The scope that has the rows themselves. */
ergo_scope *ergo_scope_root(ergo_scope *scope);

/* Where the first `n_hops` of a path lead. Hops that have not been taken yet are taken now. */
ergo_formula ergo_scope_reach(ergo_scope *scope, const ergo_expr *path, size_t n_hops);

/* As ergo_bind_paths(). */
void ergo_scope_bind(ergo_scope *scope, const ergo_expr *expr);

/* Whether binding the expression's paths may give a row several entries. */
bool ergo_scope_would_multiply(const ergo_scope *scope, const ergo_expr *expr);

/* Whether the expression is missing wherever one of its bound paths is. */
bool ergo_expr_is_strict(const ergo_expr *expr);

/* Bind its paths, and write it. */
ergo_formula ergo_scope_value(ergo_scope *scope, const ergo_expr *expr);

/* The same for each of a list, into `out`. All paths are bound first. */
void ergo_scope_values(ergo_scope *scope, ergo_specs specs, ergo_formula *out);

/* Whether any of the condition's values is true. With `is_required`, the caller will drop the
 * entries for which it is not, and does not mind if the others are repeated. */
ergo_test ergo_scope_test(ergo_scope *scope, const ergo_expr *condition, bool is_required);

/* Whether a value is one of a scan's listed things. */
ergo_test ergo_scope_listed(ergo_scope *scope, const ergo_formula *sought,
                            const ergo_operation *scan);

/* Whether a value is in a column of some rows. */
ergo_test ergo_scope_among(ergo_scope *scope, const ergo_formula *sought,
                           const ergo_operation *rows, size_t column);

/* The different values that a scan lists, as cases; and in `shape` one case for each kind. */
ergo_formula ergo_scope_things(ergo_scope *scope, const ergo_operation *scan, ergo_formula *shape);

#endif
