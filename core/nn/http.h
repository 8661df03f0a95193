/* The two requests that the hub is sent. Both retry 408, 429 and 5xx a few times.
 *
 * They honour HF_TOKEN, HF_HUB_ETAG_TIMEOUT, HF_HUB_DOWNLOAD_TIMEOUT, the proxy variables,
 * REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE and SSL_CERT_FILE. The token goes to the first URL's host
 * alone. A failure is ERGO_IO, and its message gives the cause but no cure. */
#ifndef ERGO_NN_HTTP_H
#define ERGO_NN_HTTP_H

#include <stdio.h>

#include "core/base/arena.h"

/* What the hub itself says of a file. A header that is missing gives "" or 0. */
typedef struct {
    long code; /* The last HTTP status; 0 when nothing answered. Set on failure too. */
    const char *commit, *etag;
    uint64_t size;
} ergo_remote_file;

ergo_status ergo_http_describe(ergo_arena *arena, const char *url, ergo_remote_file *out,
                               ergo_error *err);

/* Download into the empty file `to`, resuming after a break. `size` is 0 when it is not known.
 * With a `label`, progress is shown on standard error. */
ergo_status ergo_http_download(ergo_arena *arena, const char *url, uint64_t size, const char *label,
                               FILE *to, ergo_error *err);

/* An environment variable, or NULL when it is unset or empty. */
const char *ergo_setting(const char *name);

#endif
