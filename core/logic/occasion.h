/* Rules hold at all times, and a case often says when it happened: "Last night the alarm rang." */
#ifndef ERGO_LOGIC_OCCASION_H
#define ERGO_LOGIC_OCCASION_H

#include "core/logic/sentences.h"

/* If the sentences speak of only one time, and no rule does, take its words out of them all. The
 * first `n_passage` are the passage's. `text` is all that they were cut from. */
void ergo_occasion_drop(ergo_sentence *const *sentences, size_t count, size_t n_passage,
                        const char *text);

#endif
