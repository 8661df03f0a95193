/* What each shown relation leads to: a class, further roles, a yes or a no, a name. */
#ifndef ERGO_QUESTION_LABEL_TARGETS_H
#define ERGO_QUESTION_LABEL_TARGETS_H

#include "core/question/question.h"

/* Fill in the rest of each of `relations`, and let a class beside a mention choose among its
 * candidates. */
void ergo_find_label_targets(ergo_arena *arena, ergo_question *question);

#endif
