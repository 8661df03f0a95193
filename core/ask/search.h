/* A beam search over computation trees, and the report on what it found. Private to core/ask. */
#ifndef ERGO_ASK_SEARCH_H
#define ERGO_ASK_SEARCH_H

#include "core/ask/policy.h"

typedef struct {
    ergo_state state;
    ergo_thought thought;
    float probability; /* Of the tree, summed over the orders in which the beam built it. */
    float step_probabilities[ERGO_MAX_STEPS];
    const float *attention[ERGO_MAX_STEPS];
    bool too_costly; /* The budget ran out at the step after the last. */
} ergo_path;

typedef ERGO_VEC(ergo_path *) ergo_paths;

/* Every path that ended, most probable first. A lack of memory sets the arena's `failed`. */
ergo_paths ergo_beam_search(const ergo_policy *policy, ergo_environment *env, const float *states);

/* Whether the question names the kind of thing that it asks for, and the members are not that. */
bool ergo_is_wrong_kind(const ergo_question *q, const ergo_subgraph *g);

/* The steps of a path and, if `with_answers`, the requested page of its answers. */
ergo_reading ergo_report_path(ergo_arena *arena, const ergo_question *question,
                              const ergo_path *path, bool with_answers);

/* A step as a plain English question. */
const char *ergo_sub_question(ergo_arena *arena, const ergo_question *question,
                              const ergo_subgraph *step);

#endif
