/* Words that may stand for a category's value, though they are not its name: "rejections" for
 * Rejected, "goalkeepers" for GK, "Friday" for Fri. Each becomes a mention of the worst fit, and
 * the search chooses. A capitalised name is never taken for another name. */
#ifndef ERGO_QUESTION_KINDRED_H
#define ERGO_QUESTION_KINDRED_H

#include "core/question/question.h"

/* It needs everything else that is known of the question's words, and its labels. */
void ergo_link_kindred(ergo_arena *arena, ergo_question *question);

#endif
