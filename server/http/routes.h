/* The routes, and the replies to those that are answered on the loop. */
#ifndef ERGO_SERVER_HTTP_ROUTES_H
#define ERGO_SERVER_HTTP_ROUTES_H

#include "server/api/call.h"
#include "server/http/server.h"

typedef struct {
    unsigned status;
    const char *content_type;
    char *body; /* From malloc(). NULL when memory ran out. */
} ergo_reply;

/* A route is a POST to `endpoint`, or a GET that `get` answers. */
typedef struct {
    const char *path, *summary;
    const ergo_endpoint *endpoint;
    ergo_reply (*get)(const ergo_server *server);
    bool needs_key;
    bool needs_service; /* It is refused while loading and draining. */
    /* For a path that ends in "{name}": it answers in place of `get`. */
    ergo_reply (*get_one)(const ergo_server *server, const char *name);
    bool is_probe; /* Machines ask it again and again. */
    bool is_page;
} ergo_route;

/* NULL, with the problem filled in, when there is none. */
const ergo_route *ergo_route_find(const char *path, ergo_problem *problem);

/* Answer a GET of `path`, for which ergo_route_find() gave `route`. `accept` may be NULL. */
ergo_reply ergo_route_get(const ergo_route *route, const ergo_server *server, const char *path,
                          const char *accept);

/* Whether the server takes requests. If not, the problem says why. */
bool ergo_server_takes_requests(const ergo_server *server, ergo_problem *problem);

/* Takes `line` over; it is a problem unless the status is 200. */
ergo_reply ergo_reply_line(unsigned status, char *line);
ergo_reply ergo_reply_problem(const ergo_problem *problem);

#endif
