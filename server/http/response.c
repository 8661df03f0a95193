#include "server/http/response.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct MHD_Response *make_response(ergo_reply *reply)
{
    if (!reply->body) {
        *reply = ergo_reply_line(MHD_HTTP_INTERNAL_SERVER_ERROR, NULL);
        const struct MHD_IoVec text = {ergo_out_of_memory_json, strlen(ergo_out_of_memory_json)};
        return MHD_create_response_from_iovec(&text, 1, NULL, NULL);
    }
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(strlen(reply->body), reply->body, free);
    if (!response)
        free(reply->body);
    return response;
}

static void add_cors_headers(const ergo_access *access, struct MHD_Connection *connection,
                             bool preflight, struct MHD_Response *response)
{
    if (access->origins.count)
        MHD_add_response_header(response, "Vary", "Origin");
    const char *origin = ergo_access_origin(
        access, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"));
    if (!origin)
        return;
    MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    MHD_add_response_header(response, "Access-Control-Expose-Headers", "Retry-After");
    if (preflight) {
        MHD_add_response_header(response, "Access-Control-Allow-Methods", "GET, POST");
        MHD_add_response_header(response, "Access-Control-Allow-Headers",
                                "Authorization, Content-Type");
        MHD_add_response_header(response, "Access-Control-Max-Age", "3600");
    }
}

static void add_status_headers(const ergo_route *route, unsigned status,
                               struct MHD_Response *response)
{
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED && route)
        MHD_add_response_header(response, "Allow", route->get ? "GET, HEAD" : "POST");
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(response, "Retry-After", "1");
}

/* A label is one of our routes or "other", never a path that a client made up. */
void ergo_count_request(const ergo_server *server, const ergo_route *route, unsigned status,
                        double seconds)
{
    ergo_metrics *metrics = server->service.metrics;
    char labels[96];
    snprintf(labels, sizeof labels, "route=\"%s\",status=\"%u\"", route ? route->path : "other",
             status);
    ergo_metrics_record(metrics, ERGO_METRIC_REQUESTS, labels, 1);
    if (route && route->endpoint) {
        snprintf(labels, sizeof labels, "route=\"%s\"", route->path);
        ergo_metrics_record(metrics, ERGO_METRIC_REQUEST_SECONDS, labels, seconds);
    }
}

enum MHD_Result ergo_respond(const ergo_server *server, struct MHD_Connection *connection,
                             const ergo_route *route, ergo_reply reply, double seconds)
{
    struct MHD_Response *response = make_response(&reply);
    ergo_count_request(server, route, reply.status, seconds);
    if (!response)
        return MHD_NO;
    if (reply.content_type)
        MHD_add_response_header(response, "Content-Type", reply.content_type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (server->phase > ERGO_READY)
        MHD_add_response_header(response, "Connection", "close");
    add_status_headers(route, reply.status, response);
    add_cors_headers(&server->access, connection, reply.status == MHD_HTTP_NO_CONTENT, response);
    const enum MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}
