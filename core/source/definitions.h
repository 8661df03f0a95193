/* Making a graph's definitions from their texts. */
#ifndef ERGO_SOURCE_DEFINITIONS_H
#define ERGO_SOURCE_DEFINITIONS_H

#include "core/store/glossary.h"

enum { ERGO_MAX_DEFINITIONS = 500 };

/* Give each relation that "define" lists its definition, and describe it as a column.
 *
 * Errors     ERGO_INVALID: a mistake in one, by its name and position; or a circle of them. */
ergo_status ergo_make_definitions(ergo_graph *graph, ergo_glossary *glossary, ergo_error *err);

#endif
