/* A plan as one SPARQL 1.1 query, over the export of core/store/rdf.h or the Turtle that was read.
 */
#ifndef ERGO_PLAN_SPARQL_H
#define ERGO_PLAN_SPARQL_H

#include "core/plan/plan.h"

/* An ASK for a yes or no. Else a SELECT of the plan's rows, whose first column is ?answer, with a
 * thing's IRI for its label. NULL where SPARQL has no such form; docs/plans.md says where. */
const char *ergo_plan_sparql(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan);

#endif
