#include "core/plan/tuples.h"

static bool is_tuple(const ergo_tuples *tuples, size_t number, const ergo_value *tuple)
{
    for (size_t i = 0; i < tuples->width; i++)
        if (!ergo_value_same(tuples->values.items[number * tuples->width + i], tuple[i]))
            return false;
    return true;
}

/* The slot that holds the tuple, or the free one where it would go. */
static uint32_t *slot_of(const ergo_tuples *tuples, const ergo_value *tuple)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < tuples->width; i++)
        hash = ergo_value_hash(hash, tuple[i]);
    size_t at = (hash ^ hash >> 32) & (tuples->n_slots - 1);
    while (tuples->slots[at] && !is_tuple(tuples, tuples->slots[at] - 1, tuple))
        at = (at + 1) & (tuples->n_slots - 1);
    return &tuples->slots[at];
}

uint32_t ergo_tuples_find(const ergo_tuples *tuples, const ergo_value *tuple)
{
    return tuples->n_slots ? *slot_of(tuples, tuple) - 1 : ERGO_NONE;
}

static bool make_room(ergo_arena *arena, ergo_tuples *tuples)
{
    if (2 * tuples->count < tuples->n_slots)
        return true;
    const size_t n_slots = ERGO_MAX(4 * tuples->n_slots, 16);
    uint32_t *slots = ERGO_NEW(arena, uint32_t, n_slots);
    if (!slots)
        return false;
    tuples->slots = slots;
    tuples->n_slots = n_slots;
    for (size_t i = 0; i < tuples->count; i++)
        *slot_of(tuples, tuples->width ? tuples->values.items + i * tuples->width : NULL) =
            (uint32_t)i + 1;
    return true;
}

uint32_t ergo_tuples_add(ergo_arena *arena, ergo_tuples *tuples, const ergo_value *tuple)
{
    if (!make_room(arena, tuples) || !ERGO_RESERVE(arena, &tuples->values, tuples->width))
        return ERGO_NONE;
    uint32_t *slot = slot_of(tuples, tuple);
    if (!*slot) {
        for (size_t i = 0; i < tuples->width; i++)
            ERGO_PUSH(arena, &tuples->values, tuple[i]);
        *slot = (uint32_t)++tuples->count;
    }
    return *slot - 1;
}
