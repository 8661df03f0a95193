/* Tables that have a column for the year, and others for the quarter, the month or the day. */
#ifndef ERGO_QUESTION_CALENDAR_COLUMNS_H
#define ERGO_QUESTION_CALENDAR_COLUMNS_H

#include "core/question/question.h"

/* Whether the column numbers the months or the quarters, as a quantity's `part` does, and is named
 * so. */
bool ergo_numbers_part(const ergo_relation *column, const char *part);

/* Over such tables, "March 2005" becomes two of the question's numbers, and "Q3" three months. */
void ergo_fit_calendar_columns(ergo_arena *arena, ergo_question *q);

#endif
