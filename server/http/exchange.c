#include "server/http/exchange.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "server/http/hosts.h"
#include "server/http/response.h"

/* Large bodies share a part of the memory for requests. Small ones are bounded by the number of
 * connections, so that ordinary questions still get through while that is spent. */
enum { SMALL_BODY_BYTES = 16 << 10 };

struct ergo_exchange {
    ergo_server *server;
    /* Both are NULL once libmicrohttpd is done with the request. */
    struct MHD_Connection *connection;
    ergo_client *client;
    ergo_request_record record;
    char path[128];   /* Of a GET. */
    unsigned holders; /* The connection, the call, and each open handle. */

    ergo_arena arena;
    ergo_chars body;
    size_t held; /* What the budget is charged for the body and the reply. */
    bool preflight;
    ergo_problem refusal;
    ergo_reply reply; /* Its status is 0 until there is one. */
    bool responded;

    ergo_call call;
    ergo_edition *edition; /* Held while the call runs. */
    bool waiting;          /* Suspended. */
    uv_timer_t deadline;
    uv_poll_t watch; /* On a duplicate of the socket, for a suspended connection is not watched. */
    int watched;     /* The duplicate, or -1. */

    ergo_exchange *next, **link; /* In the server's `exchanges`. */
    ergo_exchange *next_ended;
};

static void hold_bytes(ergo_exchange *exchange, size_t bytes)
{
    exchange->server->service.budget->used += (int64_t)bytes - (int64_t)exchange->held;
    exchange->held = bytes;
    if (exchange->client)
        exchange->client->held = bytes;
}

static void drop_body(ergo_exchange *exchange)
{
    exchange->server->body_bytes -= exchange->body.count;
    hold_bytes(exchange, exchange->held - exchange->body.count);
    exchange->body = (ergo_chars){0};
    ergo_arena_free(&exchange->arena);
}

static void let_go(ergo_exchange *exchange)
{
    if (--exchange->holders)
        return;
    drop_body(exchange);
    hold_bytes(exchange, 0);
    free(exchange->reply.body);
    free(exchange);
}

static void set_client(ergo_exchange *exchange, ergo_client_state state)
{
    ergo_client_set(&exchange->server->clients, exchange->client, state);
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

static void on_deadline(uv_timer_t *handle);

static void set_deadline(ergo_exchange *exchange, double seconds)
{
    uv_timer_start(&exchange->deadline, on_deadline, (uint64_t)ceil(seconds * 1000), 0);
}

static void on_deadline(uv_timer_t *handle)
{
    ergo_exchange *exchange = handle->data;
    const ergo_config *config = exchange->server->config;
    const double last_pass = exchange->call.last_pass;
    const double earned = last_pass + config->progress_timeout - ergo_now();
    if (last_pass > 0 && earned > 0) {
        set_deadline(exchange, earned);
        return;
    }
    ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_DEADLINE_EXCEEDED, "",
                     "there was no answer within %g seconds, the server's --request-timeout; send "
                     "less at once, or try again later",
                     config->request_timeout);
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
    exchange->watched = fcntl(exchange->client->socket, F_DUPFD_CLOEXEC, 0);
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
        ergo_edition_release(exchange->edition);
        exchange->record.timing = exchange->call.timing;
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
    set_deadline(exchange, server->config->request_timeout);
    set_client(exchange, ERGO_CLIENT_WAITING);
    watch_socket(exchange);
    MHD_suspend_connection(exchange->connection);

    ergo_call *call = &exchange->call;
    exchange->edition = ergo_edition_hold(server->loading.edition);
    call->service = &exchange->edition->service;
    call->endpoint = exchange->record.route->endpoint;
    call->body = ergo_chars_text(&exchange->body);
    call->body_size = exchange->body.count;
    call->has_deadline = true;
    call->done = on_call_ended;
    call->context = exchange;
    ergo_call_start(call);
}

static enum MHD_Result send_reply(ergo_exchange *exchange)
{
    const ergo_reply reply = exchange->reply;
    exchange->reply.body = NULL;
    exchange->responded = true;
    const enum MHD_Result result =
        ergo_respond(exchange->server, exchange->connection, &exchange->record, reply);
    hold_bytes(exchange, exchange->held + exchange->record.reply_bytes);
    set_client(exchange, ERGO_CLIENT_READING);
    return result;
}

static const char *header(const ergo_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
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
    } else if (exchange->record.route->get) {
        exchange->reply = ergo_route_get(exchange->record.route, exchange->server, exchange->path,
                                         header(exchange, MHD_HTTP_HEADER_ACCEPT));
    } else if (ergo_clients_have_room(&exchange->server->clients)) {
        start_call(exchange);
        return MHD_YES;
    } else {
        ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_QUEUE_FULL, "",
                         "%zu connections are waiting for answers; try again shortly",
                         exchange->server->clients.waiting);
        exchange->reply = ergo_reply_problem(&exchange->refusal);
    }
    return send_reply(exchange);
}

static size_t body_limit(const ergo_exchange *exchange)
{
    const ergo_route *route = exchange->record.route;
    return route && route->endpoint && route->endpoint->takes_files
               ? ergo_files_body_limit(exchange->server->config)
               : ERGO_MAX_BODY_BYTES;
}

/* No reply can be sent in mid-upload, so the rest of a refused body is read and thrown away. */
static void receive(ergo_exchange *exchange, const char *bytes, size_t size)
{
    ergo_server *server = exchange->server;
    ergo_problem *refusal = &exchange->refusal;
    exchange->record.request_bytes += size;
    if (refusal->code || !exchange->record.route->endpoint)
        return;
    const size_t room = (size_t)server->service.budget->limit / ERGO_BODIES_SHARE;
    const size_t before = exchange->body.count, total = before + size;
    if (total > body_limit(exchange)) {
        ergo_problem_set(refusal, ERGO_PROBLEM_BODY_TOO_LARGE, "",
                         "the body has more than %zu bytes, which is the limit",
                         body_limit(exchange));
    } else if (total > SMALL_BODY_BYTES && server->body_bytes + size > room) {
        ergo_problem_set(refusal, ERGO_PROBLEM_QUEUE_FULL, "",
                         "the server holds too many large bodies; try again shortly");
    } else {
        ergo_chars_add(&exchange->arena, &exchange->body, bytes, size);
        server->body_bytes += exchange->body.count - before;
        hold_bytes(exchange, exchange->body.count);
        ergo_succeeded(ergo_arena_check(&exchange->arena, &refusal->error), refusal);
    }
    if (refusal->code)
        drop_body(exchange);
}

static bool check_request(ergo_exchange *exchange, const char *written, const char *method)
{
    const ergo_server *server = exchange->server;
    ergo_problem *refusal = &exchange->refusal;
    const ergo_target target = ergo_target_read(written, header(exchange, MHD_HTTP_HEADER_HOST));
    const ergo_route *route = exchange->record.route = ergo_route_find(target.path, refusal);
    if (server->access.checks_hosts &&
        !ergo_host_is_known(server->config, server->listener.loopback, target))
        return ergo_refuse(
            refusal, ERGO_PROBLEM_UNKNOWN_HOST, "",
            "the server does not answer for the host \"%.*s\"; ask for localhost, or "
            "start it with --allow-host NAME",
            (int)ERGO_MIN(target.host_size, (size_t)80), target.host);
    if (!route)
        return false;
    snprintf(exchange->path, sizeof exchange->path, "%s", target.path);
    exchange->preflight = strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0 &&
                          ergo_access_origin(&server->access, header(exchange, "Origin"));
    if (exchange->preflight)
        return true;
    const char *wanted = route->get ? MHD_HTTP_METHOD_GET : MHD_HTTP_METHOD_POST;
    if (strcmp(method, wanted) != 0 && !(route->get && strcmp(method, MHD_HTTP_METHOD_HEAD) == 0))
        return ergo_refuse(refusal, ERGO_PROBLEM_METHOD_NOT_ALLOWED, "", "%s takes %s, not %.16s",
                           route->path, wanted, method);
    const char *authorization = header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    const bool is_open = route->is_probe && server->config->public_metrics;
    if (route->needs_key && !is_open && !ergo_access_allows(&server->access, authorization))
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
    if (size <= body_limit(exchange))
        return MHD_YES;
    if (accepted)
        ergo_problem_set(&exchange->refusal, ERGO_PROBLEM_BODY_TOO_LARGE, "",
                         "the body has %llu bytes; the limit is %zu", size, body_limit(exchange));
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
        if (!*upload_size)
            return answer(exchange);
        receive(exchange, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    ergo_client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange = *state = client ? calloc(1, sizeof *exchange) : NULL;
    if (!exchange)
        return MHD_NO;
    exchange->server = server;
    exchange->connection = connection;
    exchange->client = client;
    ergo_record_begin(&exchange->record, connection, method, client->address);
    set_client(exchange, ERGO_CLIENT_UPLOADING);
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
        ergo_record_end(&exchange->record, exchange->server,
                        exchange->client->state == ERGO_CLIENT_DISMISSED
                            ? MHD_HTTP_REQUEST_TIMEOUT
                            : ergo_problem_status(ERGO_PROBLEM_CLIENT_CLOSED));
    set_client(exchange, ERGO_CLIENT_ASKING);
    exchange->client->held = 0;
    *state = NULL;
    exchange->connection = NULL;
    exchange->client = NULL;
    *exchange->link = exchange->next;
    if (exchange->next)
        exchange->next->link = exchange->link;
    let_go(exchange);
}
