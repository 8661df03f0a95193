/* Gathering an aggregate's values, group by group.
 *
 * A value belongs to its owner (see ergo_expr_owner()), and counts once in a group however many
 * rows lead to that owner. So the freight of an order is not added again for each of its lines. */
#ifndef ERGO_PLAN_TALLY_H
#define ERGO_PLAN_TALLY_H

#include "core/plan/frame.h"
#include "core/plan/tuples.h"

/* Zero it, and set `aggregate`. */
typedef struct {
    const ergo_expr *aggregate;
    ergo_arena arena;
    ERGO_VEC(ergo_value) values;
    ergo_u32s groups; /* [values] */
    ergo_names seen;  /* Each value that could come twice, by its group and where it was found. */
    ergo_tuples strangers; /* Owners that are no terms of the graph. */
} ergo_tally;

/* `groups` [entries] has each entry's group, or ERGO_NONE to leave it out; NULL puts them all in
 * group 0. False when the run must stop. */
bool ergo_tally_add(ergo_tally *tally, const ergo_frame *frame, const uint32_t *groups);

/* [groups] in `arena`. NULL when memory runs out. */
const ergo_value *ergo_tally_results(ergo_tally *tally, ergo_run *run, ergo_arena *arena,
                                     size_t groups);

void ergo_tally_free(ergo_tally *tally, ergo_run *run);

#endif
