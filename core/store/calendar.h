/* Dates, times of day and durations, in the Gregorian calendar with ISO weeks. */
#ifndef ERGO_STORE_CALENDAR_H
#define ERGO_STORE_CALENDAR_H

#include "core/store/value.h"

/* By the date's own clock. */
typedef struct {
    int year, month, day; /* The month and day count from 1. */
    int weekday;          /* 1 is Monday. */
    int second;           /* Of the day. */
} ergo_date_parts;

ergo_date_parts ergo_date_split(ergo_value date);

/* The period that holds this day. A month or a day past the end runs on into the next. */
ergo_value ergo_date_make(int year, int month, int day, ergo_period period);

/* The period that holds the date's start. */
ergo_value ergo_date_truncate(ergo_value date, ergo_period period);

/* The date, so many of its own periods later. */
ergo_value ergo_date_shift(ergo_value date, int periods);

/* Its start in UTC. A date with no offset is taken to be in UTC. */
static inline int64_t ergo_date_utc(ergo_value date)
{
    return date.seconds - (date.offset == ERGO_NO_OFFSET ? 0 : 60 * date.offset);
}

/* The parts of ergo_value_parse() and ergo_value_format(). */
bool ergo_date_parse(const char *text, ergo_value *out);
bool ergo_time_parse(const char *text, ergo_value *out);
bool ergo_duration_parse(const char *text, ergo_value *out);
void ergo_date_format(ergo_value date, char text[ERGO_FORMATTED_BYTES]);
void ergo_time_format(ergo_value time, char text[ERGO_FORMATTED_BYTES]);
void ergo_duration_format(ergo_value duration, char text[ERGO_FORMATTED_BYTES]);

#endif
