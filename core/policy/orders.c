#include "core/policy/orders.h"

#include "core/policy/prior.h"

enum { MAX_ORDERS = 48, MAX_TRIALS = 400 };

typedef struct {
    ergo_environment *env;
    const ergo_state *goal;
    ergo_orders found;
    size_t trials;
} walk;

/* Following a relation from a branch and testing for it against that branch are one condition. */
static bool is_link(const ergo_action *action)
{
    return (action->op == ERGO_OP_FOLLOW || action->op == ERGO_OP_INTERSECT) && !action->variant;
}

static bool is_same_condition(const ergo_action *a, const ergo_action *b)
{
    const ergo_subgraph *x = ergo_action_focus(a), *y = ergo_action_focus(b);
    if ((x ? x->mention : NULL) != (y ? y->mention : NULL))
        return false;
    if (is_link(a) && is_link(b))
        return (a->label ^ (a->op == ERGO_OP_FOLLOW)) == (b->label ^ (b->op == ERGO_OP_FOLLOW));
    return a->op == b->op && a->variant == b->variant && a->label == b->label &&
           a->number == b->number && a->piece == b->piece;
}

/* `done` has a bit for each of the goal's steps that the order has taken. */
static void go_on(walk *w, const ergo_step_order *order, uint32_t done)
{
    const ergo_state *state = &order->state;
    if (state->finished) {
        if (ergo_state_meaning(state) == ergo_state_meaning(w->goal))
            ERGO_PUSH(w->env->run.arena, &w->found, *order);
        return;
    }
    ergo_actions actions = {0};
    ergo_state_actions(w->env, w->env->run.arena, state, &actions);
    for (uint32_t a = 0; a < actions.count; a++) {
        const ergo_action *action = &actions.items[a];
        size_t step = 0;
        while (step < w->goal->n_steps &&
               (done >> step & 1 || !is_same_condition(action, &w->goal->steps[step]->made_by)))
            step++;
        if (step == w->goal->n_steps || w->found.count == MAX_ORDERS || w->trials == MAX_TRIALS)
            continue;
        w->trials++;
        ergo_step_order next = *order;
        struct ergo_move *move = &next.moves[state->n_steps];
        move->action = a;
        move->kind = ergo_step_kind(w->env->question, state, action, &move->fan_out);
        w->env->run.edges_touched = state->edges_touched;
        if (ergo_state_step(w->env, state, action, &next.state) == ERGO_STEPPED)
            go_on(w, &next, done | 1u << step);
    }
}

ergo_orders ergo_list_orders(ergo_environment *env, const ergo_state *state)
{
    walk w = {.env = env, .goal = state};
    go_on(&w, &(ergo_step_order){.state = ergo_state_start(env)}, 0);
    return w.found;
}
