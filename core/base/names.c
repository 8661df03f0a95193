#include "core/base/names.h"

#include <string.h>

uint64_t ergo_hash(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = seed ^ 0xCBF29CE484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3u;
    return hash ^ (hash >> 29);
}

static size_t size_of(const ergo_names *names, uint32_t id)
{
    const size_t end =
        id + 1 < names->starts.count ? names->starts.items[id + 1] : names->bytes.count;
    return end - names->starts.items[id] - 1;
}

/* The slot that holds the string, or the free one where it belongs. */
static uint32_t *probe(const ergo_names *names, const char *text, size_t size)
{
    const size_t mask = names->slots.count - 1;
    for (size_t at = ergo_hash(0, text, size) & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &names->slots.items[at];
        if (!*slot || (size_of(names, *slot - 1) == size &&
                       memcmp(ergo_names_text(names, *slot - 1), text, size) == 0))
            return slot;
    }
}

static bool rehash(ergo_arena *arena, ergo_names *names)
{
    const size_t extra = ERGO_MAX(names->slots.count, 16);
    if (!ERGO_RESERVE(arena, &names->slots, extra))
        return false;
    names->slots.count += extra;
    memset(names->slots.items, 0, names->slots.count * sizeof *names->slots.items);
    for (uint32_t id = 0; id < ergo_names_count(names); id++)
        *probe(names, ergo_names_text(names, id), size_of(names, id)) = id + 1;
    return true;
}

uint32_t ergo_names_add(ergo_arena *arena, ergo_names *names, const char *text, size_t size)
{
    if (names->starts.count * 2 >= names->slots.count && !rehash(arena, names))
        return ERGO_NONE;
    uint32_t *slot = probe(names, text, size);
    if (*slot)
        return *slot - 1;
    if (size >= UINT32_MAX - names->bytes.count || !ERGO_RESERVE(arena, &names->starts, 1) ||
        !ERGO_RESERVE(arena, &names->bytes, size + 1)) {
        arena->failed = true;
        return ERGO_NONE;
    }
    names->starts.items[names->starts.count++] = (uint32_t)names->bytes.count;
    ergo_chars_add(arena, &names->bytes, text, size);
    names->bytes.count++;
    *slot = ergo_names_count(names);
    return *slot - 1;
}

uint32_t ergo_names_find(const ergo_names *names, const char *text, size_t size)
{
    return names->slots.count ? *probe(names, text, size) - 1 : ERGO_NONE;
}
