/* Ways in which plain English rules a reading out, however likely the policy finds it. */
#ifndef ERGO_GRAMMAR_MISREADINGS_H
#define ERGO_GRAMMAR_MISREADINGS_H

#include "core/grammar/leftovers.h"

/* How many the reading has. */
int ergo_count_misreadings(const ergo_question *question, const ergo_state *state,
                           const ergo_leftovers *left);

#endif
