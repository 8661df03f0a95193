#include "core/ask/environment.h"

#include <math.h>

enum { SAMPLE = 24, MAX_LIMIT = 100 };

const ergo_label *ergo_action_label(const ergo_question *q, const ergo_action *action)
{
    if (action->label == ERGO_NONE)
        return NULL;
    return ergo_op_takes_class(action->op) ? &q->classes.items[action->label]
                                           : &q->relations.items[action->label / 2];
}

ergo_place ergo_action_place(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    return action->number ? action->number->place : focus ? focus->place : (ergo_place){0};
}

uint32_t ergo_nearest_word(ergo_word_set words, uint32_t cursor)
{
    cursor = cursor == ERGO_NONE ? 0 : cursor;
    for (uint32_t distance = 0; words && distance < ERGO_MAX_WORDS; distance++) {
        if (distance <= cursor && ergo_word_set_has(words, cursor - distance))
            return cursor - distance;
        if (cursor + distance < ERGO_MAX_WORDS && ergo_word_set_has(words, cursor + distance))
            return cursor + distance;
    }
    return ERGO_NONE;
}

static ergo_signature signature_of(const ergo_question *q, uint32_t term)
{
    ergo_signature signature = {0};
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        if (ergo_graph_edges(q->graph, term, ergo_graph_role(q, role)).count)
            signature.roles |= (uint64_t)1 << role;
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
    uint64_t held = 0;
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
    const uint64_t known = g->arrival == ERGO_NONE ? held : (uint64_t)1 << (g->arrival ^ 1);
    /* A class of mixed members, such as "thing", may have roles that its sample missed. */
    const bool everything = !q->graph->info.classes && g->arrival == ERGO_NONE && !g->mention;
    for (uint32_t role = 0; role < roles; role++) {
        bool allowed = everything || held >> role & 1;
        for (uint32_t other = 0; other < roles && !allowed; other++)
            allowed = known >> other & 1 && ergo_graph_allows(q->graph, ergo_graph_role(q, other),
                                                              ergo_graph_role(q, role));
        g->allowed |= (uint64_t)allowed << role;
    }
    if (!count && g->made_by.source && g->made_by.op != ERGO_OP_FOLLOW)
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

static bool is_unused(const ergo_state *state, ergo_place place)
{
    return !(state->used & ergo_place_words(place));
}

static bool can_return_to_origin(const ergo_question *q, const ergo_subgraph *g, uint32_t role)
{
    for (size_t i = 0; i < g->origin.count; i++)
        if (ergo_graph_edges(q->graph, g->origin.items[i], ergo_graph_role(q, role ^ 1)).count)
            return true;
    return false;
}

static void add_value_actions(ergo_environment *env, const ergo_state *state,
                              const ergo_subgraph *g, uint32_t role, ergo_actions *out)
{
    const ergo_question *q = env->question;
    const bool can_rank = g->made_by.op != ERGO_OP_BEST;
    for (uint32_t greatest = 0; can_rank && greatest < 2; greatest++)
        ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_BEST, greatest, role, g, NULL, NULL});
    for (size_t i = 0; i < q->numbers.count; i++) {
        const ergo_number *n = &q->numbers.items[i];
        if (!is_unused(state, n->place))
            continue;
        for (uint32_t comparator = 0; comparator < ERGO_COMPARATORS; comparator++)
            ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_FILTER, comparator, role, g, NULL, n});
        const bool is_limit = n->low == n->high && n->low == floor(n->low) && n->low >= 1 &&
                              n->low <= MAX_LIMIT && !n->hint_words;
        for (uint32_t greatest = 0; can_rank && is_limit && greatest < 2; greatest++)
            ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_BEST, greatest, role, g, NULL, n});
    }
}

static void add_intersections(ergo_environment *env, const ergo_state *state,
                              const ergo_subgraph *g, uint32_t role, ergo_actions *out)
{
    /* On a whole class this would be `follow` by a longer road. */
    for (size_t i = 0; g->made_by.op != ERGO_OP_ALL && i < state->n_sources; i++) {
        const ergo_subgraph *other = state->sources[i];
        const bool fits =
            other->role_shares[role ^ 1] > 0 ||
            (other->allowed >> (role ^ 1) & 1 && (g->role_shares[role] > 0 || !other->mention));
        if (other != g && fits)
            ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_INTERSECT, 0, role, g, other, NULL});
    }
}

static void add_source_actions(ergo_environment *env, const ergo_state *state,
                               const ergo_subgraph *g, ergo_actions *out)
{
    const ergo_question *q = env->question;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++) {
        const ergo_relation *relation = ergo_shown_relation(q, role);
        if (!(g->allowed >> role & 1) || !relation->offered[role % 2])
            continue;
        ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_FOLLOW, 0, role, g, NULL, NULL});
        if (g->mention)
            continue;
        if (can_return_to_origin(q, g, role))
            ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_FOLLOW, 1, role, g, NULL, NULL});
        add_intersections(env, state, g, role, out);
        if (relation->ordered && role % 2 == 0)
            add_value_actions(env, state, g, role, out);
    }
    for (uint32_t c = 0; !g->mention && c < q->classes.count; c++)
        if (g->class_shares[c] > 0 && g->class_shares[c] < 0.999f)
            ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_RESTRICT, 0, c, g, NULL, NULL});
}

void ergo_state_actions(ergo_environment *env, const ergo_state *state, ergo_actions *out)
{
    out->count = 0;
    if (state->finished)
        return;
    for (ergo_op op = ERGO_OP_COUNT; state->n_branches == 1 && op <= ERGO_OP_STOP; op++)
        ERGO_PUSH(env->arena, out, (ergo_action){op, 0, ERGO_NONE, state->sources[0], NULL, NULL});
    if (state->n_steps + 1 >= ERGO_MAX_STEPS)
        return;
    const bool can_branch = state->n_branches < ERGO_MAX_BRANCHES;
    for (size_t i = 0; i < (can_branch ? state->n_sources : state->n_branches); i++)
        add_source_actions(env, state, state->sources[i], out);
    for (uint32_t c = 0; can_branch && c < env->question->classes.count; c++)
        ERGO_PUSH(env->arena, out, (ergo_action){ERGO_OP_ALL, 0, c, NULL, NULL, NULL});
}

/* Conditions on one set add up, so their order cannot matter. Following a role from a subgraph
 * and testing for that role against it are the same condition. */
static uint64_t meaning_of(const ergo_action *action)
{
    const bool walks = action->op == ERGO_OP_FOLLOW || action->op == ERGO_OP_INTERSECT;
    const bool narrows = action->op == ERGO_OP_INTERSECT || action->op == ERGO_OP_RESTRICT ||
                         action->op == ERGO_OP_FILTER;
    const ergo_subgraph *argument = narrows ? action->other : action->source;
    const uint64_t parts[] = {
        walks                             ? ERGO_OP_FOLLOW
        : ergo_op_takes_class(action->op) ? ERGO_OP_ALL
                                          : action->op,
        action->variant,
        action->label ^ (action->op == ERGO_OP_INTERSECT),
        argument ? argument->meaning : 0,
        action->number ? action->number->place.end : 0,
    };
    return ergo_hash(0, parts, sizeof parts) + (narrows ? action->source->meaning : 0);
}

/* The words that an action accounts for: the nearest run that resembles its label, and its cue. */
static ergo_word_set words_read(const ergo_question *q, const ergo_state *state, ergo_subgraph *g)
{
    const ergo_label *label = ergo_action_label(q, &g->made_by);
    const ergo_word_set matches =
        label ? (label->matches | label->alias_matches) & ~state->read : 0;
    ergo_word_set read = 0;
    if (matches) {
        g->cursor = ergo_nearest_word(matches, g->cursor);
        read = matches & ergo_word_span(g->cursor - ERGO_MIN(g->cursor, 2),
                                        ERGO_MIN(g->cursor + 3, ERGO_MAX_WORDS));
    }
    const ergo_cues *cues = &q->cues;
    const uint32_t cue = ergo_nearest_word(ergo_ranking_words(cues) & ~state->read, g->cursor);
    if (g->made_by.op == ERGO_OP_BEST && cue != ERGO_NONE)
        read |= ergo_word_span(cue, cue + 1);
    return read;
}

static void inherit(ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    const ergo_subgraph *source = action->source, *focus = ergo_action_focus(action);
    g->meaning = meaning_of(action);
    g->place = ergo_action_place(action);
    g->cursor = action->number ? g->place.first : focus ? focus->cursor : ERGO_NONE;
    g->arrival = action->op == ERGO_OP_FOLLOW ? action->label
                 : source                     ? source->arrival
                                              : ERGO_NONE;
    if (source) {
        g->depth = source->depth + (action->op == ERGO_OP_FOLLOW);
        g->origin = source->mention ? g->named : source->origin;
    }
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
    if (!ergo_execute(env, g) || env->arena->failed)
        return false;
    inherit(g);

    *next = *state;
    next->finished = action->op >= ERGO_OP_COUNT;
    if (!next->finished)
        survey(q, g);
    next->steps[next->n_steps++] = g;
    const ergo_subgraph *focus = ergo_action_focus(action);
    if (action->number || (focus && focus->mention))
        next->used |= ergo_place_words(g->place);
    next->read |= words_read(q, state, g) | next->used;
    next->sources[0] = g;
    next->n_sources = next->n_branches = 1;
    for (size_t i = 0; i < state->n_sources; i++) {
        const ergo_subgraph *kept = state->sources[i];
        if (kept == action->source || kept == action->other ||
            (kept->mention && !is_unused(next, kept->place)))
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

ergo_word_set ergo_state_unexplained(const ergo_question *q, const ergo_state *state)
{
    bool names_something = false;
    for (size_t i = 0; i < state->n_steps; i++)
        names_something |= state->steps[i]->named.count > 0;
    return ((q->required | (names_something ? 0 : q->rare)) & ~state->used) |
           (q->cues.superlatives & ~state->read);
}
