/* The graph in SPARQL: classes, hops and labels, as patterns that match both the export and the
 * Turtle that was read. There a class has subclasses, a string may have a language, a number any
 * numeric type, and any of several relations may give types and labels. */
#ifndef ERGO_PLAN_SPARQL_GRAPH_H
#define ERGO_PLAN_SPARQL_GRAPH_H

#include "core/plan/sparql_values.h"

/* Add a pattern that binds the variable to each member, perhaps more than once. */
void ergo_sparql_class(ergo_scope *scope, const char *variable, uint32_t class);

/* As in ergo_dialect. */
ergo_formula ergo_sparql_hop(ergo_scope *scope, const ergo_formula *from, ergo_hop hop);
const char *ergo_sparql_label(ergo_scope *scope, const ergo_case *thing);

#endif
