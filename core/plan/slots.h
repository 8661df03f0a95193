/* A batch's rows, put into slots by the values of some keys. Rows share a slot when they share all
 * those values. */
#ifndef ERGO_PLAN_SLOTS_H
#define ERGO_PLAN_SLOTS_H

#include "core/plan/vector.h"

typedef struct {
    size_t count;      /* Some may be empty. */
    uint32_t *of_rows; /* [rows] NULL if there are no keys, and so one slot. */
    ergo_u32s firsts;  /* The first row in each slot that has any, rising. */
} ergo_slots;

/* False if a key has no vector, or the run must stop. */
bool ergo_slot_rows(ergo_batch *batch, ergo_specs keys, ergo_slots *out);

static inline uint32_t ergo_slot_of(const ergo_slots *slots, size_t row)
{
    return slots->of_rows ? slots->of_rows[row] : 0;
}

/* Numbers for pairs of numbers, from 0 in the order in which they come. Zero it. */
typedef struct {
    ERGO_VEC(uint64_t) pairs;
    ergo_u32s places; /* Open addressing: a pair's number + 1, or 0 when free. */
} ergo_pairs;

/* ERGO_NONE when memory runs out. */
uint32_t ergo_pairs_add(ergo_arena *arena, ergo_pairs *all, uint32_t first, uint32_t second);

#endif
