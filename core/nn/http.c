#include "core/nn/http.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"

enum {
    ATTEMPTS = 5,
    MAX_REDIRECTS = 10,
    DEFAULT_TIMEOUT_MS = 10000,
    /* However patient the settings are with a slow hub, one that is not there is given up soon. */
    CONNECT_TIMEOUT_MS = 8000,
    LONGEST_TIMEOUT_MS = 86400000,
    LONGEST_WAIT_MS = 30000,
    BAR_WIDTH = 24,
};

typedef struct {
    CURL *curl;
    struct curl_slist *headers;
    CURLcode result;
    long code;
    char why[CURL_ERROR_SIZE];
} client;

const char *ergo_setting(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe): nothing here sets one. */
    return value && *value ? value : NULL;
}

static long timeout_ms(const char *name)
{
    const char *text = ergo_setting(name);
    const double ms = text ? strtod(text, NULL) * 1000 : 0;
    return ms >= 1 ? (long)ERGO_MIN(ms, (double)LONGEST_TIMEOUT_MS) : DEFAULT_TIMEOUT_MS;
}

static ergo_status client_open(client *c, ergo_arena *arena, ergo_error *err)
{
    const char *token = ergo_setting("HF_TOKEN");
    *c = (client){.curl = curl_easy_init()};
    if (!c->curl)
        return ergo_fail(err, ERGO_IO, "libcurl would not start");
    if (token) {
        const int length = (int)strcspn(token, "\r\n"); /* A header is one line. */
        c->headers = curl_slist_append(
            NULL, ergo_arena_format(arena, "Authorization: Bearer %.*s", length, token));
    }
    /* libcurl drops a custom Authorization header when a redirect changes host, port or scheme. */
    curl_easy_setopt(c->curl, CURLOPT_HTTPHEADER, c->headers);
    curl_easy_setopt(c->curl, CURLOPT_ERRORBUFFER, c->why);
    curl_easy_setopt(c->curl, CURLOPT_USERAGENT, "ergo");
    curl_easy_setopt(c->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(c->curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(c->curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
#if LIBCURL_VERSION_NUM >= 0x075700
    curl_easy_setopt(c->curl, CURLOPT_QUICK_EXIT, 1L); /* Do not wait for a resolver that hangs. */
#endif
    static const char *const bundles[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"};
    for (size_t i = 0; i < ERGO_COUNT(bundles); i++)
        if (ergo_setting(bundles[i]))
            curl_easy_setopt(c->curl, CURLOPT_CAINFO, ergo_setting(bundles[i]));
    return ERGO_OK;
}

static ergo_status client_close(client *c, bool succeeded, ergo_error *err)
{
    curl_easy_cleanup(c->curl);
    curl_slist_free_all(c->headers);
    if (succeeded)
        return ERGO_OK;
    if (c->result != CURLE_OK && c->result != CURLE_HTTP_RETURNED_ERROR)
        return ergo_fail(err, ERGO_IO, "%s", *c->why ? c->why : curl_easy_strerror(c->result));
    return ergo_fail(err, ERGO_IO, "the answer was HTTP %ld", c->code);
}

static void perform(client *c)
{
    c->why[0] = '\0';
    c->result = curl_easy_perform(c->curl);
    curl_easy_getinfo(c->curl, CURLINFO_RESPONSE_CODE, &c->code);
}

static bool is_passing_trouble(long code)
{
    return code == 408 || code == 429 || code >= 500;
}

static void back_off(const client *c, int attempt)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(c->curl, CURLINFO_RETRY_AFTER, &asked);
    const long ms =
        asked > 0 ? (long)ERGO_MIN(asked, LONGEST_WAIT_MS / 1000) * 1000 : 125L << attempt;
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

/* A header of the last reply, without an ETag's quotes and weakness mark. */
static const char *header(const client *c, ergo_arena *arena, const char *name)
{
    struct curl_header *found;
    if (curl_easy_header(c->curl, name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK)
        return "";
    const char *value = found->value + (strncmp(found->value, "W/", 2) == 0 ? 2 : 0);
    value += *value == '"';
    return ergo_arena_text(arena, value, strcspn(value, "\""));
}

/* Each field keeps the first value that it is given. */
static void take_headers(const client *c, ergo_arena *arena, ergo_remote_file *out)
{
    if (!*out->commit)
        out->commit = header(c, arena, "X-Repo-Commit");
    if (!*out->etag)
        out->etag = header(c, arena, "X-Linked-Etag");
    if (!out->size)
        out->size = strtoull(header(c, arena, "X-Linked-Size"), NULL, 10);
    if (!out->size && c->code == 200)
        out->size = strtoull(header(c, arena, "Content-Length"), NULL, 10);
}

/* Where a redirect leads, if it stays on the scheme, host and port of `url`. */
static const char *redirect_within(const client *c, ergo_arena *arena, const char *url)
{
    const char *target = NULL, *authority = strstr(url, "://");
    curl_easy_getinfo(c->curl, CURLINFO_REDIRECT_URL, &target);
    const char *path = authority ? strchr(authority + 3, '/') : NULL;
    if (!target || !path || strncasecmp(target, url, (size_t)(path - url) + 1) != 0)
        return NULL;
    return ergo_arena_text(arena, target, strlen(target));
}

ergo_status ergo_http_describe(ergo_arena *arena, const char *url, ergo_remote_file *out,
                               ergo_error *err)
{
    client c;
    *out = (ergo_remote_file){.commit = "", .etag = ""};
    ERGO_TRY(client_open(&c, arena, err));
    curl_easy_setopt(c.curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(c.curl, CURLOPT_TIMEOUT_MS, timeout_ms("HF_HUB_ETAG_TIMEOUT"));
    for (int attempt = 1, hops = 0; url && hops <= MAX_REDIRECTS;) {
        curl_easy_setopt(c.curl, CURLOPT_URL, url);
        perform(&c);
        if (c.result == CURLE_OK && is_passing_trouble(c.code) && attempt < ATTEMPTS) {
            back_off(&c, attempt++);
            continue;
        }
        if (c.result != CURLE_OK || c.code >= 400)
            break;
        take_headers(&c, arena, out);
        url = redirect_within(&c, arena, url);
        hops++;
    }
    if (!*out->etag)
        out->etag = header(&c, arena, "ETag");
    out->code = c.result == CURLE_OK ? c.code : 0;
    return client_close(&c, !url, err);
}

typedef struct {
    client client;
    FILE *to;
    uint64_t done, size;
    bool fresh;     /* No byte of this reply has come yet. */
    int disk_error; /* An errno, or 0. */
    const char *label;
    int shown; /* The last percentage drawn, or -1. */
} download;

/* A terminal gets a bar that is drawn over itself; a log gets a line for each quarter. */
static void show_progress(download *d)
{
    const int percent = d->size ? (int)(ERGO_MIN(d->done, d->size) * 100 / d->size) : 0;
    if (!d->label || percent == d->shown)
        return;
    const bool terminal = isatty(STDERR_FILENO);
    if (terminal || d->shown < 0 || percent / 25 != d->shown / 25) {
        const int filled = percent * BAR_WIDTH / 100;
        fprintf(stderr, "%s%s [%.*s%*s] %3d%% of %.1f MB%s", terminal ? "\r" : "", d->label, filled,
                "########################", BAR_WIDTH - filled, "", percent, (double)d->size / 1e6,
                terminal ? "" : "\n");
    }
    d->shown = percent;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static size_t receive(char *bytes, size_t one, size_t count, void *context)
{
    download *d = context;
    if (d->fresh) {
        long code = 0;
        curl_easy_getinfo(d->client.curl, CURLINFO_RESPONSE_CODE, &code);
        if (code != 206 && d->done) { /* The range was ignored, so this is the whole file. */
            if (fseek(d->to, 0, SEEK_SET) != 0 || ftruncate(fileno(d->to), 0) != 0)
                d->disk_error = errno;
            d->done = 0;
        }
        d->fresh = false;
    }
    d->done += count;
    if (d->size && d->done > d->size)
        return 0;
    if (!d->disk_error && fwrite(bytes, one, count, d->to) != count)
        d->disk_error = errno;
    show_progress(d);
    return d->disk_error ? 0 : count;
}

static bool worth_resuming(const client *c)
{
    static const CURLcode breaks[] = {CURLE_PARTIAL_FILE, CURLE_RECV_ERROR,   CURLE_SEND_ERROR,
                                      CURLE_GOT_NOTHING,  CURLE_HTTP2_STREAM, CURLE_HTTP2};
    for (size_t i = 0; i < ERGO_COUNT(breaks); i++)
        if (c->result == breaks[i])
            return true;
    /* A stall is worth it, and a host that never answered is not. */
    return is_passing_trouble(c->code) ||
           (c->result == CURLE_OPERATION_TIMEDOUT && c->code / 100 == 2);
}

ergo_status ergo_http_download(ergo_arena *arena, const char *url, uint64_t size, const char *label,
                               FILE *to, ergo_error *err)
{
    download d = {.to = to, .size = size, .label = label, .shown = -1};
    ERGO_TRY(client_open(&d.client, arena, err));
    CURL *curl = d.client.curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME,
                     (timeout_ms("HF_HUB_DOWNLOAD_TIMEOUT") + 999) / 1000);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &d);
    uint64_t furthest = 0;
    for (int attempt = 1;; attempt++) {
        curl_easy_setopt(curl, CURLOPT_RANGE,
                         d.done ? ergo_arena_format(arena, "%llu-", (unsigned long long)d.done)
                                : NULL);
        d.fresh = true;
        perform(&d.client);
        if (d.done > furthest) { /* Only attempts that get no further count against it. */
            furthest = d.done;
            attempt = 1;
        }
        if (d.client.result == CURLE_OK || attempt == ATTEMPTS || !worth_resuming(&d.client))
            break;
        back_off(&d.client, attempt);
    }
    if (d.shown >= 0 && isatty(STDERR_FILENO))
        fputc('\n', stderr);
    if (d.disk_error || fflush(to) != 0) {
        errno = d.disk_error ? d.disk_error : errno;
        const ergo_status status = ergo_fail_errno(err, "write to", "the cache");
        client_close(&d.client, true, err);
        return status;
    }
    const bool ended = d.client.result == CURLE_OK && d.client.code / 100 == 2;
    ERGO_TRY(client_close(&d.client, ended || (size && d.done > size), err));
    if (size && d.done != size)
        return ergo_fail(err, ERGO_IO, "%s bytes came than the %llu announced",
                         d.done > size ? "more" : "fewer", (unsigned long long)size);
    return ERGO_OK;
}
