/* Reading the numbers of a question, for numbers.c. */
#ifndef ERGO_QUESTION_AMOUNTS_H
#define ERGO_QUESTION_AMOUNTS_H

#include "core/question/question.h"

/* Read the number, date or period that starts at word `i`: all of *out but its hint. */
bool ergo_read_amount(const ergo_question *q, uint32_t i, ergo_number *out);

/* Whether three words from `i` are like "01/02/2024", which is no one date and no three numbers. */
bool ergo_is_doubtful_date(const ergo_question *q, uint32_t i);

/* "first" to "twentieth", or "21st". 0 for any other word. */
long ergo_ordinal_of(const char *word);

/* 1000 for "thousand", and so on; 1 for any other word. */
double ergo_scale_of(const char *word);

/* Whether word `i` is in the list. */
static inline bool ergo_says(const ergo_question *q, size_t i, const char *list)
{
    return ergo_word_in(ergo_question_word(q, i), list);
}

#endif
