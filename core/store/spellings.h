/* Numbers and dates as people and spreadsheets spell them: "$1,234.50", "17-May-2001". */
#ifndef ERGO_STORE_SPELLINGS_H
#define ERGO_STORE_SPELLINGS_H

#include <stdbool.h>

enum { ERGO_VALUE_BYTES = 64 };

/* Which of two ways to read "1,234" or "01/02/2024". */
typedef enum {
    ERGO_UNSETTLED,
    ERGO_POINT = 1, /* The decimal mark. */
    ERGO_COMMA = 2,
    ERGO_MONTH_FIRST = 1,
    ERGO_DAY_FIRST = 2,
} ergo_way;

/* *unit gets a bit for the number's currency sign or "%", or 0. */
bool ergo_spelt_number(const char *text, ergo_way way, double *value, unsigned *unit);

/* `value` gets the date in ISO form, with any time. *short_year is set if the year has two digits.
 */
bool ergo_spelt_date(const char *text, ergo_way way, char value[ERGO_VALUE_BYTES],
                     bool *short_year);

#endif
