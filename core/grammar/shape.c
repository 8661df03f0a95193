#include "core/grammar/shape.h"

#include "core/grammar/action.h"

static void count_in(ergo_shape *shape, ergo_shape_part part)
{
    shape->counts[part] += shape->counts[part] + 1 < ERGO_SHAPE_COUNTS;
}

/* A set's conditions are its names and numbers, in whichever order it took them. */
ergo_shape ergo_state_shape(const ergo_state *state)
{
    ergo_shape shape = {0};
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_subgraph *g = state->steps[i];
        const ergo_shape_part part = ergo_op_kind(g->made_by.op)->counts_as;
        if (part != ERGO_SHAPE_DENIALS)
            count_in(&shape, part);
        else if (!g->query && ergo_action_words(&g->made_by))
            count_in(&shape, ERGO_SHAPE_CONDITIONS);
        if (ergo_action_cue(&g->made_by) == ERGO_CUE_NEGATION)
            count_in(&shape, ERGO_SHAPE_DENIALS);
    }
    return shape;
}
