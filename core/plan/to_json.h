/* Writing a plan, and its table's cells, as JSON. Each function gives a new reference, or NULL when
 * memory runs out. */
#ifndef ERGO_PLAN_TO_JSON_H
#define ERGO_PLAN_TO_JSON_H

#include <jansson.h>

#include "core/plan/plan.h"

/* ergo_plan_from_json() reads it back as the same plan. */
json_t *ergo_plan_to_json(const ergo_graph *graph, const ergo_plan *plan);

/* A value as a plan has it. */
json_t *ergo_value_to_json(const ergo_graph *graph, ergo_value value);

/* As ergo_value_format(), but a date that was read from the graph is its text there. */
const char *ergo_cell_string(const ergo_graph *graph, ergo_value value,
                             char buffer[ERGO_FORMATTED_BYTES]);

/* A number, a string, a boolean or null. A thing is its label, and a duration its seconds. */
json_t *ergo_cell_json(const ergo_graph *graph, ergo_value value);

/* [{"name", "type"}] */
json_t *ergo_headings_json(const ergo_operation *operation);

#endif
