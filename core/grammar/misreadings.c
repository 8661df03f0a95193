#include "core/grammar/misreadings.h"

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

int ergo_count_misreadings(const ergo_question *q, const ergo_state *state,
                           const ergo_leftovers *left)
{
    return ergo_misread_things(q, state, left) + ergo_misread_links(q, state, left) +
           ergo_misread_amounts(q, state, left) + ergo_misread_rankings(q, state, left);
}
