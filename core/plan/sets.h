/* Whole sets of terms along the graph's edges. Each function is false when the run must stop. */
#ifndef ERGO_PLAN_SETS_H
#define ERGO_PLAN_SETS_H

#include "core/plan/run.h"

/* Everything that the hop leads to from the terms of `from`. */
bool ergo_set_follow(ergo_run *run, ergo_arena *arena, const ergo_u32s *from, ergo_hop hop,
                     ergo_u32s *out);

/* The members that `role` links to one of `others`, or with no `others` to anything. It starts from
 * whichever side is likely to touch fewer edges. */
bool ergo_set_linked(ergo_run *run, const ergo_u32s *members, uint32_t role,
                     const ergo_u32s *others, ergo_u32s *out);

#endif
