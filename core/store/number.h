/* Arithmetic on numbers that stays exact for as long as the result fits. Each function takes values
 * of the kind ERGO_NUMBER, and gives a missing value where there is no finite result. */
#ifndef ERGO_STORE_NUMBER_H
#define ERGO_STORE_NUMBER_H

#include "core/store/value.h"

/* An optional sign, digits with an optional point, and an optional exponent. */
bool ergo_number_parse(const char *text, ergo_value *out);

/* The same, for a number from 0 of up to 15 digits, written as ergo_number_format() writes it. */
bool ergo_whole_parse(const char *text, int64_t *out);

/* Up to ERGO_MAX_SCALE. */
int64_t ergo_power_of_ten(unsigned exponent);

/* `digits` / 10^`scale`. */
ergo_value ergo_number_decimal(int64_t digits, unsigned scale);

/* The number's digits at a scale. False if it is inexact, has more places, or would not fit. */
bool ergo_number_digits(ergo_value number, unsigned scale, int64_t *out);

void ergo_number_format(ergo_value number, char text[ERGO_FORMATTED_BYTES]);

/* The shortest decimal that reads back as `real`. */
ergo_value ergo_number_from_double(double real);
double ergo_number_to_double(ergo_value number);

/* To the 15 digits that a double is good for, if it is inexact. */
ergo_value ergo_number_tidy(ergo_value number);

/* As they are once tidied, so that a third times 3 is 1. */
int ergo_number_compare(ergo_value a, ergo_value b);

ergo_value ergo_number_add(ergo_value a, ergo_value b);
ergo_value ergo_number_negate(ergo_value a);
ergo_value ergo_number_multiply(ergo_value a, ergo_value b);
ergo_value ergo_number_divide(ergo_value a, ergo_value b);
ergo_value ergo_number_percent(ergo_value part, ergo_value whole);

/* A number as it is, and a duration as its seconds. */
ergo_value ergo_amount_of(ergo_value value);

/* Halves go away from zero. */
ergo_value ergo_number_round(ergo_value number, int64_t places);

/* A running sum, whose partial sums may pass 64 bits. All zeros is an empty one. */
typedef struct {
    __extension__ __int128 digits;
    unsigned scale;
    long double inexact; /* The part that `digits` could not take. */
    bool is_inexact;
} ergo_sum;

ergo_sum ergo_sum_of(ergo_value number);
void ergo_sum_merge(ergo_sum *sum, const ergo_sum *more);
void ergo_sum_add(ergo_sum *sum, ergo_value number);
ergo_value ergo_sum_result(const ergo_sum *sum);

#endif
