/* Periods and times that are no plain date: "Q2 2024", "March", "weekends", "last month", "5 pm".
 */
#ifndef ERGO_QUESTION_PERIODS_H
#define ERGO_QUESTION_PERIODS_H

#include "core/question/question.h"

/* Whether one starts at word `i`. If so *out is whole, but for how it is compared. */
bool ergo_read_period(const ergo_question *q, uint32_t i, ergo_quantity *out);

/* Those months, weekdays or quarters, of any year. */
ergo_quantity ergo_part_of_year(ergo_place place, const char *part, long first, long last);

#endif
