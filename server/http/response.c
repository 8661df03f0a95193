#include "server/http/response.h"

#include <stdlib.h>
#include <string.h>

/* A response that lacks a header for want of memory is not sent. */
typedef struct {
    struct MHD_Response *response;
    bool failed;
} draft;

static void add_header(draft *to, const char *name, const char *value)
{
    to->failed = to->failed || MHD_add_response_header(to->response, name, value) != MHD_YES;
}

static struct MHD_Response *make_response(ergo_reply *reply, size_t *size)
{
    if (!reply->body) {
        *reply = ergo_reply_line(MHD_HTTP_INTERNAL_SERVER_ERROR, NULL);
        *size = strlen(ergo_out_of_memory_json);
        const struct MHD_IoVec text = {ergo_out_of_memory_json, *size};
        return MHD_create_response_from_iovec(&text, 1, NULL, NULL);
    }
    *size = strlen(reply->body);
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(*size, reply->body, free);
    if (!response)
        free(reply->body);
    return response;
}

static void add_cors_headers(draft *to, const ergo_access *access,
                             struct MHD_Connection *connection, bool preflight)
{
    if (access->origins.count)
        add_header(to, "Vary", "Origin");
    const char *origin = ergo_access_origin(
        access, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"));
    if (!origin)
        return;
    add_header(to, "Access-Control-Allow-Origin", origin);
    add_header(to, "Access-Control-Expose-Headers", "Retry-After, Server-Timing, X-Request-Id");
    add_header(to, "Timing-Allow-Origin", origin);
    if (preflight) {
        add_header(to, "Access-Control-Allow-Methods", "GET, POST");
        add_header(to, "Access-Control-Allow-Headers",
                   "Authorization, Content-Type, X-Request-Id, traceparent, tracestate");
        add_header(to, "Access-Control-Max-Age", "3600");
    }
}

static void add_status_headers(draft *to, const ergo_route *route, unsigned status)
{
    if (status == MHD_HTTP_UNAUTHORIZED)
        add_header(to, "WWW-Authenticate", "Bearer");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED && route)
        add_header(to, "Allow", route->get ? "GET, HEAD" : "POST");
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE)
        add_header(to, "Retry-After", "1");
}

/* Trusted Types make the browser refuse any string that a script would turn into markup. */
static void add_page_headers(draft *to)
{
    add_header(to, "Content-Security-Policy",
               "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
               "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
               "require-trusted-types-for 'script'");
    add_header(to, "Referrer-Policy", "no-referrer");
    add_header(to, "Cache-Control", "no-cache");
    add_header(to, "Vary", "Accept");
}

enum MHD_Result ergo_respond(const ergo_server *server, struct MHD_Connection *connection,
                             ergo_request_record *record, ergo_reply reply)
{
    draft it = {.response = make_response(&reply, &record->reply_bytes)};
    char timing[128];
    ergo_record_timing(record, timing, sizeof timing);
    ergo_record_end(record, server, reply.status);
    if (!it.response)
        return MHD_NO;
    if (reply.content_type)
        add_header(&it, "Content-Type", reply.content_type);
    add_header(&it, "X-Content-Type-Options", "nosniff");
    add_header(&it, "X-Request-Id", record->id);
    add_header(&it, "Server-Timing", timing);
    if (server->phase > ERGO_READY)
        add_header(&it, "Connection", "close");
    if (record->route && record->route->is_page)
        add_page_headers(&it);
    add_status_headers(&it, record->route, reply.status);
    add_cors_headers(&it, &server->access, connection, reply.status == MHD_HTTP_NO_CONTENT);
    const enum MHD_Result result =
        it.failed ? MHD_NO : MHD_queue_response(connection, reply.status, it.response);
    MHD_destroy_response(it.response);
    return result;
}
