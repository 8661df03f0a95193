/* Quotations in a question, and the pieces of text that it may want a name to contain. */
#ifndef ERGO_QUESTION_QUOTATIONS_H
#define ERGO_QUESTION_QUOTATIONS_H

#include "core/question/question.h"

/* Set `quoted`, and make each quotation one of `pieces`. */
void ergo_find_quotes(ergo_arena *arena, ergo_question *question);

/* Settle `pieces`, once the cues are known. */
void ergo_find_pieces(ergo_arena *arena, ergo_question *question);

#endif
