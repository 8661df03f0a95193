/* The program's settings, and the limits that no setting changes. */
#ifndef ERGO_SERVER_CONFIG_H
#define ERGO_SERVER_CONFIG_H

#include "core/base/arena.h"

#define ERGO_VERSION "0.1.0"

enum {
    ERGO_MAX_BODY_BYTES = 4 << 20,
    ERGO_MAX_FILES_BODY_BYTES = 32 << 20,
    ERGO_BODIES_SHARE = 8, /* Large bodies may hold this fraction of the memory for requests. */
    ERGO_MAX_REPLY_BYTES = 64 << 20,
    ERGO_MAX_ARRAY_ITEMS = 64,
    ERGO_MAX_ID_BYTES = 256,
    ERGO_USUAL_ANSWERS = 100, /* On one page. */
    ERGO_MAX_ANSWERS = 10000,
    ERGO_MAX_ANALYZE_EDGES = 20000,
    ERGO_MIN_CONNECTIONS = 16,
    ERGO_COMMAND_SECONDS = 3600, /* That a command in a terminal waits for a database. */
    ERGO_USUAL_REQUEST_MEBIBYTES = 1024,
};

/* The values of --access-log. */
enum { ERGO_LOG_OFF, ERGO_LOG_REQUESTS, ERGO_LOG_ALL };

typedef ERGO_VEC(const char *) ergo_texts;

typedef struct {
    /* What to load. Each is "[NAME=]PATH"; an empty list means what ergo ships. */
    ergo_texts graphs, models, policies, embeddings;
    bool offline;

    const char *device, *precision, *kernels;
    size_t threads, max_batch_tokens, max_queue; /* 0 leaves it to the device. */

    const char *host;
    size_t port;
    /* In seconds. */
    double request_timeout, progress_timeout, client_timeout, shutdown_delay, drain_timeout;
    size_t max_connections;    /* 0 leaves it to the limit on open files. */
    size_t max_request_memory; /* MiB; 0 is the usual. */
    size_t access_log;
    const char *api_key_file;
    ergo_texts api_keys, cors_origins, allowed_hosts;
    bool is_public, public_metrics;

    /* For the commands other than `serve`. */
    const char *operand, *output;
    const char *plan, *after, *today, *graph_folder;
    double min_confidence; /* Below 0, it is left to the policy. */
    ergo_texts pins;
    size_t max_answers;
    bool json, csv, errors, truncate, no_proofs, infer;
} ergo_config;

/* The bytes that all requests may hold together. */
static inline size_t ergo_request_memory(const ergo_config *config)
{
    const size_t given = config->max_request_memory;
    return (given ? given : (size_t)ERGO_USUAL_REQUEST_MEBIBYTES) << 20;
}

/* The largest body that has `files`. */
static inline size_t ergo_files_body_limit(const ergo_config *config)
{
    return ERGO_MIN(ergo_request_memory(config) / ERGO_BODIES_SHARE,
                    (size_t)ERGO_MAX_FILES_BODY_BYTES);
}

#endif
