/* The steps that put rows in order, in SPARQL. It has no windows, so rows meet a copy of
 * themselves. */
#ifndef ERGO_PLAN_SPARQL_WINDOWS_H
#define ERGO_PLAN_SPARQL_WINDOWS_H

#include "core/plan/sparql_rows.h"

/* Turn the pattern of the step's input into its own, with its order if that is `ordered`. */
void ergo_sparql_window(ergo_pattern *rows, const ergo_operation *step, bool ordered);

/* "ORDER BY ...", or "", for terms that are variables. */
const char *ergo_sparql_order(const ergo_scope *scope, const ergo_order_terms *terms);

/* Round the terms, and make each a variable. */
void ergo_sparql_name_terms(ergo_scope *scope, ergo_order_terms *terms);

#endif
