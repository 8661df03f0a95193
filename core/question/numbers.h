/* Numbers, dates and ranges in a question, with the comparison that the words around them hint. */
#ifndef ERGO_QUESTION_NUMBERS_H
#define ERGO_QUESTION_NUMBERS_H

#include "core/question/question.h"

/* Set `numbers`. It needs the mentions. */
void ergo_find_numbers(ergo_arena *arena, ergo_question *question);

#endif
