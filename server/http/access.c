#include "server/http/access.h"

#include <nettle/memops.h>
#include <string.h>
#include <strings.h>

#include "core/base/file.h"
#include "server/http/hosts.h"

enum { MAX_KEY_FILE_BYTES = 1 << 20 };

static const char spaces[] = " \t\r";

/* Of the first `size` bytes, less the spaces around them. False when nothing else is there. */
static bool digest_key(const char *text, size_t size, ergo_key_digest *out)
{
    while (size && strchr(spaces, text[size - 1]))
        size--;
    const size_t start = size ? strspn(text, spaces) : 0;
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, size - start, (const uint8_t *)text + start);
    sha256_digest(&hash, sizeof out->bytes, out->bytes);
    return size > start;
}

static void add_key(ergo_arena *arena, const char *text, size_t size, ergo_access *access)
{
    ergo_key_digest digest;
    if (digest_key(text, size, &digest))
        ERGO_PUSH(arena, &access->keys, digest);
}

static ergo_status add_key_file(ergo_arena *arena, const char *path, ergo_access *access,
                                ergo_error *err)
{
    ergo_arena scratch = {0};
    ergo_chars text;
    const size_t before = access->keys.count;
    ergo_status status = ergo_file_read(&scratch, path, MAX_KEY_FILE_BYTES, &text, err);
    for (const char *line = status == ERGO_OK ? ergo_chars_text(&text) : ""; *line;) {
        const size_t size = strcspn(line, "\n");
        if (line[strspn(line, spaces)] != '#')
            add_key(arena, line, size, access);
        line += size + (line[size] == '\n');
    }
    ergo_arena_free(&scratch);
    if (status == ERGO_OK && access->keys.count == before)
        status = ergo_fail(err, ERGO_INVALID, "%s holds no key; write one on each line", path);
    return status;
}

static bool is_origin(const char *text)
{
    const char *host = strstr(text, "://");
    return host && host != text && host[3] && !strchr(host + 3, '/') && !strpbrk(text, " \t\r\n*");
}

ergo_status ergo_access_load(ergo_arena *arena, const ergo_config *config, ergo_access *out,
                             ergo_error *err)
{
    *out = (ergo_access){.origins = config->cors_origins};
    for (size_t i = 0; i < out->origins.count; i++)
        if (strcmp(out->origins.items[i], "*") != 0 && !is_origin(out->origins.items[i]))
            return ergo_fail(err, ERGO_INVALID,
                             "--cors-origin %s is not an origin; give one such as "
                             "https://example.com, with no path, or *",
                             out->origins.items[i]);
    ERGO_TRY(ergo_hosts_check(config, err));
    for (size_t i = 0; i < config->api_keys.count; i++)
        add_key(arena, config->api_keys.items[i], strlen(config->api_keys.items[i]), out);
    if (config->api_keys.count && !out->keys.count)
        return ergo_fail(err, ERGO_INVALID, "ERGO_API_KEY holds no key; set one, or unset it");
    if (config->api_key_file)
        ERGO_TRY(add_key_file(arena, config->api_key_file, out, err));
    return ergo_arena_check(arena, err);
}

ergo_status ergo_access_settle(ergo_access *access, const ergo_config *config,
                               const ergo_listener *listener, const ergo_entries *graphs,
                               ergo_error *err)
{
    access->checks_hosts =
        config->allowed_hosts.count || (listener->loopback && !access->keys.count);
    if (listener->loopback || access->keys.count || config->is_public)
        return ERGO_OK;
    for (size_t i = 0; i < graphs->count; i++)
        if (!graphs->items[i].is_shipped)
            return ergo_fail(err, ERGO_INVALID,
                             "anyone who reaches %s could read the graph \"%s\"; set a key with "
                             "ERGO_API_KEY or --api-key-file, or give --public (ERGO_PUBLIC=1)",
                             listener->url, graphs->items[i].name);
    return ERGO_OK;
}

bool ergo_access_allows(const ergo_access *access, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (!access->keys.count)
        return true;
    if (!authorization || strncasecmp(authorization, scheme, sizeof scheme - 1) != 0)
        return false;
    const char *key = authorization + sizeof scheme - 1;
    ergo_key_digest digest;
    digest_key(key, strlen(key), &digest);
    int matched = 0;
    for (size_t i = 0; i < access->keys.count; i++)
        matched |= memeql_sec(digest.bytes, access->keys.items[i].bytes, sizeof digest.bytes);
    return matched;
}

const char *ergo_access_origin(const ergo_access *access, const char *origin)
{
    for (size_t i = 0; origin && i < access->origins.count; i++) {
        const char *allowed = access->origins.items[i];
        if (strcmp(allowed, "*") == 0)
            return allowed;
        if (strcasecmp(allowed, origin) == 0)
            return origin;
    }
    return NULL;
}
