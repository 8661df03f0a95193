#include "core/nn/hub_settings.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

enum { MAX_TOKEN_BYTES = 1 << 14 };

const char *ergo_setting(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe): nothing here sets one. */
    return value && *value ? value : NULL;
}

bool ergo_setting_is_on(const char *name)
{
    static const char *const yes[] = {"1", "on", "yes", "true"};
    const char *value = ergo_setting(name);
    for (size_t i = 0; value && i < ERGO_COUNT(yes); i++)
        if (strcasecmp(value, yes[i]) == 0)
            return true;
    return false;
}

const char *ergo_hub_endpoint(ergo_arena *arena)
{
    const char *endpoint = ergo_setting("HF_ENDPOINT");
    size_t length = endpoint ? strlen(endpoint) : 0;
    while (length && endpoint[length - 1] == '/')
        length--;
    return length ? ergo_arena_text(arena, endpoint, length) : "https://huggingface.co";
}

/* The path in `variable`, or else `name` in huggingface_hub's home. */
static const char *place(ergo_arena *arena, const char *variable, const char *name)
{
    const struct {
        const char *variable, *below, *name;
    } places[] = {{variable, "", ""},
                  {"HF_HOME", "/", name},
                  {"XDG_CACHE_HOME", "/huggingface/", name},
                  {"HOME", "/.cache/huggingface/", name}};
    const char *home = ergo_setting("HOME");
    for (size_t i = 0; i < ERGO_COUNT(places); i++) {
        const char *value = ergo_setting(places[i].variable);
        if (!value)
            continue;
        const bool tilde = home && strncmp(value, "~/", 2) == 0;
        return ergo_arena_format(arena, "%s%s%s%s", tilde ? home : "", value + tilde,
                                 places[i].below, places[i].name);
    }
    return NULL;
}

const char *ergo_hub_cache(ergo_arena *arena)
{
    return place(arena, "HF_HUB_CACHE", "hub");
}

const char *ergo_hub_saved_token(ergo_arena *arena)
{
    const char *path = place(arena, "HF_TOKEN_PATH", "token");
    ergo_chars text;
    ergo_error ignored;
    if (!path || ergo_setting_is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") || !ergo_is_file(path) ||
        ergo_file_read(arena, path, MAX_TOKEN_BYTES, &text, &ignored) != ERGO_OK)
        return NULL;
    const char *token = text.items + strspn(text.items, " \t\r\n");
    return *token ? ergo_arena_text(arena, token, strcspn(token, " \t\r\n")) : NULL;
}
