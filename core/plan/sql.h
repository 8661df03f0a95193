/* A plan as one statement: in SQLite's dialect over the tables of core/store/relational.h, or for a
 * live graph in PostgreSQL's. */
#ifndef ERGO_PLAN_SQL_H
#define ERGO_PLAN_SQL_H

#include "core/plan/plan.h"

/* It gives the cells of ergo_cell_json(), with 1 and 0 for true and false, and in the plan's order
 * where that has one. NULL if the plan reads what is not a table; docs/plans.md has the other
 * cases. */
const char *ergo_plan_sql(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan);

/* The plan's statement `sql`, less any row whose cells are all null. */
const char *ergo_sql_without_blanks(ergo_arena *arena, const ergo_graph *graph,
                                    const ergo_plan *plan, const char *sql);

#endif
