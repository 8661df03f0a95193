/* Exact values: what a term of the graph stands for, and what a plan computes.
 *
 * A number is a 64-bit integer with up to 18 decimal places, so 0.10 + 0.20 is 0.3. Only a number
 * that does not fit, such as 1e30 or a third, is a double. A date is a period as long as it was
 * written: a year, a quarter, a month, a week, a day, or a second with its offset from UTC. */
#ifndef ERGO_STORE_VALUE_H
#define ERGO_STORE_VALUE_H

#include "core/base/names.h"

/* The numbers are in built files. */
typedef enum {
    ERGO_NODE,
    ERGO_NUMBER,
    ERGO_DATE,
    ERGO_STRING,
    ERGO_BOOLEAN,
    ERGO_TIME, /* Of day. */
    ERGO_DURATION,
    ERGO_MISSING, /* No term has this kind. */
} ergo_term_kind;

/* A set of kinds. */
typedef uint8_t ergo_kinds;
#define ERGO_KIND(kind) ((ergo_kinds)(1u << (kind)))

/* Longest first. */
typedef enum { ERGO_YEAR, ERGO_QUARTER, ERGO_MONTH, ERGO_WEEK, ERGO_DAY, ERGO_SECOND } ergo_period;

enum {
    ERGO_MAX_SCALE = 18,
    ERGO_INEXACT = 255, /* In place of a scale. */
    ERGO_NO_OFFSET = INT16_MIN,
    ERGO_FORMATTED_BYTES = 48,
    ERGO_DAY_SECONDS = 86400,
};

typedef struct {
    union {
        int64_t digits;       /* An exact number is digits / 10^scale. */
        double real;          /* An inexact one. */
        int64_t seconds;      /* A date's start by its own clock, from 1970; a time's, from 0:00. */
        int64_t milliseconds; /* A duration. A month is a twelfth of the mean year. */
        int64_t truth;        /* 0 or 1. */
        const char *text;     /* A string, or a node's label. Borrowed. */
    };
    uint32_t term; /* The graph's term that it was read from, or ERGO_NONE. */
    uint8_t kind;  /* An ergo_term_kind. */
    union {
        uint8_t scale;
        uint8_t period; /* An ergo_period. */
        uint8_t place;  /* From 1 for the name of a weekday or month, which sorts by it. */
    };
    int16_t offset; /* Of a date, in minutes east of UTC; or ERGO_NO_OFFSET. */
} ergo_value;

static inline ergo_value ergo_value_of(ergo_term_kind kind, int64_t digits)
{
    return (ergo_value){
        .digits = digits, .term = ERGO_NONE, .kind = (uint8_t)kind, .offset = ERGO_NO_OFFSET};
}

static inline ergo_value ergo_missing(void)
{
    return ergo_value_of(ERGO_MISSING, 0);
}

static inline ergo_value ergo_string(const char *text)
{
    return (ergo_value){.text = text, .term = ERGO_NONE, .kind = ERGO_STRING};
}

static inline bool ergo_is_true(ergo_value value)
{
    return value.kind == ERGO_BOOLEAN && value.truth;
}

/* "node", "number", "date", "string", "boolean", "time" or "duration". */
const char *ergo_datatype_name(ergo_term_kind kind);

/* Read the whole of `text` as a value of this kind. A string or a node borrows it.
 *
 *     number     -12.50  1e-7
 *     date       2019  2019-Q1  2019-03  2019-W07  2019-03-14  2019-03-14T09:30:00+01:00
 *     boolean    yes  no
 *     time       09:30  09:30:15
 *     duration   P1Y6M  P2W  PT1H30M  -PT0.5S */
bool ergo_value_parse(ergo_term_kind kind, const char *text, ergo_value *out);

/* The one text that the value reads back from. It lies in `buffer`, or is the value's own. A
 * missing value gives "". */
const char *ergo_value_format(ergo_value value, char buffer[ERGO_FORMATTED_BYTES]);

/* Whether the values can be compared, and if so -1, 0 or 1. Two dates are compared over the longer
 * of their periods, so a day equals its month; two instants, in UTC. A date meets a number as its
 * year, and a time as its time of day. A node meets a string by its label. */
bool ergo_value_compare(ergo_value a, ergo_value b, int *order);

/* The order of a sort, in which any two values have a place. Values that mean the same tie, and so
 * do nodes with one label. Among dates a number is a year. Text comes after both, and missing
 * values last. */
int ergo_value_order(ergo_value a, ergo_value b);

/* Whether they are one value, as two instants with different offsets are not; and a hash that
 * agrees. */
bool ergo_value_same(ergo_value a, ergo_value b);
uint64_t ergo_value_hash(uint64_t seed, ergo_value value);

#endif
