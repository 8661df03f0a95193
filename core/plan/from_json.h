/* Reading a plan that a user may have written. docs/plans.md has its form and its limits. */
#ifndef ERGO_PLAN_FROM_JSON_H
#define ERGO_PLAN_FROM_JSON_H

#include <jansson.h>

#include "core/plan/plan.h"

enum { ERGO_MAX_PLAN_DEPTH = 24, ERGO_MAX_PLAN_TEXT = 4096 /* Bytes of a name or a string. */ };

/* `pointer` is to `json` in its request, such as "/plan".
 *
 * Errors     ERGO_INVALID: it is malformed, or does not fit the graph. ERGO_TOO_LONG: it is past a
 *            limit. Both set err->pointer.
 * Ownership  *out lives in the planner's arena, and does not borrow the JSON. */
ergo_status ergo_plan_from_json(const ergo_planner *planner, json_t *json, const char *pointer,
                                ergo_plan *out);

#endif
