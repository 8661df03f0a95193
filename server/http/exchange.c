#include "server/http/exchange.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/api/call.h"
#include "server/http/response.h"
#include "server/service/clock.h"

enum {
    UPLOAD_SECONDS = 60,
    /* Large bodies share one budget. Small ones are bounded by the number of connections, so that
     * ordinary questions still get through while it is spent. */
    SMALL_BODY_BYTES = 16 << 10,
    BODY_BUDGET_BYTES = 128 << 20,
};

struct ergo_exchange {
    ergo_server *server;
    struct MHD_Connection *connection; /* NULL once libmicrohttpd is done with the request. */
    const ergo_route *route;           /* NULL when there is none. */
    char path[128];                    /* Of a GET. */
    double started;
    unsigned holders; /* The connection, the call, and each open handle. */

    ergo_arena arena;
    ergo_chars body;
    bool preflight;
    ergo_problem refusal;
    ergo_reply reply; /* Its status is 0 until there is one. */
    bool responded;

    ergo_call call;
    bool waiting; /* Suspended. */
    uv_timer_t deadline;
    uv_poll_t watch; /* On a duplicate of the socket, for a suspended connection is not watched. */
    int watched;     /* The duplicate, or -1. */

    ergo_exchange *next, **link; /* In the server's `exchanges`. */
    ergo_exchange *next_ended;
};

static void drop_body(ergo_exchange *exchange)
{
    exchange->server->body_bytes -= exchange->body.count;
    exchange->body = (ergo_chars){0};
    ergo_arena_free(&exchange->arena);
}

static void let_go(ergo_exchange *exchange)
{
    if (--exchange->holders)
        return;
    drop_body(exchange);
    free(exchange->reply.body);
    free(exchange);
}

static void on_handle_closed(uv_handle_t *handle)
{
    let_go(handle->data);
}

static void stop_waiting(ergo_exchange *exchange, ergo_reply reply)
{
    exchange->waiting = false;
    exchange->reply = reply;
    uv_close((uv_handle_t *)&exchange->deadline, on_handle_closed);
    if (exchange->watched >= 0) {
        uv_close((uv_handle_t *)&exchange->watch, on_handle_closed);
        close(exchange->watched);
    }
    MHD_resume_connection(exchange->connection);
    ergo_server_run_soon(exchange->server);
}

/* Reply with `refusal` now. The call goes on holding the exchange until its work is dropped. */
static void give_up(ergo_exchange *exchange)
{
    ergo_call_cancel(&exchange->call);
    stop_waiting(exchange, ergo_reply_problem(&exchange->refusal));
}

static void on_deadline(uv_timer_t *handle)
{
    ergo_exchange *exchange = handle->data;
    ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_DEADLINE_EXCEEDED, "",
                     "there was no answer within %g seconds, the server's --request-timeout; send "
                     "less at once, or try again later",
                     exchange->server->config->request_timeout);
    give_up(exchange);
}

/* A client that has closed only its sending side looks the same. It gets this reply, unless
 * libmicrohttpd reads the end of the stream first and closes the connection. */
static void on_disconnect(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    ergo_exchange *exchange = handle->data;
    ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_CLIENT_CLOSED, "",
                     "the connection was closed before the answer was ready; keep both "
                     "directions open until the reply arrives");
    give_up(exchange);
}

/* With no descriptor to spare, the request is still answered; it just cannot be dropped. */
static void watch_socket(ergo_exchange *exchange)
{
    const MHD_socket socket =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd;
    exchange->watched = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (exchange->watched < 0)
        return;
    if (uv_poll_init(&exchange->server->loop, &exchange->watch, exchange->watched) != 0) {
        close(exchange->watched);
        exchange->watched = -1;
        return;
    }
    exchange->holders++;
    exchange->watch.data = exchange;
    uv_poll_start(&exchange->watch, UV_DISCONNECT, on_disconnect);
}

/* On the host pool. Wake-ups merge, so the loop drains a list. */
static void on_call_ended(void *context)
{
    ergo_exchange *exchange = context;
    ergo_server *server = exchange->server;
    pthread_mutex_lock(&server->ended_lock);
    exchange->next_ended = server->ended;
    server->ended = exchange;
    pthread_mutex_unlock(&server->ended_lock);
    uv_async_send(&server->calls_ended);
}

void ergo_exchanges_collect(ergo_server *server)
{
    pthread_mutex_lock(&server->ended_lock);
    ergo_exchange *exchange = server->ended;
    server->ended = NULL;
    pthread_mutex_unlock(&server->ended_lock);
    while (exchange) {
        ergo_exchange *next = exchange->next_ended;
        drop_body(exchange);
        if (exchange->waiting)
            stop_waiting(exchange, ergo_reply_line(exchange->call.status, exchange->call.reply));
        else
            free(exchange->call.reply);
        let_go(exchange);
        exchange = next;
    }
}

void ergo_exchanges_refuse(ergo_server *server)
{
    for (ergo_exchange *exchange = server->exchanges; exchange; exchange = exchange->next) {
        ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_DRAINING, "",
                         "the server shut down before the answer was ready; send the request to "
                         "another");
        if (exchange->waiting)
            give_up(exchange);
    }
}

static void start_call(ergo_exchange *exchange)
{
    ergo_server *server = exchange->server;
    exchange->waiting = true;
    exchange->holders += 2;
    uv_timer_init(&server->loop, &exchange->deadline);
    exchange->deadline.data = exchange;
    uv_timer_start(&exchange->deadline, on_deadline,
                   (uint64_t)ceil(server->config->request_timeout * 1000), 0);
    watch_socket(exchange);
    MHD_suspend_connection(exchange->connection);

    ergo_call *call = &exchange->call;
    call->service = &server->service;
    call->endpoint = exchange->route->endpoint;
    call->body = ergo_chars_text(&exchange->body);
    call->body_size = exchange->body.count;
    call->done = on_call_ended;
    call->context = exchange;
    ergo_call_start(call);
}

static enum MHD_Result send_reply(ergo_exchange *exchange)
{
    const ergo_reply reply = exchange->reply;
    exchange->reply.body = NULL;
    exchange->responded = true;
    return ergo_respond(exchange->server, exchange->connection, exchange->route, reply,
                        ergo_now() - exchange->started);
}

/* The whole request has arrived, or the connection has been resumed. */
static enum MHD_Result answer(ergo_exchange *exchange)
{
    if (exchange->reply.status)
        return send_reply(exchange);
    if (exchange->refusal.code) {
        exchange->reply = ergo_reply_problem(&exchange->refusal);
    } else if (exchange->preflight) {
        exchange->reply = (ergo_reply){MHD_HTTP_NO_CONTENT, NULL, strdup("")};
    } else if (exchange->route->get) {
        exchange->reply = ergo_route_get(exchange->route, exchange->server, exchange->path);
    } else {
        start_call(exchange);
        return MHD_YES;
    }
    return send_reply(exchange);
}

/* No reply can be sent in mid-upload, so the rest of a refused body is read and thrown away. */
static enum MHD_Result receive(ergo_exchange *exchange, const char *bytes, size_t size)
{
    ergo_server *server = exchange->server;
    ergo_problem *refusal = &exchange->refusal;
    if (ergo_now() - exchange->started > UPLOAD_SECONDS)
        return MHD_NO;
    if (refusal->code || !exchange->route->endpoint)
        return MHD_YES;
    const size_t before = exchange->body.count, total = before + size;
    if (total > ERGO_MAX_BODY_BYTES) {
        ergo_problem_set(refusal, ERGO_PROBLEM_BODY_TOO_LARGE, "",
                         "the body has more than %d bytes, which is the limit",
                         ERGO_MAX_BODY_BYTES);
    } else if (total > SMALL_BODY_BYTES && server->body_bytes + size > BODY_BUDGET_BYTES) {
        ergo_problem_set(refusal, ERGO_PROBLEM_QUEUE_FULL, "",
                         "the server holds too many large bodies; try again shortly");
    } else {
        ergo_chars_add(&exchange->arena, &exchange->body, bytes, size);
        server->body_bytes += exchange->body.count - before;
        ergo_succeeded(ergo_arena_check(&exchange->arena, &refusal->error), refusal);
    }
    if (refusal->code)
        drop_body(exchange);
    return MHD_YES;
}

static const char *header(const ergo_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static bool check_request(ergo_exchange *exchange, const char *path, const char *method)
{
    const ergo_server *server = exchange->server;
    ergo_problem *refusal = &exchange->refusal;
    const ergo_route *route = exchange->route = ergo_route_find(path, refusal);
    if (!route)
        return false;
    snprintf(exchange->path, sizeof exchange->path, "%s", path);
    exchange->preflight = strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0 &&
                          ergo_access_origin(&server->access, header(exchange, "Origin"));
    if (exchange->preflight)
        return true;
    const char *wanted = route->get ? MHD_HTTP_METHOD_GET : MHD_HTTP_METHOD_POST;
    if (strcmp(method, wanted) != 0 && !(route->get && strcmp(method, MHD_HTTP_METHOD_HEAD) == 0))
        return ergo_refuse(refusal, ERGO_PROBLEM_METHOD_NOT_ALLOWED, "", "%s takes %s, not %.16s",
                           route->path, wanted, method);
    const char *authorization = header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (route->needs_key && !ergo_access_allows(&server->access, authorization))
        return ergo_refuse(refusal, ERGO_PROBLEM_UNAUTHORIZED, "",
                           "%s; send the header \"Authorization: Bearer KEY\"",
                           authorization ? "the key is not one of the server's"
                                         : "no key was sent");
    return !route->needs_service || ergo_server_takes_requests(server, refusal);
}

/* A reply at this first call ends keep-alive, so only a body that is too large gets one. */
static enum MHD_Result begin(ergo_exchange *exchange, const char *path, const char *method)
{
    const bool accepted = check_request(exchange, path, method);
    const char *length = header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const unsigned long long size = length ? strtoull(length, NULL, 10) : 0;
    if (size <= ERGO_MAX_BODY_BYTES)
        return MHD_YES;
    if (accepted)
        ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_BODY_TOO_LARGE, "",
                         "the body has %llu bytes; the limit is %d", size, ERGO_MAX_BODY_BYTES);
    return answer(exchange);
}

enum MHD_Result ergo_exchange_handle(void *context, struct MHD_Connection *connection,
                                     const char *path, const char *method, const char *version,
                                     const char *upload, size_t *upload_size, void **state)
{
    (void)version;
    ergo_server *server = context;
    ergo_exchange *exchange = *state;
    if (exchange) {
        const size_t size = *upload_size;
        *upload_size = 0;
        return size ? receive(exchange, upload, size) : answer(exchange);
    }
    exchange = *state = calloc(1, sizeof *exchange);
    if (!exchange)
        return MHD_NO;
    exchange->server = server;
    exchange->connection = connection;
    exchange->started = ergo_now();
    exchange->holders = 1;
    exchange->link = &server->exchanges;
    exchange->next = server->exchanges;
    if (exchange->next)
        exchange->next->link = &exchange->next;
    server->exchanges = exchange;
    return begin(exchange, path, method);
}

void ergo_exchange_complete(void *context, struct MHD_Connection *connection, void **state,
                            enum MHD_RequestTerminationCode code)
{
    (void)context, (void)connection, (void)code;
    ergo_exchange *exchange = *state;
    if (!exchange)
        return;
    if (!exchange->responded)
        ergo_count_request(exchange->server, exchange->route,
                           ergo_problem_status(ERGO_PROBLEM_CLIENT_CLOSED),
                           ergo_now() - exchange->started);
    *state = NULL;
    exchange->connection = NULL;
    *exchange->link = exchange->next;
    if (exchange->next)
        exchange->next->link = exchange->link;
    let_go(exchange);
}
