/* Values in PostgreSQL's dialect.
 *
 * Here a date is not text, but a date or a timestamp; and a longer period is its first day. Each
 * constant is a parameter, so that no text of a user's is ever part of a statement that is run. */
#ifndef ERGO_PLAN_SQL_POSTGRES_H
#define ERGO_PLAN_SQL_POSTGRES_H

#include "core/plan/sql_select.h"

/* All of the dialect that is about values. */
ergo_dialect ergo_postgres_values(void);

/* "$1", for a value given as text. `type` is as ergo_dialect's type_of() gives it, or "bigint". */
const char *ergo_postgres_parameter(const ergo_scope *scope, const char *type, const char *text);

/* The statement with each parameter written out, for a person to run. */
const char *ergo_postgres_spelt_out(const ergo_scope *scope, const char *statement);

#endif
