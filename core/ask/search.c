#include "core/ask/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/grammar/demands.h"

enum { BEAM_WIDTH = 5, MAX_EXPANSIONS = 3 * BEAM_WIDTH };

/* A path is dropped below these shares: of all, of its round's best, of the best full reading. */
static const float least_probability = 1e-5f, least_of_round = 1e-3f, least_of_best = 0.02f;

typedef struct {
    const ergo_path *from;
    ergo_action action;
    const ergo_judgement *verdict;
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
    ergo_actions actions = {0};
    ergo_state_actions(s->env, scratch, &path->state, &actions);
    ergo_judgement *verdicts =
        ergo_policy_judge(s->encoding, scratch, &path->state, &path->thought, &actions);
    const uint64_t chosen =
        verdicts ? ergo_prior_choose(s->prior, s->env->question, &path->state, &actions, verdicts)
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
            paths->items[i]->records[paths->items[i]->state.n_steps - 1].path_probability +=
                path->probability;
            return paths->items[i];
        }
    ERGO_PUSH(arena, paths, path);
    return path;
}

static void extend(search *s, const extension *x, ergo_paths *beam)
{
    ergo_arena *arena = s->env->run.arena;
    const ergo_question *q = s->env->question;
    const size_t step = x->from->state.n_steps;
    ergo_path *path = ERGO_NEW(arena, ergo_path, 1);
    float *attention = ERGO_NEW(arena, float, q->tokens.count + 1);
    if (!path || !attention)
        return;
    *path = *x->from;
    path->probability = x->probability;
    /* One step may not spend more than half of what is left, or a wrong turn would starve the rest.
     */
    ergo_run *run = &s->env->run;
    const size_t budget = run->edge_budget;
    run->edge_budget -= (budget - run->edges_touched) / 2;
    const ergo_step_result result =
        ergo_state_step(s->env, &x->from->state, &x->action, &path->state);
    run->edges_touched = ERGO_MIN(run->edges_touched, run->edge_budget);
    run->edge_budget = budget;
    if (result == ERGO_MISFIT)
        return;
    path->contrary += x->verdict->is_contrary;
    path->too_costly = result == ERGO_OVER_BUDGET;
    path->records[step] = (ergo_step_record){
        x->verdict->probability, x->probability,
        ergo_word_count(ergo_state_unexplained(q, &path->state)), x->by_prior,
        memcpy(attention, x->verdict->attention, (q->tokens.count + 1) * sizeof *attention)};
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
    s->env->run.arena->failed |= scratch.failed;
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
    ergo_path start = {.state = ergo_state_start(env), .probability = 1};
    search s = {.env = env,
                .prior = &policy->prior,
                .encoding = ergo_policy_begin(policy, env->run.arena, env->question, states,
                                              &start.thought)};
    ergo_paths beam = {0};
    ERGO_PUSH(env->run.arena, &beam, &start);
    while (beam.count && !env->run.arena->failed)
        beam = next_beam(&s, &beam);
    if (s.ended.count)
        qsort(s.ended.items, s.ended.count, sizeof(ergo_path *), compare_paths);
    return s.ended;
}
