#include "core/plan/cautions.h"

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    ergo_cautions found;
} survey;

static void note_remark(survey *s, uint32_t role)
{
    const char *remark = ergo_graph_relation(s->graph, role)->remark;
    for (size_t i = 0; remark && i < s->found.warnings.count; i++)
        remark = s->found.warnings.items[i] == remark ? NULL : remark;
    if (remark)
        ERGO_PUSH(s->arena, &s->found.warnings, remark);
}

static void note_quantity(survey *s, ergo_type type)
{
    if (type.role == ERGO_NONE || ergo_role_is_inverse(type.role))
        return;
    const ergo_relation *relation = ergo_graph_relation(s->graph, type.role);
    if (relation->unread_amounts && !s->found.objection)
        s->found.objection = ergo_arena_format(
            s->arena, "the answer would leave out %zu value%s of \"%s\" that could not be read%s%s",
            relation->unread_amounts, relation->unread_amounts == 1 ? "" : "s",
            relation->caption.label, relation->remark ? ": " : "",
            relation->remark ? relation->remark : "");
}

/* A comparison with a number or a date does, and one with text does not. */
static bool reads_quantities(const ergo_expr *call)
{
    bool compares_quantities = call->function->compares && !ergo_expr_is(call, "in");
    for (size_t i = 0; i < call->n_args; i++)
        compares_quantities &= call->args[i]->form != ERGO_CONSTANT ||
                               ERGO_KIND(call->args[i]->constant.kind) & ERGO_QUANTITIES;
    return compares_quantities || !(call->function->takes[0] & ~ERGO_QUANTITIES);
}

static void survey_expr(const ergo_expr *expr, void *context)
{
    survey *s = context;
    for (size_t hop = 0; hop < expr->n_hops; hop++)
        note_remark(s, expr->hops[hop].role);
    for (size_t i = 0; i < expr->n_args; i++) {
        if (reads_quantities(expr))
            note_quantity(s, expr->args[i]->type);
        survey_expr(expr->args[i], s);
    }
    if (expr->where)
        survey_expr(expr->where, s);
}

ergo_cautions ergo_plan_cautions(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan)
{
    survey s = {.arena = arena, .graph = graph};
    for (size_t i = 0; i < plan->count; i++) {
        const ergo_operation *step = plan->steps[i];
        ergo_operation_visit(step, survey_expr, &s);
        for (size_t k = 0; k < step->by.count; k++)
            note_quantity(&s, step->by.items[k].value->type);
        if (step->op >= ERGO_SHARE)
            note_quantity(&s, step->value->type);
    }
    return s.found;
}
