/* Columns whose names are cut short or run together: pop, qty, OverTime, dropoff. */
#ifndef ERGO_QUESTION_ABBREVIATIONS_H
#define ERGO_QUESTION_ABBREVIATIONS_H

#include "core/question/question.h"

/* Add to the shown columns' `matches` those of the words that no label resembles in full. */
void ergo_match_abbreviations(ergo_question *question, ergo_word_set words);

#endif
