/* The functions and the arithmetic that a definition may use: SQL's, and a plan's own. */
#ifndef ERGO_SOURCE_SQL_FUNCTIONS_H
#define ERGO_SOURCE_SQL_FUNCTIONS_H

#include "core/source/sql_meaning.h"

/* What a call gives that is no comparison or connective; NULL on a fault. */
const ergo_expr *ergo_sql_function(ergo_sql_reader *reader, const ergo_sql_node *call);

#endif
