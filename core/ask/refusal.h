/* Saying why a question gets no answer. */
#ifndef ERGO_ASK_REFUSAL_H
#define ERGO_ASK_REFUSAL_H

#include "core/question/question.h"

/* `left` has the words that the likeliest reading did not account for. */
const char *ergo_explain_refusal(ergo_arena *arena, const ergo_question *question,
                                 ergo_word_set left);

#endif
