/* Plans, for train/ and the tests. The conventions are those of bind.h. */
#ifndef ERGO_BIND_PLAN_H
#define ERGO_BIND_PLAN_H

#include "core/bind/bind.h"
#include "core/store/graph.h"

/* Check the plan in `text`, and reply with {"plan", "reading", "hash", "columns", "sql", "sparql"};
 * the last two may be null. With `run`, also all its "rows" in order; their "ranks", in which equal
 * ones tie, or null; and the terms of the first column, as "members". */
char *ergo_bind_plan(const ergo_graph *graph, const char *text, bool run);

#endif
