#include "core/base/names.h"

#include <string.h>

#include "core/base/utf8.h"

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

bool ergo_names_index(ergo_arena *arena, ergo_names *names)
{
    size_t count = 16;
    while (count <= 2 * names->starts.count)
        count *= 2;
    names->slots.count = 0;
    if (!ERGO_RESERVE(arena, &names->slots, count))
        return false;
    names->slots.count = count;
    memset(names->slots.items, 0, count * sizeof *names->slots.items);
    for (uint32_t id = 0; id < ergo_names_count(names); id++)
        *probe(names, ergo_names_text(names, id), size_of(names, id)) = id + 1;
    return true;
}

bool ergo_names_valid(const ergo_names *names)
{
    const size_t size = names->bytes.count;
    size_t at = 0;
    for (size_t id = 0; id < names->starts.count; id++) {
        if (names->starts.items[id] != at || at >= size)
            return false;
        at += ergo_utf8_valid_prefix(names->bytes.items + at, size - at);
        if (at == size || names->bytes.items[at++])
            return false;
    }
    return at == size && size < UINT32_MAX;
}

bool ergo_names_slots_valid(const ergo_names *names)
{
    const size_t slots = names->slots.count;
    size_t taken = 0;
    for (size_t i = 0; i < slots; i++) {
        if (names->slots.items[i] > names->starts.count)
            return false;
        taken += names->slots.items[i] != 0;
    }
    return !(slots & (slots - 1)) && 2 * taken <= slots;
}

uint32_t ergo_names_add(ergo_arena *arena, ergo_names *names, const char *text, size_t size)
{
    if (names->starts.count * 2 >= names->slots.count && !ergo_names_index(arena, names))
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
