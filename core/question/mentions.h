/* The graph's names in a question. */
#ifndef ERGO_QUESTION_MENTIONS_H
#define ERGO_QUESTION_MENTIONS_H

#include "core/question/question.h"

/* Set `mentions` and `names`. It needs `quoted`.
 *
 * Errors     ERGO_INVALID: a pin fits neither the question nor the graph. ERGO_NO_MEMORY. */
ergo_status ergo_link_mentions(ergo_arena *arena, ergo_question *question, ergo_error *err);

#endif
