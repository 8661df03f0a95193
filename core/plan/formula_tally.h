/* Aggregates as formulas. This is tally.c, with text in place of values. */
#ifndef ERGO_PLAN_FORMULA_TALLY_H
#define ERGO_PLAN_FORMULA_TALLY_H

#include "core/plan/formula.h"

/* What an aggregate is over: the entries of a scope that pass a test. */
typedef struct ergo_gathering ergo_gathering;

struct ergo_gathering {
    ergo_scope *scope;
    const ergo_expr *aggregate;
    ergo_formula value; /* With no cases if it counts rows. */
    ergo_test test;
    bool row_owns;                 /* Else the first of `places` is the owner. */
    ERGO_VEC(ergo_formula) places; /* A value counts once for each of these. */

    /* The caller's: `function` over the values of the text `of`, or over the rows if that is NULL.
     */
    const char *(*write)(ergo_gathering *gathering, const ergo_function *function, const char *of);
    void *context;
};

/* Bind the aggregate's paths in the scope, which is its own. */
ergo_gathering ergo_gather(ergo_scope *scope, const ergo_expr *aggregate);

/* The aggregate's value in `scope`, where `write` gives its texts. */
ergo_formula ergo_gathered(ergo_scope *scope, ergo_gathering *gathering);

#endif
