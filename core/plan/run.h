/* The one executor. A run holds the results, so the operations themselves stay data. */
#ifndef ERGO_PLAN_RUN_H
#define ERGO_PLAN_RUN_H

#include <stdatomic.h>

#include "core/plan/operation.h"
#include "core/plan/rows.h"

typedef struct {
    const void *of; /* An operation, or an expression that is the same for every row. */
    const void *result;
} ergo_memo;

/* Set the first group, and zero the rest. */
typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    size_t edge_budget;
    const atomic_bool *cancelled; /* Or NULL. */

    size_t edges_touched; /* A row that is looked at counts as one at least. */
    ERGO_VEC(ergo_memo) memos;
} ergo_run;

/* The rows of an operation, after those that it needs. Each is run once. NULL past the budget, once
 * cancelled, or when memory runs out, which sets the arena's `failed`. */
const ergo_rows *ergo_run_operation(ergo_run *run, const ergo_operation *operation);

/* What has been worked out for `of`, or NULL. */
static inline const void *ergo_run_recall(const ergo_run *run, const void *of)
{
    for (size_t i = run->memos.count; i--;)
        if (run->memos.items[i].of == of)
            return run->memos.items[i].result;
    return NULL;
}

static inline bool ergo_run_is_cancelled(const ergo_run *run)
{
    return run->cancelled && atomic_load_explicit(run->cancelled, memory_order_relaxed);
}

/* False when the run must stop. */
static inline bool ergo_run_charge(ergo_run *run, size_t edges)
{
    run->edges_touched += edges;
    return run->edges_touched <= run->edge_budget && !run->arena->failed &&
           !ergo_run_is_cancelled(run);
}

#endif
