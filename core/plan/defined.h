/* Defined columns in plans. A path that ends in one is spelt out as it is made, so whatever runs a
 * plan, or writes it as SQL, meets only stored columns.
 *
 * Such an expression has a twin, `written`, which still names the definition. That is the one to
 * store, to put into English, and to take apart in order to make another. The makers take either.
 */
#ifndef ERGO_PLAN_DEFINED_H
#define ERGO_PLAN_DEFINED_H

#include "core/plan/expression.h"
#include "core/store/glossary.h"

/* What `path` comes to, whose last hop is a definition. */
const ergo_expr *ergo_spell_out(const ergo_planner *planner, const ergo_expr *path);

/* ergo_expr_call(), in a graph that has definitions. */
const ergo_expr *ergo_call_with_definitions(const ergo_planner *planner, ergo_expr call);

/* Whether it reads a defined measure outside any aggregate. */
bool ergo_expr_is_measure(const ergo_graph *graph, const ergo_expr *expr);

/* Whether it is an aggregate that only stands for its argument, a measure, over the group. */
bool ergo_call_is_its_measure(const ergo_graph *graph, const ergo_expr *call);

/* Of an expression that has aggregates. */
ergo_measure_kind ergo_measure_kind_of(const ergo_expr *expr);

/* False, and `err` says why, if the values are those of a measure that makes no sense added up. */
bool ergo_expr_adds_up(const ergo_planner *planner, const ergo_expr *expr);

#endif
