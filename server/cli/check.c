/* ergo check: the health check of a container, which has no curl. */
#include <curl/curl.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "server/cli/commands.h"

enum { TIMEOUT_SECONDS = 4, HTTP_OK = 200 };

typedef struct {
    long code;
    size_t size;
    char body[1024]; /* Its start, which is all of any reply from ergo. */
} reply;

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's type.
static size_t keep_start(char *bytes, size_t size, size_t count, void *context)
{
    reply *out = context;
    const size_t kept = ERGO_MIN(size * count, sizeof out->body - out->size);
    memcpy(out->body + out->size, bytes, kept);
    out->size += kept;
    return size * count;
}

/* --host is the server's own setting, so "every address" means this machine. */
static void write_url(char *url, size_t size, const char *host, size_t port)
{
    if (strcmp(host, "0.0.0.0") == 0)
        host = "127.0.0.1";
    else if (strcmp(host, "::") == 0)
        host = "::1";
    snprintf(url, size, strchr(host, ':') ? "http://[%s]:%zu%s" : "http://%s:%zu%s", host, port,
             "/health/ready");
}

static ergo_status get(const char *url, reply *out, ergo_error *err)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return ergo_fail(err, ERGO_IO, "libcurl would not start");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* A proxy that is set is for the hub. */
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_start);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, out);
    const CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &out->code);
    curl_easy_cleanup(curl);
    if (result != CURLE_OK)
        return ergo_fail(
            err, ERGO_IO,
            "no answer from %s (%s); start `ergo serve`, or give its --host and --port", url,
            curl_easy_strerror(result));
    return ERGO_OK;
}

static ergo_status judge(const char *url, const reply *got, ergo_error *err)
{
    json_t *json = json_loadb(got->body, got->size, 0, NULL);
    const char *state = json_string_value(json_object_get(json, "status"));
    const char *detail = json_string_value(json_object_get(json, "detail"));
    ergo_status status = ERGO_OK;
    if (got->code != HTTP_OK && detail)
        status = ergo_fail(err, ERGO_IO, "%s is not ready: %s", url, detail);
    else if (got->code != HTTP_OK || !state || strcmp(state, "ready") != 0)
        status = ergo_fail(err, ERGO_IO, "%s answers HTTP %ld, but not as ergo does; check --port",
                           url, got->code);
    json_decref(json);
    return status;
}

ergo_status ergo_command_check(const ergo_config *config, ergo_error *err)
{
    const char *host = config->host;
    const bool has_port = strchr(host, ':') && strchr(host, ':') == strrchr(host, ':');
    if (!*host || strlen(host) > 255 || has_port || strpbrk(host, "/@?#[ "))
        return ergo_fail(err, ERGO_INVALID,
                         "--host is \"%.80s\"; give a name or an address alone, such as 127.0.0.1",
                         host);
    if (!config->port)
        return ergo_fail(err, ERGO_INVALID, "--port is 0; give the one in the server's log");
    char url[320];
    reply got = {0};
    write_url(url, sizeof url, host, config->port);
    ERGO_TRY(get(url, &got, err));
    ERGO_TRY(judge(url, &got, err));
    puts("ready");
    return ERGO_OK;
}
