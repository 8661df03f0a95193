/* An example's plan, with other values in its slots. */
#ifndef ERGO_ASK_EXAMPLE_PLAN_H
#define ERGO_ASK_EXAMPLE_PLAN_H

#include "core/ask/example_slots.h"

/* `fillers` has one that fits for each slot. Gives a new reference, or NULL if memory runs out. */
json_t *ergo_example_plan(ergo_arena *arena, const ergo_example *example, const ergo_plan *plan,
                          const ergo_filler *fillers);

#endif
