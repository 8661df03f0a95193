#include "core/grammar/misreading_kinds.h"

bool ergo_has_step(const ergo_state *state, ergo_op op)
{
    for (size_t i = 0; i < state->n_steps; i++)
        if (state->steps[i]->made_by.op == op)
            return true;
    return false;
}

ergo_word_set ergo_counted_words(const ergo_question *q)
{
    return ergo_after(ergo_occurrences(q, "how"), ergo_occurrences(q, "many")) << 1 |
           ergo_after(ergo_occurrences(q, "number"), ergo_occurrences(q, "of")) << 1;
}
