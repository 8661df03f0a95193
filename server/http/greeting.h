#ifndef ERGO_SERVER_HTTP_GREETING_H
#define ERGO_SERVER_HTTP_GREETING_H

#include "server/http/listener.h"
#include "server/service/service.h"

/* Log what is served and where, and requests to try. */
void ergo_greet(const ergo_service *service, const ergo_listener *listener, bool needs_key);

/* The part of that about the graphs. */
void ergo_show_graphs(const ergo_service *service);

#endif
