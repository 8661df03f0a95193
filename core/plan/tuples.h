/* A set of tuples of values, each with a number from 0 in the order in which they came. */
#ifndef ERGO_PLAN_TUPLES_H
#define ERGO_PLAN_TUPLES_H

#include "core/store/value.h"

/* Zero it, and set `width`. */
typedef struct {
    size_t width, count;
    ERGO_VEC(ergo_value) values; /* [count, width] */
    uint32_t *slots;             /* Open addressing: a tuple's number + 1, or 0 when free. */
    size_t n_slots;
} ergo_tuples;

/* The tuple's number, adding it if it is new. ERGO_NONE when memory runs out. */
uint32_t ergo_tuples_add(ergo_arena *arena, ergo_tuples *tuples, const ergo_value *tuple);

/* Its number, or ERGO_NONE. */
uint32_t ergo_tuples_find(const ergo_tuples *tuples, const ergo_value *tuple);

/* Add it, and say whether it was new. */
static inline bool ergo_tuples_is_new(ergo_arena *arena, ergo_tuples *tuples,
                                      const ergo_value *tuple)
{
    const size_t before = tuples->count;
    return ergo_tuples_add(arena, tuples, tuple) == before;
}

#endif
