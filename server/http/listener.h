/* The listening socket. */
#ifndef ERGO_SERVER_HTTP_LISTENER_H
#define ERGO_SERVER_HTTP_LISTENER_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/error.h"

typedef struct {
    int socket;
    bool loopback;
    char url[128];       /* As bound, with the port that was picked for port 0. */
    char local_url[128]; /* The same, but loopback in place of "all addresses". */
} ergo_listener;

/* Ownership  The caller closes out->socket. */
ergo_status ergo_listen(const char *host, size_t port, ergo_listener *out, ergo_error *err);

#endif
