/* What an earlier query adds to the question that follows it. */
#ifndef ERGO_QUESTION_FOLLOW_UP_H
#define ERGO_QUESTION_FOLLOW_UP_H

#include "core/question/question.h"

/* Find the words that lean on it, and those that repeat its parts. It needs the cues. */
void ergo_link_earlier(ergo_arena *arena, ergo_question *question);

/* Add its limits and thresholds to the question's numbers. It needs the parts' places. */
void ergo_add_earlier_numbers(ergo_arena *arena, ergo_question *question);

#endif
