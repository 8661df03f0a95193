/* Interned strings: each distinct string gets the next number, from 0.
 *
 * The table is three flat arrays with no pointers inside. Reading needs no lock. */
#ifndef ERGO_BASE_NAMES_H
#define ERGO_BASE_NAMES_H

#include "core/base/arena.h"

#define ERGO_NONE UINT32_MAX

typedef struct {
    ergo_chars bytes; /* The strings, each with its terminator. */
    ergo_u32s starts; /* [count] */
    ergo_u32s slots;  /* Open addressing: id + 1, or 0 when free. */
} ergo_names;

/* The string's number, adding it if new. ERGO_NONE when memory runs out. */
uint32_t ergo_names_add(ergo_arena *arena, ergo_names *names, const char *text, size_t size);

/* Make `slots` for a table that has only its `bytes` and `starts`. False when memory runs out. */
bool ergo_names_index(ergo_arena *arena, ergo_names *names);

/* Whether arrays that came from a file are safe to use. First, that every string is UTF-8 and lies
 * in its place; then, that `slots` holds only their numbers and has room to spare. */
bool ergo_names_valid(const ergo_names *names);
bool ergo_names_slots_valid(const ergo_names *names);

/* The string's number, or ERGO_NONE. */
uint32_t ergo_names_find(const ergo_names *names, const char *text, size_t size);

/* Valid until the next string is added. */
static inline const char *ergo_names_text(const ergo_names *names, uint32_t id)
{
    return names->bytes.items + names->starts.items[id];
}

static inline uint32_t ergo_names_count(const ergo_names *names)
{
    return (uint32_t)names->starts.count;
}

/* FNV-1a, continued from `seed`; start with 0. */
uint64_t ergo_hash(uint64_t seed, const void *bytes, size_t size);

#endif
