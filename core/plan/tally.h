/* Gathering an aggregate's values, group by group.
 *
 * A value belongs to its owner (see ergo_expr_owner()), and counts once in a group however many
 * rows lead to that owner. So the freight of an order is not added again for each of its lines. */
#ifndef ERGO_PLAN_TALLY_H
#define ERGO_PLAN_TALLY_H

#include "core/plan/frame.h"
#include "core/plan/tuples.h"
#include "core/store/number.h"

/* All that a group's values come to, for an aggregate that need not keep them. */
typedef struct {
    ergo_sum sum;
    ergo_value
        one; /* The highest or lowest; or for a sum any, and missing if their kinds differ. */
    size_t count;
} ergo_total;

/* Zero it, and set `aggregate`. */
typedef struct {
    const ergo_expr *aggregate;
    ergo_arena arena;
    ERGO_VEC(ergo_total) totals; /* [groups] It has either these, or: */
    ERGO_VEC(ergo_value) values;
    ergo_u32s groups; /* [values] */
    ergo_names seen;  /* Each value that could come twice, by its group and where it was found. */
    ergo_tuples strangers; /* Owners that are no terms of the graph. */
} ergo_tally;

/* `groups` [entries] has each entry's group, or ERGO_NONE to leave it out; NULL puts them all in
 * group 0. False when the run must stop. */
bool ergo_tally_add(ergo_tally *tally, const ergo_frame *frame, const uint32_t *groups);

/* Add one value, which is known to count. */
void ergo_tally_put(ergo_tally *tally, uint32_t group, ergo_value value);

/* For a count of either kind, a sum or an average: all that a group's numbers come to. */
void ergo_tally_set_total(ergo_tally *tally, uint32_t group, size_t count, ergo_sum sum);

/* [groups] in `arena`. NULL when memory runs out. */
const ergo_value *ergo_tally_results(ergo_tally *tally, ergo_run *run, ergo_arena *arena,
                                     size_t groups);

void ergo_tally_free(ergo_tally *tally, ergo_run *run);

#endif
