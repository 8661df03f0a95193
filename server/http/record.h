/* What is noted about a request, for its reply's headers, the metrics and the access log.
 *
 * Nothing of a body, a query, a path or a key is kept. The two headers that are kept must have a
 * strict form, so a record goes into JSON and into headers as it is. */
#ifndef ERGO_SERVER_HTTP_RECORD_H
#define ERGO_SERVER_HTTP_RECORD_H

#include "server/http/routes.h"

enum { ERGO_MAX_REQUEST_ID_BYTES = 128, ERGO_TRACEPARENT_BYTES = 55 };

typedef struct {
    char id[ERGO_MAX_REQUEST_ID_BYTES + 1];       /* The client's X-Request-Id, or a new one. */
    char traceparent[ERGO_TRACEPARENT_BYTES + 1]; /* Empty unless a valid one was sent. */
    const char *method;
    const char *address;     /* Borrowed from the client. */
    const ergo_route *route; /* NULL when there is none. */
    double started;
    size_t request_bytes, reply_bytes;
    ergo_timing timing; /* Of a POST that was run. */
} ergo_request_record;

/* When the request's headers have arrived. */
void ergo_record_begin(ergo_request_record *record, struct MHD_Connection *connection,
                       const char *method, const char *address);

/* The value for Server-Timing. */
void ergo_record_timing(const ergo_request_record *record, char *out, size_t size);

/* Count and log the request: once, with its reply or when it ends without one. */
void ergo_record_end(const ergo_request_record *record, const ergo_server *server, unsigned status);

#endif
