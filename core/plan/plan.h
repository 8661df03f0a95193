/* A plan: operations in the order in which they are answered. The last gives the answer. */
#ifndef ERGO_PLAN_PLAN_H
#define ERGO_PLAN_PLAN_H

#include "core/plan/operation.h"

/* A step's inputs are earlier steps, or scans that are no steps of their own: the things that a
 * question names, say. */
typedef struct {
    const ergo_operation *steps[ERGO_MAX_PLAN_STEPS];
    size_t count;
} ergo_plan;

static inline const ergo_operation *ergo_plan_result(const ergo_plan *plan)
{
    return plan->steps[plan->count - 1];
}

/* A step's number, from 1; or 0 for an operation that is no step. */
size_t ergo_plan_order(const ergo_plan *plan, const ergo_operation *operation);

/* Call `visit` on each operation that this one takes rows from, its input first. */
void ergo_operation_sources(const ergo_operation *operation,
                            void (*visit)(const ergo_operation *source, void *context),
                            void *context);

/* Leave out the steps that the last one does not need. */
void ergo_plan_trim(ergo_plan *plan);

#endif
