/* What the rows of actions use to make their plans. Each gives NULL as ergo_planner says. */
#ifndef ERGO_GRAMMAR_TAKING_H
#define ERGO_GRAMMAR_TAKING_H

#include "core/grammar/action.h"

/* Of a mention's candidates that have the graph's role, the best fit. With `out`, also those that
 * fit so well. If none has the role, all count. */
ergo_fit ergo_settle_mention(const ergo_graph *graph, const ergo_mention *mention, uint32_t role,
                             ergo_arena *arena, ergo_u32s *out);

/* The graph's role for the action's label, or ERGO_NONE. */
uint32_t ergo_taken_role(const ergo_taking *t);

/* What a subgraph stands for when a walk leaves it by the graph's `role`. */
const ergo_operation *ergo_rows_of(const ergo_taking *t, const ergo_subgraph *g, uint32_t role);

/* Where the graph's `role` leads from the first column; for ERGO_NONE, that column. */
const ergo_expr *ergo_path_of(const ergo_taking *t, const ergo_operation *input, uint32_t role);

/* What an action on values reads: its role, else the groups' measure, else the members. */
const ergo_expr *ergo_value_read(const ergo_taking *t);

/* That `value` is among the rows' first column. */
const ergo_expr *ergo_is_among(const ergo_taking *t, const ergo_expr *value,
                               const ergo_operation *rows);

/* That `path` has what the action's variant wants: a value, none, a yes or a no. A graph that says
 * only where a flag is set means "no" everywhere else. */
const ergo_expr *ergo_presence_test(const ergo_taking *t, const ergo_expr *path);

/* That `value` passes the range from `low` to `high`. Above a range is above its top, and at least
 * a range is at least its bottom. */
const ergo_expr *ergo_range_test(const ergo_taking *t, const ergo_expr *value,
                                 ergo_comparator comparator, const ergo_expr *low,
                                 const ergo_expr *high);

/* The same, for a number of the question. */
const ergo_expr *ergo_amount_test(const ergo_taking *t, const ergo_expr *value,
                                  ergo_comparator comparator, const ergo_quantity *amount);

/* An aggregate of `value`, which is NULL only after a failure; or a count of rows. */
const ergo_expr *ergo_aggregate_of(const ergo_taking *t, const char *function,
                                   const ergo_expr *value, const ergo_operation *over);
const ergo_expr *ergo_row_count(const ergo_taking *t);

/* The source's rows that pass. They keep their groups. */
const ergo_operation *ergo_filtered(const ergo_taking *t, const ergo_expr *condition);

#endif
