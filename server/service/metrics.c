#include "server/service/metrics.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 14 };

/* A TOTAL is a counter that is kept elsewhere. */
typedef enum { COUNTER, TOTAL, GAUGE, HISTOGRAM } metric_kind;

static const double seconds[BUCKETS] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                        0.25,  0.5,    1,     2.5,  10,    30,   120};
static const double sizes[BUCKETS] = {1,   2,   4,   8,    16,   32,   64,
                                      128, 256, 512, 1024, 2048, 4096, 16384};

static const struct {
    const char *name, *help;
    metric_kind kind;
    const double *bounds;
} families[ERGO_METRICS] = {
    [ERGO_METRIC_READY] = {"ergo_ready", "1 when ready for requests, else 0.", GAUGE, NULL},
    [ERGO_METRIC_CONNECTIONS] = {"ergo_connections", "Open connections.", GAUGE, NULL},
    [ERGO_METRIC_CONNECTION_LIMIT] = {"ergo_connection_limit", "The most open connections.", GAUGE,
                                      NULL},
    [ERGO_METRIC_DISMISSED] = {"ergo_dismissed_connections_total",
                               "Slow or idle connections that were closed.", COUNTER, NULL},
    [ERGO_METRIC_MEMORY] = {"ergo_resident_memory_bytes", "Resident memory.", GAUGE, NULL},
    [ERGO_METRIC_REQUEST_MEMORY] = {"ergo_request_memory_bytes", "Memory that requests hold.",
                                    GAUGE, NULL},
    [ERGO_METRIC_REQUEST_MEMORY_LIMIT] = {"ergo_request_memory_limit_bytes",
                                          "The most memory that requests may hold.", GAUGE, NULL},
    [ERGO_METRIC_FILE_CACHE] = {"ergo_file_cache_bytes", "Memory that cached files hold.", GAUGE,
                                NULL},
    [ERGO_METRIC_RELOADS] = {"ergo_graph_reloads_total", "Reloads of the graphs.", COUNTER, NULL},
    [ERGO_METRIC_LOST_LINES] = {"ergo_lost_log_lines_total",
                                "Log lines lost because nothing read them.", TOTAL, NULL},
    [ERGO_METRIC_REQUESTS] = {"ergo_requests_total", "HTTP requests answered.", COUNTER, NULL},
    [ERGO_METRIC_REQUEST_SECONDS] = {"ergo_request_duration_seconds",
                                     "From a POST's headers to its reply.", HISTOGRAM, seconds},
    [ERGO_METRIC_QUEUE_DEPTH] = {"ergo_queue_depth", "Questions admitted and not yet answered.",
                                 GAUGE, NULL},
    [ERGO_METRIC_QUEUE_LIMIT] = {"ergo_queue_limit", "The depth at which a queue is full.", GAUGE,
                                 NULL},
    [ERGO_METRIC_DROPPED] = {"ergo_dropped_questions_total",
                             "Questions dropped because nobody was waiting for them any more.",
                             COUNTER, NULL},
    [ERGO_METRIC_QUEUE_SECONDS] = {"ergo_queue_duration_seconds",
                                   "A question's waits for the host pool and for workers.",
                                   HISTOGRAM, seconds},
    [ERGO_METRIC_COMPUTE_SECONDS] = {"ergo_compute_duration_seconds", "A batch's forward pass.",
                                     HISTOGRAM, seconds},
    [ERGO_METRIC_BATCH_SIZE] = {"ergo_batch_size", "Questions in a batch.", HISTOGRAM, sizes},
    [ERGO_METRIC_BATCH_TOKENS] = {"ergo_batch_tokens", "Tokens in a batch.", HISTOGRAM, sizes},
    [ERGO_METRIC_SPLITS] =
        {"ergo_batch_splits_total",
         "Batches that failed or ran out of memory, and were run again in halves.", COUNTER, NULL},
    [ERGO_METRIC_OUTCOMES] = {"ergo_complex_questions_total", "Complex questions, by outcome.",
                              COUNTER, NULL},
};

typedef struct {
    const char *labels;
    double value; /* For a histogram, the sum. */
    size_t count, at_most[BUCKETS];
} series;

struct ergo_metrics {
    pthread_mutex_t lock;
    ergo_arena arena;
    ERGO_VEC(series) series[ERGO_METRICS];
};

ergo_metrics *ergo_metrics_create(void)
{
    ergo_metrics *metrics = calloc(1, sizeof *metrics);
    if (metrics)
        pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void ergo_metrics_free(ergo_metrics *metrics)
{
    if (!metrics)
        return;
    pthread_mutex_destroy(&metrics->lock);
    ergo_arena_free(&metrics->arena);
    free(metrics);
}

/* NULL when a new series finds no memory; its samples are then lost. */
static series *find_series(ergo_metrics *metrics, ergo_metric metric, const char *labels)
{
    __typeof__(metrics->series[0]) *all = &metrics->series[metric];
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].labels, labels) == 0)
            return &all->items[i];
    const char *copy = ergo_arena_text(&metrics->arena, labels, strlen(labels));
    if (strcmp(copy, labels) != 0 || !ERGO_RESERVE(&metrics->arena, all, 1))
        return NULL;
    all->items[all->count] = (series){.labels = copy};
    return &all->items[all->count++];
}

void ergo_metrics_record(ergo_metrics *metrics, ergo_metric metric, const char *labels,
                         double value)
{
    pthread_mutex_lock(&metrics->lock);
    series *it = find_series(metrics, metric, labels);
    if (it) {
        const metric_kind kind = families[metric].kind;
        it->value = kind == GAUGE || kind == TOTAL ? value : it->value + value;
        it->count++;
        for (size_t i = 0; kind == HISTOGRAM && i < BUCKETS; i++)
            it->at_most[i] += value <= families[metric].bounds[i];
    }
    pthread_mutex_unlock(&metrics->lock);
}

static void record_memory(ergo_metrics *metrics)
{
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return;
    char line[128];
    const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    if (resident)
        ergo_metrics_record(metrics, ERGO_METRIC_MEMORY, "",
                            strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE));
}

static void put_sample(ergo_arena *arena, ergo_chars *out, const char *name, const char *suffix,
                       const char *labels, double value)
{
    ergo_chars_put(arena, out,
                   ergo_arena_format(arena, "%s%s%s%s%s %.15g\n", name, suffix, *labels ? "{" : "",
                                     labels, *labels ? "}" : "", value));
}

static void put_histogram(ergo_arena *arena, ergo_chars *out, const char *name,
                          const double *bounds, const series *it)
{
    for (size_t i = 0; i <= BUCKETS; i++) {
        const char *bound = i < BUCKETS ? ergo_arena_format(arena, "%g", bounds[i]) : "+Inf";
        const char *labels =
            ergo_arena_format(arena, "%s%sle=\"%s\"", it->labels, *it->labels ? "," : "", bound);
        put_sample(arena, out, name, "_bucket", labels,
                   (double)(i < BUCKETS ? it->at_most[i] : it->count));
    }
    put_sample(arena, out, name, "_sum", it->labels, it->value);
    put_sample(arena, out, name, "_count", it->labels, (double)it->count);
}

ergo_chars ergo_metrics_text(ergo_metrics *metrics, ergo_arena *arena)
{
    static const char *const kind_names[] = {"counter", "counter", "gauge", "histogram"};
    ergo_chars out = {0};
    record_memory(metrics);
    pthread_mutex_lock(&metrics->lock);
    for (size_t m = 0; m < ERGO_METRICS; m++) {
        const char *name = families[m].name;
        ergo_chars_put(arena, &out,
                       ergo_arena_format(arena, "# HELP %s %s\n# TYPE %s %s\n", name,
                                         families[m].help, name, kind_names[families[m].kind]));
        for (size_t i = 0; i < metrics->series[m].count; i++) {
            const series *it = &metrics->series[m].items[i];
            if (families[m].kind == HISTOGRAM)
                put_histogram(arena, &out, name, families[m].bounds, it);
            else
                put_sample(arena, &out, name, "", it->labels, it->value);
        }
    }
    pthread_mutex_unlock(&metrics->lock);
    return out;
}
