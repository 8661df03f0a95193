/* Numbers and dates, as files write them. */
#ifndef ERGO_STORE_LITERAL_H
#define ERGO_STORE_LITERAL_H

#include <stdbool.h>
#include <stddef.h>

enum { ERGO_NUMBER_BYTES = 32 };

/* A finite decimal number, with an optional sign and exponent, and nothing else. */
bool ergo_parse_number(const char *text, double *value);

/* The shortest text that reads back as `value`. */
void ergo_format_number(double value, char text[ERGO_NUMBER_BYTES]);

/* A date as a number that sorts by time, and whose floor is the year. 0 is an unknown part. */
double ergo_date_value(long year, long month, long day);

/* An ISO year, month or day; a time or zone after it is allowed. */
bool ergo_parse_date(const char *text, double *value);

#endif
