/* A PostgreSQL database: a small pool of connections, on which statements run read-only.
 *
 * Each statement is a transaction of its own, and leaves nothing set behind it. So a pooler may
 * stand in between, and a connection that has broken is simply made again. */
#ifndef ERGO_REMOTE_DATABASE_H
#define ERGO_REMOTE_DATABASE_H

#include <stdatomic.h>

#include "core/plan/sql_statement.h"

enum { ERGO_DATABASE_CONNECTIONS = 8 };

typedef struct ergo_database ergo_database;

/* How long a caller will wait. */
typedef struct {
    double deadline;              /* By ergo_now(). */
    const atomic_bool *cancelled; /* Or NULL. */
} ergo_patience;

/* Whether the text starts as one of libpq's URIs does. */
bool ergo_is_database_uri(const char *text);

/* It connects only when it is first used.
 *
 * Errors     ERGO_INVALID: the URI is malformed. The message does not quote it.
 * Ownership  Release *out with ergo_database_close(), which accepts NULL. */
ergo_status ergo_database_open(const char *uri, ergo_database **out, ergo_error *err);
void ergo_database_close(ergo_database *database);

/* Gets each row as it arrives. A null cell is NULL, and the cells last only for the call. */
typedef ergo_status ergo_row_taker(void *context, const char *const *cells, size_t count,
                                   ergo_error *err);

/* Run one statement. If the caller gives up, so does the database.
 *
 * Errors     ERGO_UNAVAILABLE: it is down, or refuses the statement. ERGO_TIMED_OUT: the deadline
 *            passed, or the caller cancelled. ERGO_INVALID: the values do not suit the statement.
 *            Those of `take`.
 * Threads    Any. It blocks. */
ergo_status ergo_database_run(ergo_database *database, ergo_patience patience, const char *sql,
                              ergo_parameters parameters, ergo_row_taker *take, void *context,
                              ergo_error *err);

typedef ERGO_VEC(const char **) ergo_text_rows;

/* The same, with the rows kept in the arena and added to `out`. */
ergo_status ergo_database_fetch(ergo_database *database, ergo_patience patience, const char *sql,
                                ergo_parameters parameters, ergo_arena *arena, ergo_text_rows *out,
                                ergo_error *err);

#endif
