/* "Both of them" and "neither of them", after a sentence that names two. */
#ifndef ERGO_LOGIC_PAIRS_H
#define ERGO_LOGIC_PAIRS_H

#include "core/logic/sentences.h"

/* Put the two names in place of each such phrase. */
void ergo_pairs_name(ergo_arena *arena, ergo_sentence *const *sentences, size_t count);

#endif
