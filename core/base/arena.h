/* Memory that is released all at once, and growable arrays on top of it.
 *
 * A failed allocation returns NULL and sets `failed`, which stays set. So code that only appends
 * may carry on, and check the flag once at its end. An arena belongs to one thread at a time. */
#ifndef ERGO_BASE_ARENA_H
#define ERGO_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

typedef struct ergo_arena_block ergo_arena_block;

/* All zeros is an empty arena with no budget. */
typedef struct {
    ergo_arena_block *blocks;
    size_t reserved; /* Bytes taken from the system. */
    size_t budget;   /* The most it may take, or 0. */
    bool failed;
    bool is_spent; /* It failed for its budget, and not for a lack of memory. */
} ergo_arena;

/* Zeroed room for `count` items, aligned for any type. A count of 0 still gives a pointer. */
void *ergo_arena_array(ergo_arena *arena, size_t count, size_t size);
#define ERGO_NEW(arena, type, count) ((type *)ergo_arena_array(arena, count, sizeof(type)))

/* Strings. On failure these return "", never NULL. */
const char *ergo_arena_text(ergo_arena *arena, const char *text, size_t size);
const char *ergo_arena_format(ergo_arena *arena, const char *format, ...) ERGO_PRINTF(2, 3);

/* ERGO_NO_MEMORY if any allocation has failed, else ERGO_OK. */
ergo_status ergo_arena_check(const ergo_arena *arena, ergo_error *err);

/* Release everything. The arena can be used again. */
void ergo_arena_free(ergo_arena *arena);

#define ERGO_VEC(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Make room for `extra` more items; false when there is none. Items may move. */
#define ERGO_RESERVE(arena, vec, extra)                                              \
    ((vec)->count + (extra) <= (vec)->capacity ||                                    \
     ergo_arena_grow(arena, &(vec)->items, &(vec)->capacity, (vec)->count + (extra), \
                     sizeof(__typeof__((vec)->items[0]))))

/* A loop in which `it` points at each item in turn. The array must not grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is a name that is declared.
#define ERGO_EACH(it, vec) \
    for (__typeof__(*(vec).items) *it = (vec).items; it && it < (vec).items + (vec).count; it++)
// NOLINTEND(bugprone-macro-parentheses)

/* Append a value; on failure the array is unchanged. */
#define ERGO_PUSH(arena, vec, ...)                      \
    do {                                                \
        if (ERGO_RESERVE(arena, vec, 1)) {              \
            (vec)->items[(vec)->count] = (__VA_ARGS__); \
            (vec)->count++;                             \
        }                                               \
    } while (0)

bool ergo_arena_grow(ergo_arena *arena, void *items, size_t *capacity, size_t wanted, size_t size);

typedef ERGO_VEC(uint32_t) ergo_u32s;
typedef ERGO_VEC(char) ergo_chars;

/* Append bytes, keeping a terminator after them. */
void ergo_chars_add(ergo_arena *arena, ergo_chars *chars, const char *text, size_t size);
void ergo_chars_put(ergo_arena *arena, ergo_chars *chars, const char *text);
const char *ergo_chars_text(const ergo_chars *chars);

/* Sort ascending and drop repeats. */
void ergo_u32s_make_set(ergo_u32s *values);
bool ergo_u32s_has(const ergo_u32s *set, uint32_t value);

#endif
