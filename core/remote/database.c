#include "core/remote/database.h"

#include <libpq-fe.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/clock.h"

enum {
    GLANCE_MS = 20, /* Between looks at whether the caller has given up. */
    MAX_FIELDS = 1664,
    MAX_TIMEOUT_MS = INT32_MAX,
};

struct ergo_database {
    char *uri;
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    PGconn *idle[ERGO_DATABASE_CONNECTIONS];
    size_t n_idle, n_taken;
};

bool ergo_is_database_uri(const char *text)
{
    return strncmp(text, "postgresql://", 13) == 0 || strncmp(text, "postgres://", 11) == 0;
}

/* libpq ends a password at its first "@" or "/", and then quotes the rest as a host or a port. */
static bool has_stray_at_sign(const char *uri)
{
    const char *rest = strstr(uri, "://") + 3;
    rest += strcspn(rest, "@/");
    rest += *rest == '@';
    return rest[strcspn(rest, "@?")] == '@';
}

ergo_status ergo_database_open(const char *uri, ergo_database **out, ergo_error *err)
{
    *out = NULL;
    PQconninfoOption *options =
        ergo_is_database_uri(uri) && !has_stray_at_sign(uri) ? PQconninfoParse(uri, NULL) : NULL;
    if (!options)
        return ergo_fail(err, ERGO_INVALID,
                         "the database's URI is malformed; it is postgresql://USER@HOST:PORT/NAME, "
                         "with libpq's parameters, and a sign such as @, / or %% in any part is "
                         "percent-encoded");
    PQconninfoFree(options);
    ergo_database *database = malloc(sizeof *database);
    char *copy = strdup(uri);
    if (!database || !copy) {
        free(database);
        free(copy);
        return ergo_fail_memory(err);
    }
    *database =
        (ergo_database){copy, PTHREAD_MUTEX_INITIALIZER, .has_room = PTHREAD_COND_INITIALIZER};
    *out = database;
    return ERGO_OK;
}

void ergo_database_close(ergo_database *database)
{
    if (!database)
        return;
    while (database->n_idle)
        PQfinish(database->idle[--database->n_idle]);
    free(database->uri);
    free(database);
}

static ergo_status check_patience(ergo_patience patience, ergo_error *err)
{
    return ergo_now() < patience.deadline && !(patience.cancelled && *patience.cancelled)
               ? ERGO_OK
               : ergo_fail(err, ERGO_TIMED_OUT, "the database did not answer in time");
}

/* Take one of the pool's places. *out is its connection, or NULL if it has none yet. */
static ergo_status take_place(ergo_database *database, ergo_patience patience, PGconn **out,
                              ergo_error *err)
{
    ergo_status status;
    pthread_mutex_lock(&database->lock);
    while ((status = check_patience(patience, err)) == ERGO_OK &&
           database->n_taken == ERGO_DATABASE_CONNECTIONS) {
        const struct timespec until = ergo_timespec(ergo_now() + GLANCE_MS / 1e3);
        pthread_cond_clockwait(&database->has_room, &database->lock, CLOCK_MONOTONIC, &until);
    }
    database->n_taken += status == ERGO_OK;
    *out = status == ERGO_OK && database->n_idle ? database->idle[--database->n_idle] : NULL;
    pthread_mutex_unlock(&database->lock);
    return status;
}

static void leave_place(ergo_database *database, PGconn *connection)
{
    pthread_mutex_lock(&database->lock);
    if (connection)
        database->idle[database->n_idle++] = connection;
    database->n_taken--;
    pthread_cond_signal(&database->has_room);
    pthread_mutex_unlock(&database->lock);
}

/* A client may see this, so it leaves out libpq's opening, which says where the server is. */
static ergo_status fail_connection(const PGconn *connection, ergo_error *err)
{
    const char *why = PQerrorMessage(connection), *reason = strstr(why, " failed: ");
    why = reason ? reason + strlen(" failed: ") : why;
    return ergo_fail(err, ERGO_UNAVAILABLE, "the database cannot be reached: %.*s",
                     (int)strcspn(why, "\n"), why);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static ergo_status make_connection(const ergo_database *database, PGconn **out, ergo_error *err)
{
    /* The URI overrides what comes before it. */
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "dbname",
                                "client_encoding", NULL};
    const char *const values[] = {"5", "ergo", database->uri, "UTF8", NULL};
    *out = PQconnectdbParams(keys, values, true);
    if (PQstatus(*out) != CONNECTION_OK || PQsetnonblocking(*out, true) != 0)
        return fail_connection(*out, err);
    PQsetNoticeProcessor(*out, ignore_notice, NULL);
    return ERGO_OK;
}

static void *send_cancel(void *cancel)
{
    char ignored[256];
    PQcancel(cancel, ignored, sizeof ignored);
    PQfreeCancel(cancel);
    return NULL;
}

/* Closing a connection does not stop its statement. Cancelling does, but blocks for as long as the
 * server is out of reach, so it has a thread of its own. */
static void hang_up(PGconn *connection)
{
    PGcancel *cancel =
        PQtransactionStatus(connection) == PQTRANS_ACTIVE ? PQgetCancel(connection) : NULL;
    pthread_t thread;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    if (!cancel || pthread_create(&thread, NULL, send_cancel, cancel) != 0)
        PQfreeCancel(cancel);
    else if (pthread_timedjoin_np(thread, NULL, &until) != 0)
        pthread_detach(thread);
    PQfinish(connection);
}

/* The next result of what has been sent; NULL after the last. */
static ergo_status await(PGconn *connection, ergo_patience patience, PGresult **out,
                         ergo_error *err)
{
    *out = NULL;
    for (int unsent; (unsent = PQflush(connection)) != 0 || PQisBusy(connection);) {
        ERGO_TRY(check_patience(patience, err));
        struct pollfd socket = {PQsocket(connection), .events = unsent ? POLLIN | POLLOUT : POLLIN};
        if (unsent < 0 || (poll(&socket, 1, GLANCE_MS) > 0 && !PQconsumeInput(connection)))
            return fail_connection(connection, err);
    }
    *out = PQgetResult(connection);
    return ERGO_OK;
}

static ergo_status fail_statement(const PGconn *connection, const PGresult *result, ergo_error *err)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *why = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !why)
        return fail_connection(connection, err);
    if (strcmp(state, "57014") == 0)
        return ergo_fail(err, ERGO_TIMED_OUT, "the database did not answer in time: %s", why);
    const bool is_plans_fault = strncmp(state, "22", 2) == 0 || strncmp(state, "54", 2) == 0;
    return ergo_fail(err, is_plans_fault ? ERGO_INVALID : ERGO_UNAVAILABLE,
                     "the database refused the query: %s%s", why,
                     strncmp(state, "42", 2) == 0 ? "; if its tables have changed, send ergo SIGHUP"
                                                  : "");
}

static ergo_status take_rows(const PGresult *result, ergo_row_taker *take, void *context,
                             ergo_error *err)
{
    const char *cells[MAX_FIELDS];
    const int count = ERGO_MIN(PQnfields(result), MAX_FIELDS);
    for (int row = 0; take && row < PQntuples(result); row++) {
        for (int c = 0; c < count; c++)
            cells[c] = PQgetisnull(result, row, c) ? NULL : PQgetvalue(result, row, c);
        ERGO_TRY(take(context, cells, (size_t)count, err));
    }
    return ERGO_OK;
}

/* Read all the results of what has been sent, or stop at the first fault. */
static ergo_status collect(PGconn *connection, ergo_patience patience, ergo_row_taker *take,
                           void *context, ergo_error *err)
{
    for (PGresult *result;;) {
        ERGO_TRY(await(connection, patience, &result, err));
        if (!result)
            return ERGO_OK;
        const ergo_status status = PQresultStatus(result) == PGRES_FATAL_ERROR
                                       ? fail_statement(connection, result, err)
                                       : take_rows(result, take, context, err);
        PQclear(result);
        ERGO_TRY(status);
    }
}

static ergo_status command(PGconn *connection, ergo_patience patience, const char *sql,
                           ergo_error *err)
{
    return PQsendQuery(connection, sql) ? collect(connection, patience, NULL, NULL, err)
                                        : fail_connection(connection, err);
}

/* A shorter timeout that the role or the database has is kept. */
static ergo_status begin(PGconn *connection, ergo_patience patience, ergo_error *err)
{
    char sql[320];
    snprintf(sql, sizeof sql,
             "BEGIN READ ONLY; SET LOCAL DateStyle = 'ISO'; SELECT set_config('statement_timeout', "
             "least(%.0f, nullif(1000 * extract(epoch FROM current_setting('statement_timeout')"
             "::interval), 0))::bigint::text, true)",
             fmin(fmax(ceil(1000 * (patience.deadline - ergo_now())), 1), MAX_TIMEOUT_MS));
    return command(connection, patience, sql, err);
}

/* The protocol's number for a type; or 0, and the statement must say. */
static Oid type_number(const char *type)
{
    static const struct {
        const char *name;
        Oid number;
    } types[] = {{"bigint", 20}, {"text", 25},        {"date", 1082},        {"time", 1083},
                 {"uuid", 2950}, {"timestamp", 1114}, {"timestamptz", 1184}, {"numeric", 1700}};
    for (size_t i = 0; i < ERGO_COUNT(types); i++)
        if (strcmp(types[i].name, type) == 0)
            return types[i].number;
    return 0;
}

static ergo_status send_statement(PGconn *connection, const char *sql, ergo_parameters parameters,
                                  ergo_error *err)
{
    ergo_arena arena = {0};
    Oid *types = ERGO_NEW(&arena, Oid, parameters.count);
    const char **values = ERGO_NEW(&arena, const char *, parameters.count);
    for (size_t i = 0; types && values && i < parameters.count; i++) {
        types[i] = type_number(parameters.items[i].type);
        values[i] = parameters.items[i].text;
    }
    ergo_status status = ergo_arena_check(&arena, err);
    if (status == ERGO_OK &&
        !(PQsendQueryParams(connection, sql, (int)parameters.count, types, values, NULL, NULL, 0) &&
          PQsetSingleRowMode(connection)))
        status = fail_connection(connection, err);
    ergo_arena_free(&arena);
    return status;
}

ergo_status ergo_database_run(ergo_database *database, ergo_patience patience, const char *sql,
                              ergo_parameters parameters, ergo_row_taker *take, void *context,
                              ergo_error *err)
{
    PGconn *connection;
    ERGO_TRY(take_place(database, patience, &connection, err));
    ergo_status status = connection ? begin(connection, patience, err) : ERGO_UNAVAILABLE;
    if (status == ERGO_UNAVAILABLE) { /* An idle one may be from before a restart. */
        PQfinish(connection);
        status = make_connection(database, &connection, err);
        status = status == ERGO_OK ? begin(connection, patience, err) : status;
    }
    if (status == ERGO_OK)
        status = send_statement(connection, sql, parameters, err);
    if (status == ERGO_OK)
        status = collect(connection, patience, take, context, err);
    ergo_error ignored;
    if (status != ERGO_OK || command(connection, patience, "ROLLBACK", &ignored) != ERGO_OK) {
        hang_up(connection);
        connection = NULL;
    }
    leave_place(database, connection);
    if (status == ERGO_OK)
        err->status = ERGO_OK;
    return status;
}

typedef struct {
    ergo_arena *arena;
    ergo_text_rows *rows;
} keeper;

static ergo_status keep_row(void *context, const char *const *cells, size_t count, ergo_error *err)
{
    const keeper *k = context;
    const char **row = ERGO_NEW(k->arena, const char *, count);
    for (size_t c = 0; row && c < count; c++)
        row[c] = cells[c] ? ergo_arena_text(k->arena, cells[c], strlen(cells[c])) : NULL;
    ERGO_PUSH(k->arena, k->rows, row);
    return ergo_arena_check(k->arena, err);
}

ergo_status ergo_database_fetch(ergo_database *database, ergo_patience patience, const char *sql,
                                ergo_parameters parameters, ergo_arena *arena, ergo_text_rows *out,
                                ergo_error *err)
{
    ERGO_TRY(ergo_arena_check(arena, err)); /* The statement may have been written in it. */
    return ergo_database_run(database, patience, sql, parameters, keep_row, &(keeper){arena, out},
                             err);
}
