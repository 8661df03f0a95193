#ifndef ERGO_SERVER_HTTP_RESPONSE_H
#define ERGO_SERVER_HTTP_RESPONSE_H

#include "server/http/routes.h"

/* Give `reply` its headers, count it, and queue it. Takes its body over. `route` may be NULL.
 * `seconds` is the time since the request's headers arrived. */
enum MHD_Result ergo_respond(const ergo_server *server, struct MHD_Connection *connection,
                             const ergo_route *route, ergo_reply reply, double seconds);

/* For the metrics. ergo_respond() calls it; call it for a request that ends with no response. */
void ergo_count_request(const ergo_server *server, const ergo_route *route, unsigned status,
                        double seconds);

#endif
