/* A beam search over computation trees. */
#ifndef ERGO_ASK_SEARCH_H
#define ERGO_ASK_SEARCH_H

#include "core/grammar/environment.h"
#include "core/policy/policy.h"

typedef struct {
    ergo_state state;
    ergo_thought thought;
    float probability; /* Of the tree, summed over the orders in which the beam built it. */
    ergo_step_record records[ERGO_MAX_STEPS];
    int contrary;    /* Steps that go against a word of degree. */
    bool too_costly; /* The budget ran out at the step after the last. */
} ergo_path;

typedef ERGO_VEC(ergo_path *) ergo_paths;

/* Every path that ended, most probable first; what their probabilities lack of 1 went mostly to
 * refusals. A lack of memory sets the arena's `failed`. */
ergo_paths ergo_beam_search(const ergo_policy *policy, ergo_environment *env, const float *states);

#endif
