/* Running the operations that put rows in order. Each fails as ergo_run_operation() does. */
#ifndef ERGO_PLAN_ORDER_H
#define ERGO_PLAN_ORDER_H

#include "core/plan/run.h"

typedef struct {
    const ergo_value *values; /* [rows] */
    bool descending;          /* Missing values come last either way. */
} ergo_sort_key;

/* As ergo_value_order(), for a key that may be descending. */
int ergo_sort_order(ergo_value a, ergo_value b, bool descending);

/* [count] Each row's rank: the number of rows that come strictly before it. */
const uint32_t *ergo_rank_rows(ergo_arena *arena, const ergo_sort_key *keys, size_t n_keys,
                               size_t count);

/* [rows] One value for each row: of several, the one that would come first. Where most values are
 * numbers, dates, times or durations, any other counts as missing. */
const ergo_value *ergo_key_values(ergo_run *run, const ergo_rows *rows, const ergo_spec *key);

/* The input in the order of an operation's `keys`, and within each part in that of its `by`. */
typedef struct {
    const ergo_sort_key *by;
    const uint32_t *sorted; /* [rows] */
    const uint32_t *ranks;  /* [rows] By both. */
    const uint32_t *parts;  /* [rows] By the `keys` alone, so also where its part starts. */
} ergo_ordering;

bool ergo_order_input(ergo_run *run, const ergo_operation *operation, const ergo_rows *input,
                      ergo_ordering *out);

/* A sort or a limit. */
const ergo_rows *ergo_run_sort(ergo_run *run, const ergo_operation *operation,
                               const ergo_rows *input);

#endif
