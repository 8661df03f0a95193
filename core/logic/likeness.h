/* Whether two phrases that the prover keeps apart might mean the same to a reader. */
#ifndef ERGO_LOGIC_LIKENESS_H
#define ERGO_LOGIC_LIKENESS_H

#include "core/logic/passage.h"

bool ergo_words_related(const char *a, ergo_part_of_speech a_part, const char *b,
                        ergo_part_of_speech b_part);

/* Of two frames with one head: whether each role of `a` is in `b`, and is filled so that the two
 * are plainly the same or plainly different. `b` may have more if it is `fuller`. */
bool ergo_same_shape(const ergo_logic_frame *a, const ergo_logic_frame *b, bool fuller);

/* Whether they are alike in their words, but not so plainly. */
bool ergo_are_alike(const ergo_frame_use *first, const ergo_frame_use *second);

/* "Ann met Bo" and "whoever met Ann". */
bool ergo_are_turned_round(const ergo_logic_frame *a, const ergo_logic_frame *b);

#endif
