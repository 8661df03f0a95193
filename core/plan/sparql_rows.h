/* Rows in SPARQL: a pattern, in which a row is a different value of some variables. It may have
 * several solutions, which a DISTINCT makes one wherever rows are counted or shown. */
#ifndef ERGO_PLAN_SPARQL_ROWS_H
#define ERGO_PLAN_SPARQL_ROWS_H

#include "core/plan/formula_order.h"
#include "core/plan/sparql_values.h"

/* Its scope points into it, so it is never copied. */
typedef struct {
    ergo_scope scope;
    ergo_formula columns[ERGO_MAX_TABLE_COLUMNS]; /* Their cases are variables. */
    size_t width;
    ergo_formula_texts identity; /* The variables that tell its rows apart. */
    ergo_order_terms order;
    bool has_many_places; /* A row may have several places in the order, and the first counts. */
} ergo_pattern;

void ergo_pattern_start(ergo_writer *writer, ergo_pattern *pattern);

/* Rows that are alike in their first `width` columns become one, with only those. */
void ergo_pattern_make_distinct(ergo_pattern *pattern, size_t width);

/* A new scope, with a copy of the lines of the root scope. */
ergo_scope ergo_pattern_copy(ergo_scope *scope);

/* Variables of two scopes to join by, so that their first `width` formulas are the same or both
 * missing. `renamed` is what a SELECT over the second must list to give them the first's names. */
typedef struct {
    ergo_formula_texts own, renamed;
} ergo_joints;

ergo_joints ergo_pattern_joints(ergo_scope *scope, const ergo_formula *own, ergo_scope *other_scope,
                                const ergo_formula *others, size_t width);

/* Add variables to join by for the columns that an expression reads. */
void ergo_pattern_read_by(ergo_scope *root, const ergo_expr *expr, ergo_formula_texts *joints);

/* "(1 AS ?v)" if there are none. */
const char *ergo_pattern_list(const ergo_scope *scope, const ergo_formula_texts *variables);

#endif
