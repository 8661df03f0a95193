#include "core/plan/plan.h"

size_t ergo_plan_order(const ergo_plan *plan, const ergo_operation *operation)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->steps[i] == operation)
            return i + 1;
    return 0;
}

typedef struct {
    void (*visit)(const ergo_operation *source, void *context);
    void *context;
} visitor;

static void visit_named(const ergo_expr *expr, void *context)
{
    const visitor *v = context;
    if (expr->rows)
        v->visit(expr->rows, v->context);
    for (size_t i = 0; i < expr->n_args; i++)
        visit_named(expr->args[i], context);
    if (expr->where)
        visit_named(expr->where, context);
}

void ergo_operation_sources(const ergo_operation *operation,
                            void (*visit)(const ergo_operation *source, void *context),
                            void *context)
{
    if (operation->input)
        visit(operation->input, context);
    if (operation->other)
        visit(operation->other, context);
    ergo_operation_visit(operation, visit_named, &(visitor){visit, context});
}

typedef struct {
    const ergo_plan *plan;
    bool needed[ERGO_MAX_PLAN_STEPS + 1]; /* By order. */
} trimming;

static void mark_needed(const ergo_operation *operation, void *context)
{
    trimming *t = context;
    t->needed[ergo_plan_order(t->plan, operation)] = true;
}

void ergo_plan_trim(ergo_plan *plan)
{
    trimming t = {.plan = plan};
    t.needed[plan->count] = true;
    for (size_t order = plan->count; order; order--)
        if (t.needed[order])
            ergo_operation_sources(plan->steps[order - 1], mark_needed, &t);
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (t.needed[i + 1])
            plan->steps[kept++] = plan->steps[i];
    plan->count = kept;
}
