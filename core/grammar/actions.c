/* The actions that the schema allows in a state. The rarer ones also need a word that calls for
 * them, which keeps the list short. */
#include <math.h>

#include "core/grammar/environment.h"

enum { MAX_LIMIT = 100, MAX_STEPS_1 = 10 };

typedef struct {
    ergo_arena *arena;
    const ergo_question *q;
    const ergo_state *state;
    ergo_actions *out;
} listing;

/* Add the action in each variant from `first` to `last`. */
static void offer(const listing *l, ergo_action action, uint32_t first, uint32_t last)
{
    if (l->q->format == 1 && action.op >= ERGO_OPS_1)
        return;
    for (action.variant = first; action.variant <= last; action.variant++)
        ERGO_PUSH(l->arena, l->out, action);
}

static ergo_action on(ergo_op op, const ergo_subgraph *source, uint32_t label)
{
    return (ergo_action){.op = op, .label = label, .source = source};
}

static ergo_action with(ergo_op op, const ergo_subgraph *source, uint32_t label,
                        const ergo_subgraph *other)
{
    return (ergo_action){.op = op, .label = label, .source = source, .other = other};
}

static bool is_unused(const listing *l, ergo_place place)
{
    return !(l->state->used & ergo_place_words(place));
}

static bool is_set(const ergo_subgraph *g)
{
    return !ergo_subgraph_is_number(g) && !g->columns;
}

/* Whether its members are numbers or dates themselves. */
static bool holds_values(const ergo_question *q, const ergo_subgraph *g)
{
    return is_set(g) && g->arrival != ERGO_NONE && g->arrival % 2 == 0 &&
           ergo_shown_relation(q, g->arrival)->ordered;
}

static bool can_return_to_origin(const ergo_question *q, const ergo_subgraph *g, uint32_t role)
{
    for (size_t i = 0; i < g->origin.count; i++)
        if (ergo_graph_edges(q->graph, g->origin.items[i], ergo_graph_role(q, role ^ 1)).count)
            return true;
    return false;
}

static void add_number_actions(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    const bool can_rank = g->made_by.op != ERGO_OP_BEST || l->q->format > 1;
    if (can_rank)
        offer(l, on(ERGO_OP_BEST, g, role), 0, 1);
    for (size_t i = 0; i < l->q->numbers.count; i++) {
        const ergo_number *n = &l->q->numbers.items[i];
        if (!is_unused(l, n->place))
            continue;
        ergo_action action = on(ERGO_OP_FILTER, g, role);
        action.number = n;
        offer(l, action, ERGO_EQUAL, ERGO_AT_LEAST);
        action.op = ERGO_OP_BEST;
        if (can_rank && n->low == n->high && n->low == floor(n->low) && n->low >= 1 &&
            n->low <= MAX_LIMIT && !n->hint_words)
            offer(l, action, 0, 1);
    }
}

static void add_value_actions(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    add_number_actions(l, g, role);
    for (size_t i = 0; i < l->state->n_sources; i++) {
        const ergo_subgraph *other = l->state->sources[i];
        const bool has_role = role != ERGO_NONE && is_set(other) && other->role_shares[role] > 0;
        if (other != g && (has_role || ergo_subgraph_is_number(other) || holds_values(l->q, other)))
            offer(l, with(ERGO_OP_COMPARE, g, role, other), ERGO_EQUAL, ERGO_AT_LEAST);
    }
    if (role != ERGO_NONE || g->tree.groups)
        offer(l, on(ERGO_OP_AGGREGATE, g, role), ERGO_SUM, ERGO_AVERAGE);
}

static void add_intersections(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    /* To keep some of a whole class would be `follow` by a longer road. */
    const uint32_t first = g->made_by.op == ERGO_OP_ALL, last = l->q->format > 1;
    for (size_t i = 0; i < l->state->n_sources; i++) {
        const ergo_subgraph *other = l->state->sources[i];
        const bool fits = other->role_shares[role ^ 1] > 0 ||
                          (other->allowed >> (role ^ 1) & 1 &&
                           (g->role_shares[role] > 0 || g->is_named || !other->mention));
        if (other != g && fits && is_set(other))
            offer(l, with(ERGO_OP_INTERSECT, g, role, other), first, last);
    }
}

static void add_matches(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    ergo_action action = on(ERGO_OP_MATCH, g, role);
    for (size_t i = 0; i < l->q->pieces.count; i++) {
        action.piece = &l->q->pieces.items[i];
        if (is_unused(l, action.piece->place))
            offer(l, action, ERGO_CONTAINS, ERGO_ENDS);
    }
}

static void add_columns(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    const ergo_word_set *of = l->q->cues.of;
    if (l->state->n_branches > 1 || g->columns == ERGO_MAX_COLUMNS)
        return;
    if (of[ERGO_CUE_COLUMN])
        offer(l, on(ERGO_OP_SHOW, g, role), ERGO_PLAIN, ERGO_PLAIN);
    if (of[ERGO_CUE_SORT] && role % 2 == 0)
        offer(l, on(ERGO_OP_SHOW, g, role), ERGO_RISING, ERGO_FALLING);
}

static void add_role_actions(const listing *l, const ergo_subgraph *g, uint32_t role)
{
    const ergo_question *q = l->q;
    const ergo_relation *relation = ergo_shown_relation(q, role);
    const ergo_label *label = &q->relations.items[role / 2];
    const bool forward = role % 2 == 0;
    offer(l, on(ERGO_OP_FOLLOW, g, role), 0,
          !g->mention && is_set(g) && can_return_to_origin(q, g, role));
    if (g->mention)
        return;
    add_columns(l, g, role);
    if (!is_set(g))
        return;
    add_intersections(l, g, role);
    if (relation->ordered && forward)
        add_value_actions(l, g, role);
    else if (forward)
        add_matches(l, g, role);
    const bool is_flag = forward && (label->yes != ERGO_NONE || label->no != ERGO_NONE);
    offer(l, on(ERGO_OP_HAS, g, role), is_flag ? ERGO_HAS_YES : ERGO_HAS_ANY,
          is_flag ? ERGO_HAS_NO : ERGO_HAS_NONE);
    offer(l, on(ERGO_OP_GROUP, g, role), 0, 0);
    if (q->cues.of[ERGO_CUE_COUNT] && relation->triples > relation->holders[role % 2])
        offer(l, on(ERGO_OP_AGGREGATE, g, role), ERGO_PAIRS, ERGO_PAIRS);
}

/* A measure is of the groups' items, whose roles are not their keys'. */
static void add_measures(const listing *l, const ergo_subgraph *g)
{
    const ergo_subgraph *items = g;
    while (items->tree.groups)
        items = items->made_by.source;
    for (uint32_t role = 0; role < 2 * l->q->relations.count; role += 2)
        if (items->allowed >> role & 1 && ergo_shown_relation(l->q, role)->ordered)
            offer(l, on(ERGO_OP_MEASURE, g, role), ERGO_SUM, ERGO_AVERAGE);
}

static void add_set_actions(const listing *l, const ergo_subgraph *g)
{
    const ergo_question *q = l->q;
    for (uint32_t c = 0; c < q->classes.count; c++)
        if (g->class_shares[c] > 0 && g->class_shares[c] < 0.999f)
            offer(l, on(ERGO_OP_RESTRICT, g, c), 0, 0);
    if (q->format == 1)
        return;
    if (g->tree.groups || holds_values(q, g))
        add_value_actions(l, g, ERGO_NONE);
    if (g->tree.groups)
        add_measures(l, g);
    add_matches(l, g, ERGO_NONE);
    for (size_t i = 0; i < l->state->n_sources; i++) {
        const ergo_subgraph *other = l->state->sources[i];
        if (other != g && is_set(other) && (!other->mention || other->allowed & g->allowed))
            offer(l, with(ERGO_OP_COMBINE, g, ERGO_NONE, other), ERGO_MEET, ERGO_UNITE);
    }
}

static void add_source_actions(const listing *l, const ergo_subgraph *g)
{
    if (!is_set(g) && g->made_by.op != ERGO_OP_SHOW)
        return;
    for (uint32_t role = 0; role < 2 * l->q->relations.count; role++)
        if (g->allowed >> role & 1 && ergo_shown_relation(l->q, role)->offered[role % 2])
            add_role_actions(l, g, role);
    if (g->mention)
        offer(l, on(ERGO_OP_TAKE, g, ERGO_NONE), 0, 0);
    else if (is_set(g))
        add_set_actions(l, g);
}

static void add_endings(const listing *l, const ergo_subgraph *only)
{
    if (only->is_named)
        return;
    if (is_set(only)) {
        offer(l, on(ERGO_OP_COUNT, only, ERGO_NONE), 0, 0);
        offer(l, on(ERGO_OP_VERIFY, only, ERGO_NONE), 0, 0);
    }
    offer(l, on(ERGO_OP_STOP, only, ERGO_NONE), 0, 0);
}

void ergo_state_actions(ergo_environment *env, const ergo_state *state, ergo_actions *out)
{
    const listing *l = &(listing){env->arena, env->question, state, out};
    out->count = 0;
    if (state->finished)
        return;
    if (state->n_branches == 1)
        add_endings(l, state->sources[0]);
    offer(l, on(ERGO_OP_REFUSE, NULL, ERGO_NONE), 0, 0);
    if (state->n_steps + 1 >= (l->q->format == 1 ? MAX_STEPS_1 : ERGO_MAX_STEPS))
        return;
    const bool can_branch =
        state->n_branches < ERGO_MAX_BRANCHES && !(state->n_branches && state->sources[0]->columns);
    for (size_t i = 0; i < (can_branch ? state->n_sources : state->n_branches); i++)
        add_source_actions(l, state->sources[i]);
    for (uint32_t c = 0; can_branch && c < l->q->classes.count; c++)
        offer(l, on(ERGO_OP_ALL, NULL, c), 0, 0);
}
