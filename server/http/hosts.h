/* The host that a request names, and whether the server answers for it.
 *
 * A web page can have its own name resolve to 127.0.0.1, and the browser then lets it read a local
 * server's replies (DNS rebinding). Such a request still names the page's host, so it is refused.
 * A key stops it too, since the page has none. */
#ifndef ERGO_SERVER_HTTP_HOSTS_H
#define ERGO_SERVER_HTTP_HOSTS_H

#include "server/config.h"

typedef struct {
    const char *path;
    const char *host; /* With its port, and no terminator. */
    size_t host_size; /* 0 when the request names none, which no browser does. */
} ergo_target;

/* A target in absolute form names the host itself, and `host_header`, which may be NULL, is then
 * ignored (RFC 9112, 3.2.2). The result points into the arguments. */
ergo_target ergo_target_read(const char *target, const char *host_header);

/* Check the values of --allow-host. */
ergo_status ergo_hosts_check(const ergo_config *config, ergo_error *err);

/* Whether it is a loopback name, or one from --host or --allow-host. Unless the server listens on
 * loopback, any address counts too, since probes call it by one. */
bool ergo_host_is_known(const ergo_config *config, bool on_loopback, ergo_target target);

#endif
