/* The words of a question that a reading may not pass over. */
#ifndef ERGO_QUESTION_REQUIRED_H
#define ERGO_QUESTION_REQUIRED_H

#include "core/question/question.h"

/* Set `required` and `unsupported`, and narrow the cues that bind. It comes last. */
void ergo_find_required(ergo_question *q);

#endif
