/* What lies behind a thing: the packed rows that link to it, as sales do to a store.
 *
 * To walk back from each of many things would read those rows one at a time. So the expression is
 * turned round, into one of the rows themselves, and the table is read once as a batch. */
#ifndef ERGO_PLAN_BEHIND_H
#define ERGO_PLAN_BEHIND_H

#include "core/plan/tally.h"

/* For a test of the rows behind each of the input's things: the set of things behind which some row
 * passes. False if it cannot help. Otherwise it sets *out, which is NULL if the run must stop. */
bool ergo_test_behind(ergo_run *run, const ergo_rows *input, const ergo_expr *test,
                      const ergo_rows **out);

/* An aggregate's total for the rows behind each thing. */
typedef struct {
    const ergo_packed_column *link; /* NULL if there are no such totals. */
    const ergo_total *of_codes;
    size_t count;
} ergo_totals_behind;

/* They are worked out once for each aggregate. NULL if the run must stop. */
const ergo_totals_behind *ergo_total_behind(const ergo_frame *frame, const ergo_expr *aggregate);

/* NULL if nothing counts behind the thing. */
const ergo_total *ergo_total_of_thing(const ergo_graph *graph, const ergo_totals_behind *totals,
                                      uint32_t thing);

#endif
