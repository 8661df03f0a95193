/* Aggregates in SPARQL. Each is a subquery over a copy of its input, joined to the groups or rows.
 */
#ifndef ERGO_PLAN_SPARQL_GROUPS_H
#define ERGO_PLAN_SPARQL_GROUPS_H

#include "core/plan/sparql_rows.h"

/* `wanted` is the pattern of the aggregate's "for", or NULL. Both it and `input` are used up. */
void ergo_sparql_grouped(ergo_pattern *input, const ergo_operation *aggregate, ergo_pattern *wanted,
                         ergo_pattern *out);

/* An aggregate over a row's own values. */
ergo_formula ergo_sparql_row_aggregate(ergo_scope *scope, const ergo_expr *aggregate);

/* Of a row's several values of a key, the one that comes first. */
ergo_formula ergo_sparql_first_value(ergo_scope *scope, const ergo_spec *key);

#endif
