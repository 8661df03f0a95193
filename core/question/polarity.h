/* Words of degree that point the other way for some columns: the fastest runner has the lowest
 * time, the best player the lowest rank, and the worst delay is the highest. */
#ifndef ERGO_QUESTION_POLARITY_H
#define ERGO_QUESTION_POLARITY_H

#include "core/question/question.h"

/* Those of the question, for a shown role. */
ergo_word_set ergo_turned_words(const ergo_question *question, uint32_t role);

#endif
