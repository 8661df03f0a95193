/* Logiformer's two graphs as JSON: the `logical` and `syntax` objects, less their attention. */
#ifndef ERGO_SERVER_API_UNITS_H
#define ERGO_SERVER_API_UNITS_H

#include <jansson.h>

#include "core/choice/units.h"

json_t *ergo_logical_json(ergo_arena *arena, const ergo_unit_graph *graph);
json_t *ergo_syntax_json(const ergo_unit_graph *graph);

#endif
