/* Reading the numbers of a question, for numbers.c. */
#ifndef ERGO_QUESTION_AMOUNTS_H
#define ERGO_QUESTION_AMOUNTS_H

#include "core/question/question.h"

/* Read the number, date or period that starts at word `i`: all of *out but its hint. */
bool ergo_read_amount(const ergo_question *q, uint32_t i, ergo_quantity *out);

/* Whether three words from `i` are like "01/02/2024", which is no one date and no three numbers. */
bool ergo_is_doubtful_date(const ergo_question *q, uint32_t i);

/* "first" to "twentieth", or "21st". 0 for any other word. */
long ergo_ordinal_of(const char *word);

#endif
