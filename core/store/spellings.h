/* Values as people and spreadsheets spell them: "$1,234.50", "1.2M", "17-May-2001", "1h 30m". */
#ifndef ERGO_STORE_SPELLINGS_H
#define ERGO_STORE_SPELLINGS_H

#include "core/english/units.h"
#include "core/store/value.h"

enum { ERGO_VALUE_BYTES = 64 };

/* Which of two ways to read "1,234" or "01/02/2024". */
typedef enum {
    ERGO_UNSETTLED,
    ERGO_POINT = 1, /* The decimal mark. */
    ERGO_COMMA = 2,
    ERGO_MONTH_FIRST = 1,
    ERGO_DAY_FIRST = 2,
} ergo_way;

typedef struct {
    ergo_value number;                /* As written, before any magnitude. */
    int magnitude;                    /* The power of ten of "K" or "million". */
    const ergo_unit_of_measure *unit; /* Or NULL. */
    bool is_aside; /* "(1984)" or "1984-": only among other numbers is it a negative one. */
} ergo_amount;

/* A number in a program's spelling, such as "-12.50". It is exact, unless it was printed from a
 * double: it has an exponent, or over 15 digits of which over four are decimal places. */
bool ergo_printed_number(const char *text, ergo_value *out);

bool ergo_spelt_amount(const char *text, ergo_way way, ergo_amount *out);

/* `value` gets the date in ISO form, with any time; one that has that form is left as it is.
 * *short_year is set if the year has two digits, and is then from 1930 to 2029. */
bool ergo_spelt_date(const char *text, ergo_way way, char value[ERGO_VALUE_BYTES],
                     bool *short_year);

/* "9:30", "9:30 pm" or "125:04:59.5": a time of day, or a span of time. */
typedef struct {
    int64_t milliseconds; /* If its first part is hours. */
    bool has_seconds, has_fraction;
    bool has_half; /* "am" or "pm" */
} ergo_clock;

bool ergo_spelt_clock(const char *text, ergo_clock *out);

/* "PT90M", "1h 30m", "2 days 03:00:00" or "45 min". */
bool ergo_spelt_duration(const char *text, ergo_value *out);

#endif
