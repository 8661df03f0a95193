/* General English that points to an operation. */
#ifndef ERGO_QUESTION_CUES_H
#define ERGO_QUESTION_CUES_H

#include "core/question/question.h"

/* Set `cues`. It needs the names and the numbers. */
void ergo_find_cues(ergo_question *question);

/* The last word of "at any level". */
ergo_word_set ergo_all_levels(const ergo_question *question);

/* The letters of "A to Z" and "Z to A". */
ergo_word_set ergo_ends_of_alphabet(const ergo_question *q);

#endif
