/* What the store knows of a column's values, for a definition: their kind, range and variety. It
 * comes from the expression and from a few rows, so it costs the same for a table of any size. */
#ifndef ERGO_SOURCE_DEFINED_VALUES_H
#define ERGO_SOURCE_DEFINED_VALUES_H

#include "core/plan/expression.h"
#include "core/store/glossary.h"

/* Fill in the relation and the rest of its definition, and name the values that it gives. */
void ergo_describe_definition(ergo_graph *graph, ergo_glossary *glossary, uint32_t relation,
                              const ergo_expr *value, ergo_definition *definition);

/* In the schema, let each of these relations go with whatever its table's rows have. */
void ergo_admit_definitions(ergo_graph *graph, const ergo_u32s *relations);

#endif
