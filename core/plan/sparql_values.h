/* Values and variables in SPARQL.
 *
 * A missing value is an error or an unbound variable; ?missing is never bound. No two patterns that
 * were written apart share a variable, so they join only where they are made to. */
#ifndef ERGO_PLAN_SPARQL_VALUES_H
#define ERGO_PLAN_SPARQL_VALUES_H

#include "core/plan/formula.h"

typedef struct {
    ergo_writer writer; /* First, so that a scope leads here. */
    unsigned variables;
    bool reads_turtle; /* So literals may have any form, and not only the export's. */
} ergo_sparql_writer;

static inline ergo_sparql_writer *ergo_sparql_writer_of(const ergo_scope *scope)
{
    return (ergo_sparql_writer *)scope->writer;
}

#define ERGO_LINE(scope, ...) ergo_texts_add(scope, &(scope)->lines, ERGO_TEXT(scope, __VA_ARGS__))

const char *ergo_sparql_fresh(const ergo_scope *scope, const char *stem);

/* The lines, in braces. */
const char *ergo_sparql_group(const ergo_scope *scope, const ergo_formula_texts *lines);

/* "{ SELECT what { the scope's lines } rest }" */
const char *ergo_sparql_subquery(const ergo_scope *scope, const char *what, const char *rest);

void ergo_sparql_require(ergo_scope *scope, ergo_test test);

/* Drop the rows where it is missing, which makes it total. */
void ergo_sparql_require_present(ergo_scope *scope, ergo_formula *formula);

/* A variable that holds the text's value: itself, if it is one. */
const char *ergo_sparql_variable(ergo_scope *scope, const char *text);

/* The formula with a variable for each case. With `as_terms`, equal values are the same term. */
ergo_formula ergo_sparql_named(ergo_scope *scope, const ergo_formula *formula, bool as_terms);

/* A variable to join by, which is bound even where the text is missing. */
const char *ergo_sparql_joint(ergo_scope *scope, const char *text, bool is_total);

/* Add the variables of a formula whose cases are variables. */
void ergo_sparql_add_variables(const ergo_scope *scope, ergo_formula_texts *list,
                               const ergo_formula *formula);

/* A value as the export has it, but a duration as its seconds. */
const char *ergo_sparql_term(ergo_scope *scope, const ergo_case *it);

const char *ergo_sparql_rdf(const ergo_scope *scope, ergo_term term);

/* As in ergo_dialect. */
ergo_case ergo_sparql_constant(ergo_scope *scope, const ergo_value *value);
const char *ergo_sparql_view(ergo_scope *scope, char letter, const ergo_case *of);

#endif
