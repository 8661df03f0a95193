/* The two requests that the hub is sent. Both retry 408, 429, 5xx and a broken connection a few
 * times.
 *
 * They honour HF_HUB_ETAG_TIMEOUT, HF_HUB_DOWNLOAD_TIMEOUT, the proxy variables,
 * REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE and SSL_CERT_FILE. A failure is ERGO_IO, and its message gives
 * the cause but no cure. */
#ifndef ERGO_NN_HTTP_H
#define ERGO_NN_HTTP_H

#include <stdio.h>

#include "core/base/arena.h"

typedef struct {
    ergo_arena *arena;
    const char *token; /* Sent to the first URL's host alone. May be NULL. */
    bool progress;     /* Tell standard error of downloads and long waits. */
} ergo_http;

/* What the hub itself says of a file. A header that is missing gives "" or 0. */
typedef struct {
    long code; /* The last HTTP status; 0 when nothing answered. Set on failure too. */
    const char *commit, *etag;
    uint64_t size;
} ergo_remote_file;

ergo_status ergo_http_describe(const ergo_http *http, const char *url, ergo_remote_file *out,
                               ergo_error *err);

/* Download into the empty file `to`, resuming after a break. `size` is 0 when it is not known.
 * Progress is shown only for a download with a `label`. */
ergo_status ergo_http_download(const ergo_http *http, const char *url, uint64_t size,
                               const char *label, FILE *to, ergo_error *err);

#endif
