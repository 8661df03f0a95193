/* What kind of step an operation is, in the words of a reply. */
#ifndef ERGO_ASK_STEP_KIND_H
#define ERGO_ASK_STEP_KIND_H

#include "core/ask/result.h"

/* Set the step's `operation`, `role`, `inputs` and `arguments`. */
void ergo_describe_step(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan,
                        const ergo_operation *operation, ergo_step *step);

/* "yes" or "no" if the link only tests a flag; else NULL. */
const char *ergo_flag_wanted(const ergo_graph *graph, ergo_link_test link);

/* The class that a condition keeps the first column to, or ERGO_NONE. */
uint32_t ergo_class_wanted(const ergo_expr *condition);

/* Whether its rows are only things that the plan lists. */
bool ergo_is_named(const ergo_operation *operation);

#endif
