#include "core/nn/http.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/nn/hub_settings.h"

enum {
    ATTEMPTS = 5,
    MAX_REDIRECTS = 10,
    DEFAULT_TIMEOUT_MS = 10000,
    /* However patient the settings are with a slow hub, one that is not there is given up soon. */
    CONNECT_TIMEOUT_MS = 8000,
    LONGEST_TIMEOUT_MS = 86400000,
    LONGEST_WAIT_SECONDS = 300, /* The hub's quotas are renewed this often. */
    BAR_WIDTH = 24,
};

typedef enum { COMMIT, LINKED_ETAG, LINKED_SIZE, ETAG, LENGTH, RATE_LIMIT, HEADERS } header;

static const char *const HEADER_NAMES[HEADERS] = {
    [COMMIT] = "X-Repo-Commit:",      [LINKED_ETAG] = "X-Linked-Etag:",
    [LINKED_SIZE] = "X-Linked-Size:", [ETAG] = "ETag:",
    [LENGTH] = "Content-Length:",     [RATE_LIMIT] = "RateLimit:"};

typedef struct {
    const ergo_http *http;
    CURL *curl;
    struct curl_slist *authorization;
    CURLcode result;
    long code;
    char reply[HEADERS][256]; /* The last reply's headers; "" for those that it lacks. */
    char why[CURL_ERROR_SIZE];
} client;

static long timeout_ms(const char *name)
{
    const char *text = ergo_setting(name);
    const double ms = text ? strtod(text, NULL) * 1000 : 0;
    return ms >= 1 ? (long)ERGO_MIN(ms, (double)LONGEST_TIMEOUT_MS) : DEFAULT_TIMEOUT_MS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static size_t receive_header(char *bytes, size_t one, size_t count, void *context)
{
    client *c = context;
    char line[sizeof *c->reply];
    snprintf(line, sizeof line, "%.*s", (int)ERGO_MIN(one * count, sizeof line - 1), bytes);
    line[strcspn(line, "\r\n")] = '\0';
    if (strncmp(line, "HTTP/", strlen("HTTP/")) == 0)
        memset(c->reply, 0, sizeof c->reply);
    for (size_t i = 0; i < HEADERS; i++) {
        const size_t length = strlen(HEADER_NAMES[i]);
        if (strncasecmp(line, HEADER_NAMES[i], length) == 0)
            snprintf(c->reply[i], sizeof *c->reply, "%s",
                     line + length + strspn(line + length, " \t"));
    }
    return count;
}

static ergo_status client_open(client *c, const ergo_http *http, ergo_error *err)
{
    *c = (client){.http = http, .curl = curl_easy_init()};
    if (!c->curl)
        return ergo_fail(err, ERGO_IO, "libcurl would not start");
    if (http->token) {
        const int length = (int)strcspn(http->token, "\r\n"); /* A header is one line. */
        c->authorization =
            curl_slist_append(NULL, ergo_arena_format(http->arena, "Authorization: Bearer %.*s",
                                                      length, http->token));
    }
    /* libcurl drops a custom Authorization header when a redirect changes host, port or scheme. */
    curl_easy_setopt(c->curl, CURLOPT_HTTPHEADER, c->authorization);
    curl_easy_setopt(c->curl, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(c->curl, CURLOPT_HEADERDATA, c);
    curl_easy_setopt(c->curl, CURLOPT_ERRORBUFFER, c->why);
    curl_easy_setopt(c->curl, CURLOPT_USERAGENT, "ergo");
    curl_easy_setopt(c->curl, CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075500
    curl_easy_setopt(c->curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(c->curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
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
    curl_slist_free_all(c->authorization);
    if (succeeded)
        return ERGO_OK;
    if (c->result != CURLE_OK && c->result != CURLE_HTTP_RETURNED_ERROR)
        return ergo_fail(err, ERGO_IO, "%s", *c->why ? c->why : curl_easy_strerror(c->result));
    return ergo_fail(err, ERGO_IO, "the answer was HTTP %ld", c->code);
}

static void perform(client *c)
{
    c->why[0] = '\0';
    memset(c->reply, 0, sizeof c->reply);
    c->result = curl_easy_perform(c->curl);
    curl_easy_getinfo(c->curl, CURLINFO_RESPONSE_CODE, &c->code);
}

static bool worth_retrying(const client *c, int attempt)
{
    static const CURLcode breaks[] = {CURLE_PARTIAL_FILE, CURLE_RECV_ERROR,   CURLE_SEND_ERROR,
                                      CURLE_GOT_NOTHING,  CURLE_HTTP2_STREAM, CURLE_HTTP2};
    bool worth = c->code == 408 || c->code == 429 || c->code >= 500;
    for (size_t i = 0; i < ERGO_COUNT(breaks); i++)
        worth = worth || c->result == breaks[i];
    if (c->result == CURLE_OPERATION_TIMEDOUT) {
        /* A stalled reply is worth it, silence is worth one more try, and no connection none. */
        long sent = 0;
        curl_easy_getinfo(c->curl, CURLINFO_REQUEST_SIZE, &sent);
        worth = c->code / 100 == 2 || (sent && attempt == 1);
    }
    return worth && attempt < ATTEMPTS;
}

/* The seconds until a spent quota is renewed, from a header such as `"resolvers";r=0;t=55`. */
static long renewal_seconds(const char *rate_limit)
{
    const char *spent = strstr(rate_limit, "r=0");
    const char *reset = spent ? strstr(spent, "t=") : NULL;
    return reset ? strtol(reset + strlen("t="), NULL, 10) : 0;
}

static void back_off(const client *c, int attempt)
{
    curl_off_t retry_after = 0;
    curl_easy_getinfo(c->curl, CURLINFO_RETRY_AFTER, &retry_after);
    const long asked = retry_after > 0 ? (long)retry_after : renewal_seconds(c->reply[RATE_LIMIT]);
    const long seconds = asked > 0 ? ERGO_MIN(asked, LONGEST_WAIT_SECONDS) : 0;
    if (seconds && c->http->progress)
        fprintf(stderr, "The hub is busy; trying again in %ld s\n", seconds);
    const long ms = 1000 * seconds + (125L << attempt);
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

/* A header of the last reply, without an ETag's quotes and weakness mark. */
static const char *unquoted(const client *c, header name)
{
    const char *value = c->reply[name] + (strncmp(c->reply[name], "W/", 2) == 0 ? 2 : 0);
    value += *value == '"';
    return ergo_arena_text(c->http->arena, value, strcspn(value, "\" \t"));
}

/* Each field keeps the first value that it is given. */
static void take_headers(const client *c, ergo_remote_file *out)
{
    if (!*out->commit)
        out->commit = unquoted(c, COMMIT);
    if (!*out->etag)
        out->etag = unquoted(c, LINKED_ETAG);
    if (!out->size)
        out->size = strtoull(c->reply[LINKED_SIZE], NULL, 10);
    if (!out->size && c->code == 200)
        out->size = strtoull(c->reply[LENGTH], NULL, 10);
}

/* Whether two URLs have the same scheme, host and port. */
static bool same_origin(const char *url, const char *other)
{
    const char *authority = strstr(url, "://");
    const char *path = authority ? strchr(authority + 3, '/') : NULL;
    return path && strncasecmp(other, url, (size_t)(path - url) + 1) == 0;
}

/* Where to ask next, or NULL. A mirror may pass the request on to another hub. But once a hub has
 * named the commit, another host is only a store of files, whose own ETag would mislead. */
static const char *next_url(const client *c, const char *url, const ergo_remote_file *known)
{
    const char *target = NULL;
    curl_easy_getinfo(c->curl, CURLINFO_REDIRECT_URL, &target);
    if (!target || (*known->commit && !same_origin(url, target)))
        return NULL;
    return ergo_arena_text(c->http->arena, target, strlen(target));
}

ergo_status ergo_http_describe(const ergo_http *http, const char *url, ergo_remote_file *out,
                               ergo_error *err)
{
    client c;
    const char *first = url;
    *out = (ergo_remote_file){.commit = "", .etag = ""};
    ERGO_TRY(client_open(&c, http, err));
    curl_easy_setopt(c.curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(c.curl, CURLOPT_TIMEOUT_MS, timeout_ms("HF_HUB_ETAG_TIMEOUT"));
    for (int attempt = 1, hops = 0; url && hops <= MAX_REDIRECTS;) {
        curl_easy_setopt(c.curl, CURLOPT_URL, url);
        curl_easy_setopt(c.curl, CURLOPT_HTTPHEADER,
                         same_origin(first, url) ? c.authorization : NULL);
        perform(&c);
        if (worth_retrying(&c, attempt)) {
            back_off(&c, attempt++);
            continue;
        }
        if (c.result != CURLE_OK || c.code >= 400)
            break;
        take_headers(&c, out);
        url = next_url(&c, url, out);
        hops++;
    }
    if (!*out->etag)
        out->etag = unquoted(&c, ETAG);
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

ergo_status ergo_http_download(const ergo_http *http, const char *url, uint64_t size,
                               const char *label, FILE *to, ergo_error *err)
{
    download d = {.to = to, .size = size, .label = http->progress ? label : NULL, .shown = -1};
    ERGO_TRY(client_open(&d.client, http, err));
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
        curl_easy_setopt(
            curl, CURLOPT_RANGE,
            d.done ? ergo_arena_format(http->arena, "%llu-", (unsigned long long)d.done) : NULL);
        d.fresh = true;
        perform(&d.client);
        if (d.done > furthest) { /* Only attempts that get no further count against it. */
            furthest = d.done;
            attempt = 1;
        }
        if (d.client.result == CURLE_OK || !worth_retrying(&d.client, attempt))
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
