#include "core/base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/memory.h"

/* Under AddressSanitizer each allocation is its own block, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 32 << 10 };
#endif

enum { HUGE_PAGE_BYTES = 2 << 20, HUGE_BYTES = 3 << 20 };

struct ergo_arena_block {
    ergo_arena_block *next;
    size_t size, used;
    alignas(max_align_t) unsigned char bytes[];
};

static void *refuse(ergo_arena *arena)
{
    arena->failed = true;
    return NULL;
}

static bool within_budget(ergo_arena *arena, size_t bytes)
{
    const bool fits = !arena->budget || bytes <= arena->budget - arena->reserved;
    arena->is_spent |= !fits;
    return fits;
}

static bool byte_size(size_t count, size_t size, size_t *bytes)
{
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > SIZE_MAX / 2)
        return false;
    if (BLOCK_BYTES)
        *bytes = (*bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return true;
}

/* Filling a column otherwise takes longer in faults than in work. */
static void ask_for_huge_pages(unsigned char *bytes, size_t size)
{
    const size_t skipped = -(uintptr_t)bytes % HUGE_PAGE_BYTES;
    madvise(bytes + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

void *ergo_arena_array(ergo_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (!byte_size(count, size, &bytes))
        return refuse(arena);
    ergo_arena_block *block = arena->blocks;
    if (!block || block->size - block->used < bytes) {
        const bool alone = !BLOCK_BYTES || bytes > BLOCK_BYTES / 4;
        const size_t room = alone ? bytes : BLOCK_BYTES;
        block = within_budget(arena, room) ? ergo_allocate_zeroed(sizeof *block + room) : NULL;
        if (!block)
            return refuse(arena);
        if (room >= HUGE_BYTES)
            ask_for_huge_pages(block->bytes, room);
        /* A large allocation goes behind the first block, whose spare room stays usable. */
        ergo_arena_block **link = alone && arena->blocks ? &arena->blocks->next : &arena->blocks;
        block->size = room;
        block->next = *link;
        *link = block;
        arena->reserved += room;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

/* The link to the block that holds `items` and nothing else, if it is a recent one. */
static ergo_arena_block **find_own_block(ergo_arena *arena, const void *items, size_t bytes)
{
    ergo_arena_block **link = &arena->blocks;
    for (int depth = 0; *link && depth < 64; link = &(*link)->next, depth++)
        if ((*link)->bytes == items)
            return (*link)->size == bytes ? link : NULL;
    return NULL;
}

bool ergo_arena_grow(ergo_arena *arena, void *items, size_t *capacity, size_t wanted, size_t size)
{
    void *old;
    memcpy(&old, items, sizeof old);
    const size_t count = ERGO_MAX(wanted, *capacity * 2 + 8);
    void *grown = ergo_arena_array(arena, count, size);
    if (!grown)
        return false;
    size_t old_bytes;
    if (old && byte_size(*capacity, size, &old_bytes)) {
        memcpy(grown, old, *capacity * size);
        ergo_arena_block **link = find_own_block(arena, old, old_bytes);
        if (link) {
            ergo_arena_block *block = *link;
            *link = block->next;
            arena->reserved -= block->size;
            ergo_release(block);
        }
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = count;
    return true;
}

const char *ergo_arena_text(ergo_arena *arena, const char *text, size_t size)
{
    char *copy = ERGO_NEW(arena, char, size + 1);
    return copy ? memcpy(copy, text, size) : "";
}

const char *ergo_arena_format(ergo_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = size < 0 ? refuse(arena) : ERGO_NEW(arena, char, (size_t)size + 1);
    if (!text)
        return "";
    va_start(arguments, format);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return text;
}

ergo_status ergo_arena_check(const ergo_arena *arena, ergo_error *err)
{
    return arena->failed ? ergo_fail_memory(err) : ERGO_OK;
}

void ergo_arena_free(ergo_arena *arena)
{
    while (arena->blocks) {
        ergo_arena_block *next = arena->blocks->next;
        ergo_release(arena->blocks);
        arena->blocks = next;
    }
    *arena = (ergo_arena){.budget = arena->budget};
}

void ergo_chars_add(ergo_arena *arena, ergo_chars *chars, const char *text, size_t size)
{
    if (!ERGO_RESERVE(arena, chars, size + 1) || !chars->items)
        return;
    memcpy(chars->items + chars->count, text, size);
    chars->count += size;
    chars->items[chars->count] = '\0';
}

void ergo_chars_put(ergo_arena *arena, ergo_chars *chars, const char *text)
{
    ergo_chars_add(arena, chars, text, strlen(text));
}

const char *ergo_chars_text(const ergo_chars *chars)
{
    return chars->count ? chars->items : "";
}

static int compare_u32(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Mark each in a map of bits, and read them off. False if there is no memory for it. */
static bool make_dense_set(ergo_u32s *values, uint32_t least, size_t words)
{
    uint64_t *bits = calloc(words, sizeof *bits);
    if (!bits)
        return false;
    for (size_t i = 0; i < values->count; i++)
        bits[(values->items[i] - least) / 64] |= UINT64_C(1) << (values->items[i] - least) % 64;
    values->count = 0;
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = bits[word]; rest; rest &= rest - 1)
            values->items[values->count++] =
                least + (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(rest);
    free(bits);
    return true;
}

void ergo_u32s_make_set(ergo_u32s *values)
{
    enum { MANY = 256, WORDS_FOR_EACH = 4 };
    uint32_t least = UINT32_MAX, most = 0;
    bool rises = true;
    for (size_t i = 0; i < values->count; i++) {
        rises &= !i || values->items[i - 1] < values->items[i];
        least = ERGO_MIN(least, values->items[i]);
        most = ERGO_MAX(most, values->items[i]);
    }
    const size_t words = (most - least) / 64 + 1;
    if (rises || (values->count >= MANY && words <= WORDS_FOR_EACH * values->count &&
                  make_dense_set(values, least, words)))
        return;
    qsort(values->items, values->count, sizeof *values->items, compare_u32);
    size_t kept = 1;
    for (size_t i = 1; i < values->count; i++)
        if (values->items[i] != values->items[kept - 1])
            values->items[kept++] = values->items[i];
    values->count = kept;
}

bool ergo_u32s_has(const ergo_u32s *set, uint32_t value)
{
    if (!set->count || value < set->items[0] || value > set->items[set->count - 1])
        return false;
    const bool has_no_gaps = set->items[set->count - 1] - set->items[0] == set->count - 1;
    return has_no_gaps || bsearch(&value, set->items, set->count, sizeof value, compare_u32);
}
