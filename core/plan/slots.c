#include "core/plan/slots.h"

#include <string.h>

#include "core/plan/vectorise.h"

/* Every mix of the keys' values has a slot, while those are no more than this or than the rows. */
enum { FEW_SLOTS = 4096, MOST_SLOTS = 1 << 20 };

static uint32_t *place_of(const ergo_pairs *all, uint64_t pair)
{
    const size_t mask = all->places.count - 1;
    size_t at = ((pair ^ pair >> 29) * 0x9E3779B97F4A7C15u >> 32) & mask;
    while (all->places.items[at] && all->pairs.items[all->places.items[at] - 1] != pair)
        at = (at + 1) & mask;
    return &all->places.items[at];
}

uint32_t ergo_pairs_add(ergo_arena *arena, ergo_pairs *all, uint32_t first, uint32_t second)
{
    if (2 * all->pairs.count >= all->places.count) {
        const size_t count = ERGO_MAX(2 * all->places.count, 64);
        if (!ERGO_RESERVE(arena, &all->places, count - all->places.count))
            return ERGO_NONE;
        all->places.count = count;
        memset(all->places.items, 0, count * sizeof *all->places.items);
        for (uint32_t i = 0; i < all->pairs.count; i++)
            *place_of(all, all->pairs.items[i]) = i + 1;
    }
    const uint64_t pair = (uint64_t)first << 32 | second;
    uint32_t *place = place_of(all, pair);
    if (!*place && ERGO_RESERVE(arena, &all->pairs, 1)) {
        all->pairs.items[all->pairs.count++] = pair;
        *place = (uint32_t)all->pairs.count;
    }
    return *place - 1;
}

typedef struct {
    ergo_slots *slots;
    const ergo_vector *key;
    ergo_arena *arena;
    ergo_pairs pairs;
    uint32_t *firsts; /* [parts, slots] A row + 1, or 0. */
} sorter;

static void multiply_block(const ergo_block_of_rows *block, void *context)
{
    const sorter *s = context;
    int64_t values[ERGO_BLOCK_ROWS];
    ergo_vector_run(s->key, block, values);
    uint32_t *restrict slots = s->slots->of_rows + block->first;
    const uint32_t before = (uint32_t)s->slots->count;
    if (before == 1) /* Reading memory that was never written would map it twice. */
        for (size_t i = 0; i < block->count; i++)
            slots[i] = (uint32_t)values[i];
    else
        for (size_t i = 0; i < block->count; i++)
            slots[i] += before * (uint32_t)values[i];
}

static void pair_block(const ergo_block_of_rows *block, void *context)
{
    sorter *s = context;
    int64_t values[ERGO_BLOCK_ROWS];
    ergo_vector_run(s->key, block, values);
    uint32_t *slots = s->slots->of_rows + block->first;
    for (size_t i = 0; i < block->count && !s->arena->failed; i++)
        slots[i] = ergo_pairs_add(s->arena, &s->pairs, slots[i], (uint32_t)values[i]);
}

/* Split each slot by one more key. */
static bool split(ergo_batch *batch, const ergo_vector *key, ergo_slots *slots)
{
    const size_t mixes = slots->count * ((size_t)key->bound + 1);
    const size_t most = ERGO_MAX(ERGO_MIN(batch->rows->count, MOST_SLOTS), FEW_SLOTS);
    ergo_arena arena = {0};
    sorter s = {slots, key, .arena = &arena};
    const bool is_done =
        mixes <= most ? ergo_batch_each(batch, ergo_batch_parts(batch, 0), multiply_block, &s)
                      : ergo_batch_each(batch, 1, pair_block, &s);
    slots->count = mixes <= most ? mixes : s.pairs.pairs.count;
    batch->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return is_done && !batch->scratch.failed;
}

static void find_firsts(const ergo_block_of_rows *block, void *context)
{
    const sorter *s = context;
    const uint32_t *slots = s->slots->of_rows;
    uint32_t *firsts = s->firsts + block->part * s->slots->count;
    for (size_t row = block->first, end = row + block->count; row < end; row++)
        if (!firsts[slots[row]])
            firsts[slots[row]] = (uint32_t)row + 1;
}

bool ergo_slot_rows(ergo_batch *batch, ergo_specs keys, ergo_slots *out)
{
    const ergo_vector *vectors[ERGO_MAX_TABLE_COLUMNS];
    *out = (ergo_slots){.count = 1};
    for (size_t k = 0; k < keys.count; k++)
        if (!(vectors[k] = ergo_vectorise_identity(batch, keys.items[k].value)))
            return false;
    if (!keys.count)
        return true;
    out->of_rows = ERGO_NEW(&batch->scratch, uint32_t, batch->rows->count);
    for (size_t k = 0; k < keys.count; k++)
        if (!split(batch, vectors[k], out))
            return false;
    const size_t parts = ergo_batch_parts(batch, out->count);
    sorter s = {out, .firsts = ERGO_NEW(&batch->scratch, uint32_t, parts * out->count)};
    if (!ergo_batch_each(batch, parts, find_firsts, &s) || !s.firsts)
        return false;
    for (size_t slot = 0; slot < out->count; slot++) {
        size_t part = 0;
        while (part < parts && !s.firsts[part * out->count + slot])
            part++;
        if (part < parts)
            ERGO_PUSH(&batch->scratch, &out->firsts, s.firsts[part * out->count + slot] - 1);
    }
    ergo_u32s_make_set(&out->firsts);
    return !batch->scratch.failed;
}
