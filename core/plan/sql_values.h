/* Values in SQLite's dialect. */
#ifndef ERGO_PLAN_SQL_VALUES_H
#define ERGO_PLAN_SQL_VALUES_H

#include "core/plan/sql_select.h"

const char *ergo_sql_string(const ergo_scope *scope, const char *text);

/* For any value but a thing. */
const char *ergo_sql_literal(const ergo_scope *scope, ergo_value value);

/* Whether a value is in a column of the select. */
ergo_test ergo_sql_among_rows(ergo_scope *scope, const ergo_formula *sought, ergo_select *rows,
                              size_t column);

/* As in ergo_dialect. */
ergo_case ergo_sql_constant(ergo_scope *scope, const ergo_value *value);
const char *ergo_sql_view(ergo_scope *scope, char letter, const ergo_case *of);
const char *ergo_sql_like(ergo_scope *scope, const char *text, const char *like, const char *part);

#endif
