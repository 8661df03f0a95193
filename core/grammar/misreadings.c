#include "core/grammar/misreadings.h"

#include "core/grammar/misreading_kinds.h"

int ergo_count_misreadings(const ergo_question *q, const ergo_state *state,
                           const ergo_leftovers *left)
{
    return ergo_misread_things(q, state, left) + ergo_misread_links(q, state, left) +
           ergo_misread_amounts(q, state, left) + ergo_misread_rankings(q, state, left);
}
