/* Saying why a question gets no answer. */
#ifndef ERGO_ASK_REFUSAL_H
#define ERGO_ASK_REFUSAL_H

#include "core/ask/findings.h"

/* `left` has the words that the likeliest reading did not account for. */
const char *ergo_explain_refusal(ergo_arena *arena, const ergo_question *question,
                                 ergo_word_set left);

/* What is in doubt about the best of the ranked contenders. */
const char *ergo_explain_doubt(const ergo_findings *found);

#endif
