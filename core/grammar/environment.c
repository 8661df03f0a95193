#include "core/grammar/environment.h"

#include <string.h>

#include "core/grammar/demands.h"
#include "core/grammar/query.h"
#include "core/store/glossary.h"

enum { SAMPLE = 24, MAX_SET_STEPS = 14 };

size_t ergo_search_edge_budget(const ergo_graph *graph)
{
    enum { HUB_CROSSINGS = 16 };
    return ERGO_MAX(ERGO_EDGE_BUDGET, HUB_CROSSINGS * graph->widest_fan);
}

ergo_environment ergo_environment_open(ergo_arena *arena, const ergo_question *question,
                                       ergo_repertoire known)
{
    return (ergo_environment){
        question,
        known,
        {arena, question->graph, .edge_budget = ergo_search_edge_budget(question->graph)}};
}

static ergo_signature signature_of(const ergo_question *q, uint32_t term)
{
    ergo_signature signature = {0};
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        if (ergo_graph_holds(q->graph, term, ergo_graph_role(q, role)))
            signature.roles |= ergo_role_bit(role);
    for (uint32_t c = 0; c < q->classes.count; c++)
        signature.classes |= (uint32_t)ergo_u32s_has(ergo_shown_members(q, c), term) << c;
    return signature;
}

static void add_node(ergo_subgraph *g, ergo_signature signature)
{
    for (size_t i = 0; i < g->n_nodes; i++)
        if (g->nodes[i].roles == signature.roles && g->nodes[i].classes == signature.classes)
            return;
    if (g->n_nodes < ERGO_SAMPLED_NODES)
        g->nodes[g->n_nodes++] = signature;
}

/* A role is allowed when it occurs, anywhere in the graph, beside one that the members have. So a
 * question that makes sense can come out empty, and one that does not is never offered. */
static void survey(const ergo_question *q, ergo_subgraph *g)
{
    const uint32_t roles = 2 * (uint32_t)q->relations.count;
    const size_t count = ERGO_MIN(g->members.count, g->mention ? ERGO_MAX_CANDIDATES : SAMPLE);
    ergo_role_set held = 0;
    for (size_t i = 0; i < count; i++) {
        const ergo_signature signature =
            signature_of(q, g->members.items[i * g->members.count / count]);
        held |= signature.roles;
        add_node(g, signature);
        for (uint32_t role = 0; role < roles; role++)
            g->role_shares[role] += (float)(signature.roles >> role & 1) / (float)count;
        for (uint32_t c = 0; c < q->classes.count; c++)
            g->class_shares[c] += (float)(signature.classes >> c & 1) / (float)count;
    }
    const ergo_role_set known =
        g->arrival == ERGO_NONE ? held : ergo_role_bit(ergo_role_reverse(g->arrival));
    /* A class of mixed members, such as "thing", may have roles that its sample missed. */
    const bool everything =
        !q->graph->info.classes && g->arrival == ERGO_NONE && !g->mention && !g->is_named;
    for (uint32_t role = 0; role < roles; role++) {
        bool allowed = everything || held >> role & 1;
        for (uint32_t other = 0; other < roles && !allowed; other++)
            allowed = known >> other & 1 && ergo_graph_allows(q->graph, ergo_graph_role(q, other),
                                                              ergo_graph_role(q, role));
        g->allowed |= (ergo_role_set)allowed << role;
    }
    if (!count && g->made_by.source && !ergo_op_kind(g->made_by.op)->walks)
        g->allowed |= g->made_by.source->allowed;
}

static void copy_survey(const ergo_subgraph *from, ergo_subgraph *to)
{
    to->allowed = from->allowed;
    memcpy(to->role_shares, from->role_shares, sizeof to->role_shares);
    memcpy(to->class_shares, from->class_shares, sizeof to->class_shares);
    memcpy(to->nodes, from->nodes, sizeof to->nodes);
    to->n_nodes = from->n_nodes;
}

ergo_state ergo_state_start(ergo_environment *env)
{
    const ergo_question *q = env->question;
    ergo_state state = {0};
    ergo_subgraph *all = ERGO_NEW(env->run.arena, ergo_subgraph, q->mentions.count);
    for (uint32_t i = 0; all && i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        all[i] = (ergo_subgraph){.made_by = {.op = ERGO_OP_MENTION, .label = ERGO_NONE},
                                 .id = i,
                                 .mention = mention,
                                 .meaning = ergo_hash(0, &i, sizeof i),
                                 .place = mention->place,
                                 .cursor = mention->place.first,
                                 .arrival = ERGO_NONE};
        for (size_t c = 0; c < mention->candidates.count; c++)
            ERGO_PUSH(env->run.arena, &all[i].members, mention->candidates.items[c].term);
        ergo_u32s_make_set(&all[i].members);
        survey(q, &all[i]);
        state.sources[state.n_sources++] = &all[i];
    }
    return state;
}

/* Which of ERGO_ON_MENTION, ERGO_ON_SET and ERGO_ON_COLUMNS the subgraph is, if any. */
static unsigned place_of(const ergo_subgraph *g)
{
    return g->mention                      ? ERGO_ON_MENTION
           : ergo_subgraph_is_set(g)       ? ERGO_ON_SET
           : g->made_by.op == ERGO_OP_SHOW ? ERGO_ON_COLUMNS
                                           : 0;
}

/* Over tables, a policy that can fill in a query does nothing else. */
static bool takes_queries(const ergo_environment *env)
{
    return env->known.variants[ERGO_OP_QUERY] && ergo_graph_is_tables(env->run.graph);
}

static void offer_each(ergo_offering *o, unsigned place, const ergo_subgraph *source)
{
    for (o->op = 0; o->op < ERGO_OPS; o->op++)
        if (ergo_op_kind(o->op)->on & place && o->known->variants[o->op])
            ergo_op_kind(o->op)->offer(o, source);
}

void ergo_state_actions(const ergo_environment *env, ergo_arena *arena, const ergo_state *state,
                        ergo_actions *out)
{
    ergo_offering o = {arena, env->question, &env->known, state, .out = out};
    out->count = 0;
    if (state->finished)
        return;
    const ergo_query *query = state->n_branches ? state->sources[0]->query : NULL;
    if (state->n_branches == 1 &&
        (query ? ergo_query_is_whole(query) : !state->sources[0]->is_named))
        offer_each(&o, ERGO_ON_RESULT, state->sources[0]);
    offer_each(&o, ERGO_AT_ANY_TIME, NULL);
    if (state->n_steps + 1 >= (query ? ERGO_MAX_STEPS : MAX_SET_STEPS))
        return;
    if (query || (!state->n_steps && takes_queries(env))) {
        offer_each(&o, query ? ERGO_ON_QUERY : ERGO_ON_TABLES, query ? state->sources[0] : NULL);
        return;
    }
    const bool can_branch =
        state->n_branches < ERGO_MAX_BRANCHES && !(state->n_branches && state->sources[0]->columns);
    for (size_t i = 0; i < (can_branch ? state->n_sources : state->n_branches); i++)
        offer_each(&o, place_of(state->sources[i]), state->sources[i]);
    if (can_branch)
        offer_each(&o, ERGO_ON_NOTHING, NULL);
}

/* Conditions on one set add up, so their order cannot matter. Following a role from a subgraph
 * and testing for that role against it are the same condition. */
static uint64_t meaning_of(const ergo_action *action)
{
    const bool links = action->op == ERGO_OP_INTERSECT && !action->variant;
    const bool narrows = ergo_op_kind(action->op)->narrows && !ergo_action_unites(action);
    const uint64_t source = action->source ? action->source->meaning : 0;
    const uint64_t other = action->other ? action->other->meaning : 0;
    if (action->op == ERGO_OP_TAKE ||
        (action->op == ERGO_OP_COMBINE && action->variant == ERGO_MEET))
        return source + other;
    const uint64_t parts[] = {
        links                                   ? ERGO_OP_FOLLOW
        : ergo_op_kind(action->op)->takes_class ? ERGO_OP_ALL
                                                : action->op,
        action->variant,
        links ? ergo_role_reverse(action->label) : action->label,
        narrows ? other : source + other,
        action->number || action->piece ? ergo_action_place(action).end : 0,
    };
    return ergo_hash(0, parts, sizeof parts) + (narrows ? source : 0);
}

static void inherit(ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    const ergo_subgraph *source = action->source, *other = action->other;
    const bool unites = ergo_action_unites(action);
    g->meaning = g->query ? ergo_query_meaning(g->query, g->operation) + ergo_op_ends(action->op)
                          : meaning_of(action);
    g->place = ergo_action_place(action);
    g->cursor = ergo_action_cursor(action);
    g->arrival = ergo_op_kind(action->op)->walks ? action->label
                 : source                        ? source->arrival
                                                 : ERGO_NONE;
    if (!source)
        return;
    g->depth = source->depth + ergo_op_kind(action->op)->walks;
    g->origin = source->mention ? g->named : source->origin;
    g->columns = source->columns + (action->op == ERGO_OP_SHOW);
    g->is_named = action->op == ERGO_OP_TAKE || (unites && source->is_named && other->mention);
    if (unites && other->arrival != g->arrival)
        g->arrival = ERGO_NONE;
}

/* "Flights from or to Oslo" needs its one name twice. */
static bool may_recur(const ergo_question *q, const ergo_state *state, const ergo_subgraph *g)
{
    const ergo_word_set words = ergo_place_words(g->place), either = q->cues.of[ERGO_CUE_EITHER];
    const ergo_word_set linkable = ergo_linkable_words(q);
    return g->mention && !(state->used & words) && words & q->names && either & q->cues.binding &&
           !(either << 1 & linkable && either >> 1 & linkable);
}

/* Make the step's operation, and find its members. */
static ergo_step_result compute(ergo_environment *env, ergo_subgraph *g)
{
    const ergo_action_kind *kind = ergo_op_kind(g->made_by.op);
    if (!kind->plan)
        return ERGO_STEPPED;
    ergo_error err;
    const ergo_planner planner = {env->run.arena, env->run.graph, &err};
    g->operation = kind->plan(&(ergo_taking){&planner, env->question, &g->made_by, g});
    if (!g->operation)
        return env->run.arena->failed ? ERGO_OVER_BUDGET : ERGO_MISFIT;
    const ergo_subgraph *source = g->made_by.source;
    if (source && source->query) {
        g->query = g->query ? g->query : source->query;
        g->members = source->members;
        return ERGO_STEPPED;
    }
    const ergo_rows *rows = ergo_run_operation(&env->run, g->operation);
    if (!rows)
        return ERGO_OVER_BUDGET;
    g->members = source && ergo_subgraph_is_number(g) ? source->members : rows->members;
    return ERGO_STEPPED;
}

ergo_step_result ergo_state_step(ergo_environment *env, const ergo_state *state,
                                 const ergo_action *action, ergo_state *next)
{
    const ergo_question *q = env->question;
    ergo_subgraph *g = ERGO_NEW(env->run.arena, ergo_subgraph, 1);
    if (!g)
        return ERGO_OVER_BUDGET;
    g->made_by = *action;
    g->id = ERGO_MAX_MENTIONS + (uint32_t)state->n_steps;
    const size_t edges_before = env->run.edges_touched;
    const ergo_step_result result = compute(env, g);
    if (result != ERGO_STEPPED)
        return result;
    inherit(g);

    *next = *state;
    next->edges_touched += env->run.edges_touched - edges_before;
    next->finished = ergo_op_ends(action->op);
    if (g->query && action->source)
        copy_survey(action->source, g);
    else if (!next->finished && !ergo_subgraph_is_number(g))
        survey(q, g);
    next->steps[next->n_steps++] = g;
    ergo_state_account(q, next, g);
    next->sources[0] = g;
    next->n_sources = next->n_branches = 1;
    for (size_t i = 0; i < state->n_sources; i++) {
        const ergo_subgraph *kept = state->sources[i];
        const bool taken =
            (action->source && kept == action->source) || (action->other && kept == action->other);
        if (taken ? !may_recur(q, state, kept)
                  : kept->mention && next->used & ~state->used & ergo_place_words(kept->place))
            continue;
        next->sources[next->n_sources++] = kept;
        next->n_branches += !kept->mention;
    }
    return ERGO_STEPPED;
}

uint64_t ergo_state_meaning(const ergo_state *state)
{
    uint64_t meaning = 0;
    for (size_t i = 0; i < state->n_branches; i++)
        meaning += ergo_hash(1, &state->sources[i]->meaning, sizeof meaning);
    return meaning;
}

typedef struct {
    const ergo_state *state;
    const ergo_plan *wanted; /* Only these are listed; or NULL. */
    ergo_plan plan;
} listing;

/* Named things are no step of their own, and nor is a class that is only tested against. */
static bool is_step(const ergo_state *state, const ergo_operation *operation)
{
    bool is_own = false;
    for (size_t i = 0; i < state->n_steps; i++)
        is_own |= state->steps[i]->operation == operation;
    return operation->op != ERGO_SCAN || (is_own && operation->class != ERGO_NONE);
}

static void list_step(const ergo_operation *operation, void *context)
{
    listing *l = context;
    if (!operation || ergo_plan_order(&l->plan, operation))
        return;
    ergo_operation_sources(operation, list_step, l);
    if (l->plan.count < ERGO_MAX_PLAN_STEPS &&
        (l->wanted ? ergo_plan_order(l->wanted, operation) > 0 : is_step(l->state, operation)))
        l->plan.steps[l->plan.count++] = operation;
}

ergo_plan ergo_state_plan(const ergo_state *state, bool whole, size_t made_in[ERGO_MAX_PLAN_STEPS])
{
    const ergo_operation *result =
        state->n_steps ? state->steps[state->n_steps - 1]->operation : NULL;
    listing needed = {.state = state};
    list_step(result, &needed);
    if (result && !needed.plan.count) /* The answer is only things that were named. */
        needed.plan.steps[needed.plan.count++] = result;
    listing ordered = {state, .wanted = whole ? NULL : &needed.plan};
    for (size_t i = 0; i < state->n_steps; i++) {
        size_t first = ordered.plan.count;
        list_step(state->steps[i]->operation, &ordered);
        while (first < ordered.plan.count)
            made_in[first++] = i;
    }
    return ordered.plan;
}
