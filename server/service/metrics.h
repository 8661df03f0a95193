/* Counters, gauges and histograms, written out as Prometheus text. Any thread may use them. */
#ifndef ERGO_SERVER_SERVICE_METRICS_H
#define ERGO_SERVER_SERVICE_METRICS_H

#include "core/base/arena.h"

typedef struct ergo_metrics ergo_metrics;

typedef enum {
    ERGO_METRIC_READY,
    ERGO_METRIC_CONNECTIONS,
    ERGO_METRIC_CONNECTION_LIMIT,
    ERGO_METRIC_DISMISSED,
    ERGO_METRIC_MEMORY,
    ERGO_METRIC_REQUEST_MEMORY,
    ERGO_METRIC_REQUEST_MEMORY_LIMIT,
    ERGO_METRIC_FILE_CACHE,
    ERGO_METRIC_RELOADS,
    ERGO_METRIC_LOST_LINES,
    ERGO_METRIC_REQUESTS,
    ERGO_METRIC_REQUEST_SECONDS,
    ERGO_METRIC_QUEUE_DEPTH,
    ERGO_METRIC_QUEUE_LIMIT,
    ERGO_METRIC_DROPPED,
    ERGO_METRIC_QUEUE_SECONDS,
    ERGO_METRIC_COMPUTE_SECONDS,
    ERGO_METRIC_BATCH_SIZE,
    ERGO_METRIC_BATCH_TOKENS,
    ERGO_METRIC_SPLITS,
    ERGO_METRIC_OUTCOMES,
    ERGO_METRICS,
} ergo_metric;

/* NULL when memory runs out. ergo_metrics_free() accepts NULL. */
ergo_metrics *ergo_metrics_create(void);
void ergo_metrics_free(ergo_metrics *metrics);

/* Add `value` to a counter, set a gauge or the count of lost lines to it, or observe it in a
 * histogram. `labels` is `name="value",...` or empty, and never holds a client's text. */
void ergo_metrics_record(ergo_metrics *metrics, ergo_metric metric, const char *labels,
                         double value);

/* On failure, `arena->failed` is set. */
ergo_chars ergo_metrics_text(ergo_metrics *metrics, ergo_arena *arena);

#endif
