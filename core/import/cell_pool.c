#include "core/import/cell_pool.h"

#include <string.h>

/* `by_number` may reach this far, and so much further for each cell. */
enum { FIRST_NUMBERS = 1024, NUMBERS_FOR_EACH = 4, MOST_DIGITS = 9 };
enum { SHORT_BYTES = 11, LONG_TAIL = (SHORT_BYTES + 1) << 24 };

/* ERGO_NONE unless it is a few digits, with no zero before them. */
static uint32_t number_in(const char *text, size_t size)
{
    if (!size || size > MOST_DIGITS || (*text == '0' && size > 1))
        return ERGO_NONE;
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        const uint32_t digit = (uint32_t)(unsigned char)text[i] - '0';
        if (digit > 9)
            return ERGO_NONE;
        number = 10 * number + digit;
    }
    return number;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

/* A short text is all in its slot, so that finding it reads nothing else. Reads may overlap. */
static ergo_cell_slot slot_for(const char *text, size_t size)
{
    ergo_cell_slot slot = {.tail = (uint32_t)size << 24};
    uint32_t halves[2];
    if (size > SHORT_BYTES) {
        slot = (ergo_cell_slot){size, LONG_TAIL, 0};
        for (uint64_t at = 0, word; at < size; at += sizeof word) {
            memcpy(&word, text + ERGO_MIN(at, size - sizeof word), sizeof word);
            slot.head = mix(slot.head, word);
        }
    } else if (size >= sizeof *halves) {
        memcpy(&halves[0], text, sizeof *halves);
        memcpy(&halves[1], text + ERGO_MIN(size, sizeof halves) - sizeof *halves, sizeof *halves);
        slot.head = (uint64_t)halves[0] << 32 | halves[1];
        memcpy(&halves[0], text + size - sizeof *halves, sizeof *halves);
        slot.tail |= halves[0] >> 8;
    } else {
        for (size_t at = 0; at < size; at++)
            slot.head = slot.head << 8 | (unsigned char)text[at];
    }
    return slot;
}

static size_t home_of(const ergo_cell_pool *pool, ergo_cell_slot slot)
{
    return mix(mix(0, slot.head), slot.tail) & (pool->slots.count - 1);
}

static uint32_t append(ergo_arena *arena, ergo_names *texts, const char *text, size_t size)
{
    if (size >= UINT32_MAX - texts->bytes.count || !ERGO_RESERVE(arena, &texts->starts, 1) ||
        !ERGO_RESERVE(arena, &texts->bytes, size + 1)) {
        arena->failed = true;
        return ERGO_NONE;
    }
    texts->starts.items[texts->starts.count++] = (uint32_t)texts->bytes.count;
    ergo_chars_add(arena, &texts->bytes, text, size);
    texts->bytes.count++;
    return ergo_names_count(texts) - 1;
}

static bool double_slots(ergo_arena *arena, ergo_cell_pool *pool)
{
    const size_t before = pool->slots.count, count = ERGO_MAX(2 * before, 64);
    ergo_arena scratch = {0};
    ergo_cell_slot *old = ERGO_NEW(&scratch, ergo_cell_slot, before);
    const bool has_room = old && ERGO_RESERVE(arena, &pool->slots, count - before);
    if (has_room) {
        ergo_cell_slot *slots = pool->slots.items;
        memcpy(old, slots, before * sizeof *old);
        memset(slots, 0, before * sizeof *old);
        pool->slots.count = count;
        for (const ergo_cell_slot *it = old; it < old + before; it++) {
            if (!it->cell)
                continue;
            size_t at = home_of(pool, *it);
            while (slots[at].cell)
                at = (at + 1) & (count - 1);
            slots[at] = *it;
        }
    }
    arena->failed |= !has_room;
    ergo_arena_free(&scratch);
    return has_room;
}

static bool has_text(const ergo_cell_pool *pool, uint32_t cell, const char *text, size_t size)
{
    const char *own = ergo_names_text(&pool->texts, cell);
    return strncmp(own, text, size) == 0 && !own[size];
}

static uint32_t add_hashed(ergo_arena *arena, ergo_cell_pool *pool, const char *text, size_t size)
{
    if (3 * pool->hashed >= 2 * pool->slots.count && !double_slots(arena, pool))
        return ERGO_NONE;
    ergo_cell_slot sought = slot_for(text, size);
    size_t at = home_of(pool, sought);
    for (const ergo_cell_slot *it; (it = &pool->slots.items[at])->cell;
         at = (at + 1) & (pool->slots.count - 1))
        if (it->head == sought.head && it->tail == sought.tail &&
            (size <= SHORT_BYTES || has_text(pool, it->cell - 1, text, size)))
            return it->cell - 1;
    sought.cell = append(arena, &pool->texts, text, size) + 1;
    pool->slots.items[at] = sought;
    pool->hashed++;
    return sought.cell - 1;
}

/* At least twice as far, so that the numbers that were hashed are seldom gone over. */
static void reach(ergo_arena *arena, ergo_cell_pool *pool, uint32_t number)
{
    const size_t count = ERGO_MAX(2 * pool->by_number.count, (size_t)number + 1);
    if (!ERGO_RESERVE(arena, &pool->by_number, count - pool->by_number.count))
        return;
    pool->by_number.count = count;
    size_t kept = 0;
    ERGO_EACH (cell, pool->far) {
        const char *text = ergo_names_text(&pool->texts, *cell);
        const uint32_t own = number_in(text, strlen(text));
        if (own < count)
            pool->by_number.items[own] = *cell + 1;
        else
            pool->far.items[kept++] = *cell;
    }
    pool->far.count = kept;
}

uint32_t ergo_cell_pool_add(ergo_arena *arena, ergo_cell_pool *pool, const char *text, size_t size)
{
    const uint32_t number = number_in(text, size), cells = ergo_names_count(&pool->texts);
    if (number >= pool->by_number.count &&
        number < FIRST_NUMBERS + (size_t)NUMBERS_FOR_EACH * cells)
        reach(arena, pool, number);
    if (number < pool->by_number.count) {
        uint32_t *known = &pool->by_number.items[number];
        *known = *known ? *known : append(arena, &pool->texts, text, size) + 1;
        return *known - 1;
    }
    const uint32_t cell = add_hashed(arena, pool, text, size);
    if (number != ERGO_NONE && cell == cells)
        ERGO_PUSH(arena, &pool->far, cell);
    return cell;
}
