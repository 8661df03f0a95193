#include "server/http/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

#include "core/base/clock.h"
#include "server/log.h"

/* W3C Trace Context: version-trace-parent-flags, in lower-case hex. */
enum { TRACE_AT = 3, TRACE_DIGITS = 32, PARENT_AT = 36, PARENT_DIGITS = 16, FLAGS_AT = 53 };

static bool is_traceparent(const char *text)
{
    for (size_t i = 0; i < ERGO_TRACEPARENT_BYTES; i++) {
        const bool dash = i == TRACE_AT - 1 || i == PARENT_AT - 1 || i == FLAGS_AT - 1;
        if (!text[i] || !strchr(dash ? "-" : "0123456789abcdef", text[i]))
            return false;
    }
    /* A later version may add fields. */
    const char after = text[ERGO_TRACEPARENT_BYTES];
    return strncmp(text, "ff", 2) != 0 && strspn(text + TRACE_AT, "0") < TRACE_DIGITS &&
           strspn(text + PARENT_AT, "0") < PARENT_DIGITS &&
           (!after || (after == '-' && strncmp(text, "00", 2) != 0));
}

static bool is_request_id(const char *text)
{
    size_t size = 0;
    while (text[size] > ' ' && text[size] <= '~' && text[size] != '"' && text[size] != '\\')
        size++;
    return size && size <= ERGO_MAX_REQUEST_ID_BYTES && !text[size];
}

static void make_id(ergo_request_record *record)
{
    uint64_t bits[2];
    if (getrandom(bits, sizeof bits, GRND_NONBLOCK) != sizeof bits) {
        bits[0] = (uint64_t)time(NULL);
        bits[1] = (uint64_t)(record->started * 1e9);
    }
    snprintf(record->id, sizeof record->id, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}

static const char *known_method(const char *method)
{
    static const char *const known[] = {"GET", "POST", "HEAD", "OPTIONS", "PUT", "PATCH", "DELETE"};
    for (size_t i = 0; i < ERGO_COUNT(known); i++)
        if (strcmp(method, known[i]) == 0)
            return known[i];
    return "other";
}

void ergo_record_begin(ergo_request_record *record, struct MHD_Connection *connection,
                       const char *method, const char *address)
{
    *record = (ergo_request_record){
        .method = known_method(method), .address = address, .started = ergo_now()};
    const char *id = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "X-Request-Id");
    const char *trace = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "traceparent");
    if (id && is_request_id(id))
        snprintf(record->id, sizeof record->id, "%s", id);
    else
        make_id(record);
    if (trace && is_traceparent(trace))
        memcpy(record->traceparent, trace, ERGO_TRACEPARENT_BYTES);
}

void ergo_record_timing(const ergo_request_record *record, char *out, size_t size)
{
    const ergo_timing *timing = &record->timing;
    const double total = (ergo_now() - record->started) * 1000;
    if (timing->known)
        snprintf(out, size, "queue;dur=%.2f, compute;dur=%.2f, total;dur=%.2f", timing->queue_ms,
                 timing->compute_ms, total);
    else
        snprintf(out, size, "total;dur=%.2f", total);
}

static void write_time(char *out, size_t size)
{
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    const size_t at = strftime(out, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(out + at, size - at, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

static void write_line(const ergo_request_record *record, const char *route, unsigned status,
                       double seconds)
{
    char time[40], trace[192] = "", timing[96] = "";
    write_time(time, sizeof time);
    if (*record->traceparent)
        snprintf(trace, sizeof trace, ",\"traceparent\":\"%s\",\"trace_id\":\"%.*s\"",
                 record->traceparent, TRACE_DIGITS, record->traceparent + TRACE_AT);
    if (record->timing.known)
        snprintf(timing, sizeof timing, ",\"queue_ms\":%.2f,\"compute_ms\":%.2f",
                 record->timing.queue_ms, record->timing.compute_ms);
    ergo_log_verbatim(
        "{\"time\":\"%s\",\"request_id\":\"%s\"%s,\"client\":\"%s\",\"method\":\"%s\","
        "\"route\":\"%s\",\"status\":%u,\"request_bytes\":%zu,\"reply_bytes\":%zu,"
        "\"duration_ms\":%.2f%s}\n",
        time, record->id, trace, record->address, record->method, route, status,
        record->request_bytes, record->reply_bytes, seconds * 1000, timing);
}

/* A probe is logged only when asked: while loading it fails every second, and says nothing new. */
static bool is_logged(const ergo_request_record *record, const ergo_server *server)
{
    const bool is_probe = record->route && record->route->is_probe;
    return server->config->access_log >= (is_probe ? ERGO_LOG_ALL : ERGO_LOG_REQUESTS);
}

void ergo_record_end(const ergo_request_record *record, const ergo_server *server, unsigned status)
{
    ergo_metrics *metrics = server->service.metrics;
    const char *route = record->route ? record->route->path : "other";
    const double seconds = ergo_now() - record->started;
    char labels[96];
    snprintf(labels, sizeof labels, "route=\"%s\",status=\"%u\"", route, status);
    ergo_metrics_record(metrics, ERGO_METRIC_REQUESTS, labels, 1);
    if (record->route && record->route->endpoint) {
        snprintf(labels, sizeof labels, "route=\"%s\"", route);
        ergo_metrics_record(metrics, ERGO_METRIC_REQUEST_SECONDS, labels, seconds);
    }
    if (is_logged(record, server))
        write_line(record, route, status, seconds);
}
