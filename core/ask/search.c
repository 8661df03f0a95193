#include "core/ask/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/policy/weights.h"

enum { BEAM_WIDTH = 5, MAX_EXPANSIONS = 3 * BEAM_WIDTH };

/* A path is dropped below these shares: of all, of its round's best, of the best full reading. */
static const float least_probability = 1e-5f, least_of_round = 1e-3f, least_of_best = 0.02f;

/* What is left of a reading's probability when its answers are not the kind of thing asked for.
 * It stands in for the judge, which format 1 lacks. */
static const float wrong_kind_weight = 0.01f;

typedef struct {
    const ergo_path *from;
    ergo_action action;
    const ergo_verdict *verdict;
    float probability;
    size_t rank; /* Breaks ties, so that results repeat. */
    bool by_prior;
} extension;

typedef ERGO_VEC(extension) extensions;

typedef struct {
    ergo_environment *env;
    const ergo_prior *prior;
    const ergo_encoding *encoding;
    ergo_paths ended;
    float discounted; /* The probability taken from readings of the wrong kind. */
    float best; /* The probability of the best ended path that explains every required word. */
} search;

static int compare_extensions(const void *a, const void *b)
{
    const extension *x = a, *y = b;
    return x->probability != y->probability ? (x->probability < y->probability ? 1 : -1)
                                            : (x->rank > y->rank) - (x->rank < y->rank);
}

static bool is_among(const ergo_subgraph *g, uint64_t names)
{
    return g && g->mention && names >> g->id & 1;
}

static void propose(search *s, ergo_arena *scratch, const ergo_path *path, extensions *out)
{
    ergo_environment listing = {scratch, s->env->question, 0, 0};
    ergo_actions actions = {0};
    ergo_state_actions(&listing, &path->state, &actions);
    ergo_verdict *verdicts =
        ergo_policy_judge(s->encoding, scratch, &path->state, &path->thought, &actions);
    const uint64_t chosen =
        verdicts ? ergo_prior_choose(s->prior, listing.question, &path->state, &actions, verdicts)
                 : 0;
    for (size_t a = 0; verdicts && a < actions.count; a++) {
        const float probability = path->probability * verdicts[a].probability;
        if (probability >= least_probability && actions.items[a].op != ERGO_OP_REFUSE)
            ERGO_PUSH(
                scratch, out,
                (extension){path, actions.items[a], &verdicts[a], probability, out->count,
                            chosen && is_among(ergo_action_focus(&actions.items[a]), chosen)});
    }
}

/* Add the path to the list, or its probability to the likelier path that built the same trees. */
static ergo_path *merge(ergo_arena *arena, ergo_paths *paths, ergo_path *path)
{
    for (size_t i = 0; i < paths->count && !path->too_costly; i++)
        if (!paths->items[i]->too_costly &&
            ergo_state_meaning(&paths->items[i]->state) == ergo_state_meaning(&path->state)) {
            paths->items[i]->probability += path->probability;
            paths->items[i]->probabilities[paths->items[i]->state.n_steps - 1] += path->probability;
            return paths->items[i];
        }
    ERGO_PUSH(arena, paths, path);
    return path;
}

static void extend(search *s, const extension *x, ergo_paths *beam)
{
    ergo_arena *arena = s->env->arena;
    const ergo_question *q = s->env->question;
    const size_t step = x->from->state.n_steps;
    ergo_path *path = ERGO_NEW(arena, ergo_path, 1);
    float *attention = ERGO_NEW(arena, float, q->tokens.count + 1);
    if (!path || !attention)
        return;
    *path = *x->from;
    path->probability = path->probabilities[step] = x->probability;
    path->by_prior[step] = x->by_prior;
    path->step_probabilities[step] = x->verdict->probability;
    path->attention[step] =
        memcpy(attention, x->verdict->attention, (q->tokens.count + 1) * sizeof *attention);
    /* One step may not spend more than half of what is left, or a wrong turn would starve the rest.
     */
    ergo_environment env = *s->env;
    env.edge_budget -= (env.edge_budget - ERGO_MIN(env.edges_touched, env.edge_budget)) / 2;
    path->too_costly = !ergo_state_step(&env, &x->from->state, &x->action, &path->state);
    s->env->edges_touched = ERGO_MIN(env.edges_touched, env.edge_budget);
    path->words_owed[step] = ergo_word_count(ergo_state_unexplained(q, &path->state));
    if (path->state.finished && q->format == 1 && ergo_is_wrong_kind(q, x->action.source)) {
        s->discounted += (1 - wrong_kind_weight) * path->probability;
        path->probability *= wrong_kind_weight;
    }
    if (path->too_costly || path->state.finished) {
        path = merge(arena, &s->ended, path);
        if (!path->too_costly && !ergo_state_unexplained(q, &path->state))
            s->best = fmaxf(s->best, path->probability);
    } else if (merge(arena, beam, path) == path) {
        ergo_policy_advance(s->encoding, arena, &x->from->thought, x->verdict,
                            path->state.steps[step]->id, &path->thought);
    }
}

static ergo_paths next_beam(search *s, const ergo_paths *beam)
{
    ergo_arena scratch = {0};
    extensions proposed = {0};
    ergo_paths next = {0};
    for (size_t i = 0; i < beam->count; i++)
        propose(s, &scratch, beam->items[i], &proposed);
    if (proposed.count)
        qsort(proposed.items, proposed.count, sizeof *proposed.items, compare_extensions);
    float leader = 0; /* Ended paths do not lead: the best of them may leave a name unused. */
    for (size_t i = 0; i < ERGO_MIN(proposed.count, MAX_EXPANSIONS); i++) {
        const extension *x = &proposed.items[i];
        const bool ends = ergo_op_ends(x->action.op);
        if (x->probability < fmaxf(least_of_round * leader, least_of_best * s->best))
            break;
        if (ends || next.count < BEAM_WIDTH)
            extend(s, x, &next);
        leader = ends ? leader : fmaxf(leader, x->probability);
    }
    s->env->arena->failed |= scratch.failed;
    ergo_arena_free(&scratch);
    return next;
}

static int compare_paths(const void *a, const void *b)
{
    const float x = (*(ergo_path *const *)a)->probability,
                y = (*(ergo_path *const *)b)->probability;
    return (x < y) - (x > y);
}

ergo_paths ergo_beam_search(const ergo_policy *policy, ergo_environment *env, const float *states)
{
    ergo_path start = {
        .state = ergo_state_start(env), .probability = 1, .risk_weights = policy->risk};
    search s = {.env = env,
                .prior = &policy->prior,
                .encoding =
                    ergo_policy_begin(policy, env->arena, env->question, states, &start.thought)};
    ergo_paths beam = {0};
    ERGO_PUSH(env->arena, &beam, &start);
    while (beam.count && !env->arena->failed)
        beam = next_beam(&s, &beam);
    for (size_t i = 0; i < s.ended.count; i++)
        s.ended.items[i]->probability /= fmaxf(1 - s.discounted, wrong_kind_weight);
    if (s.ended.count)
        qsort(s.ended.items, s.ended.count, sizeof(ergo_path *), compare_paths);
    return s.ended;
}
