/* Formulas in the order of ergo_value_order(). */
#ifndef ERGO_PLAN_FORMULA_ORDER_H
#define ERGO_PLAN_FORMULA_ORDER_H

#include "core/plan/formula.h"

/* One thing to sort by. Where it is missing the row comes last, either way. */
typedef struct {
    const char *text;
    bool descending, is_total;
    bool is_rough;
} ergo_order_term;

typedef ERGO_VEC(ergo_order_term) ergo_order_terms;

/* Add what sorts by the formula. */
void ergo_order_by(ergo_scope *scope, ergo_order_terms *terms, const ergo_formula *formula,
                   bool descending);

/* The same for a key that parts rows: two things with one label do not tie. */
void ergo_order_by_part(ergo_scope *scope, ergo_order_terms *terms, const ergo_formula *formula);

/* Round the first `count` terms, so that rows tie which should. */
void ergo_order_tidy(ergo_scope *scope, ergo_order_terms *terms, size_t count);

/* Whether the row of terms `a` comes strictly before that of the like terms `b`. */
ergo_test ergo_order_before(ergo_scope *scope, const ergo_order_terms *a,
                            const ergo_order_terms *b);

/* A sort key's value, less the kinds that ergo_key_values() counts as missing. */
ergo_formula ergo_order_key(const ergo_scope *scope, const ergo_expr *key,
                            const ergo_formula *value);

/* The order of an aggregate's groups. */
ergo_order_terms ergo_order_of_groups(ergo_scope *scope, const ergo_operation *aggregate,
                                      const ergo_formula *columns);

#endif
