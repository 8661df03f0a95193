/* States, and the step from one to the next. */
#include "core/grammar/environment.h"

enum { SAMPLE = 24 };

static bool walks(ergo_op op)
{
    return op == ERGO_OP_FOLLOW || op == ERGO_OP_GROUP;
}

static ergo_signature signature_of(const ergo_question *q, uint32_t term)
{
    ergo_signature signature = {0};
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        if (ergo_graph_edges(q->graph, term, ergo_graph_role(q, role)).count)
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
    const ergo_role_set known = g->arrival == ERGO_NONE ? held : ergo_role_bit(g->arrival ^ 1);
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
    if (!count && g->made_by.source && !walks(g->made_by.op))
        g->allowed |= g->made_by.source->allowed;
}

ergo_state ergo_state_start(ergo_environment *env)
{
    const ergo_question *q = env->question;
    ergo_state state = {0};
    ergo_subgraph *all = ERGO_NEW(env->arena, ergo_subgraph, q->mentions.count);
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
            ERGO_PUSH(env->arena, &all[i].members, mention->candidates.items[c].term);
        ergo_u32s_make_set(&all[i].members);
        survey(q, &all[i]);
        state.sources[state.n_sources++] = &all[i];
    }
    return state;
}

/* Conditions on one set add up, so their order cannot matter. Following a role from a subgraph
 * and testing for that role against it are the same condition. */
static uint64_t meaning_of(const ergo_action *action)
{
    const bool links = action->op == ERGO_OP_INTERSECT && !action->variant;
    const bool narrows = ergo_action_narrows(action);
    const uint64_t source = action->source ? action->source->meaning : 0;
    const uint64_t other = action->other ? action->other->meaning : 0;
    if (action->op == ERGO_OP_TAKE ||
        (action->op == ERGO_OP_COMBINE && action->variant == ERGO_MEET))
        return source + other;
    const uint64_t parts[] = {
        links                             ? ERGO_OP_FOLLOW
        : ergo_op_takes_class(action->op) ? ERGO_OP_ALL
                                          : action->op,
        action->variant,
        action->label ^ links,
        narrows ? other : source + other,
        action->number || action->piece ? ergo_action_place(action).end : 0,
    };
    return ergo_hash(0, parts, sizeof parts) + (narrows ? source : 0);
}

static void inherit(ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    const ergo_subgraph *source = action->source, *other = action->other;
    const bool unites = action->op == ERGO_OP_COMBINE && action->variant == ERGO_UNITE;
    g->meaning = meaning_of(action);
    g->place = ergo_action_place(action);
    g->cursor = ergo_action_cursor(action);
    g->arrival = walks(action->op) ? action->label : source ? source->arrival : ERGO_NONE;
    if (!source)
        return;
    g->depth = source->depth + walks(action->op);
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
    return q->format > 1 && g->mention && !(state->used & words) && words & q->names &&
           either & q->cues.binding && !(either << 1 & linkable && either >> 1 & linkable);
}

bool ergo_state_step(ergo_environment *env, const ergo_state *state, const ergo_action *action,
                     ergo_state *next)
{
    const ergo_question *q = env->question;
    ergo_subgraph *g = ERGO_NEW(env->arena, ergo_subgraph, 1);
    if (!g)
        return false;
    g->made_by = *action;
    g->id = ERGO_MAX_MENTIONS + (uint32_t)state->n_steps;
    const size_t edges_before = env->edges_touched;
    if (!ergo_execute(env, g) || env->arena->failed)
        return false;
    inherit(g);

    *next = *state;
    next->edges_touched += env->edges_touched - edges_before;
    next->finished = ergo_op_ends(action->op);
    if (!next->finished && !ergo_subgraph_is_number(g))
        survey(q, g);
    next->steps[next->n_steps++] = g;
    ergo_state_account(q, next, g);
    next->sources[0] = g;
    next->n_sources = next->n_branches = 1;
    for (size_t i = 0; i < state->n_sources; i++) {
        const ergo_subgraph *kept = state->sources[i];
        const bool taken = kept == action->source || kept == action->other;
        if (taken ? !may_recur(q, state, kept)
                  : kept->mention && next->used & ~state->used & ergo_place_words(kept->place))
            continue;
        next->sources[next->n_sources++] = kept;
        next->n_branches += !kept->mention;
    }
    return true;
}

uint64_t ergo_state_meaning(const ergo_state *state)
{
    uint64_t meaning = 0;
    for (size_t i = 0; i < state->n_branches; i++)
        meaning += ergo_hash(1, &state->sources[i]->meaning, sizeof meaning);
    return meaning;
}
