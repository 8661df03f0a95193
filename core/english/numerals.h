/* Numbers, months and weekdays in words. */
#ifndef ERGO_ENGLISH_NUMERALS_H
#define ERGO_ENGLISH_NUMERALS_H

#include "core/english/words.h"

/* For an English name or its abbreviation, in any case: 1 for January, or for Monday. Else 0. */
long ergo_month_of(const char *text, size_t size);
long ergo_weekday_of(const char *text, size_t size);

/* 1000 for "thousand", and so on; 1 for any other word. */
double ergo_scale_of(const char *word);

/* Each of these reads from word `i`, and returns how many words it read. A whole number takes
 * ergo_read_numeral(), or digits, and then the two after it. */

/* How a number starts: "twenty-five", "zero", or the "a" or "half a" before "million". "One" counts
 * only where it is surely a number. */
uint32_t ergo_read_numeral(const ergo_words *words, size_t i, double *value);

/* Add "and a half" or "point five" to *value. */
uint32_t ergo_read_fraction(const ergo_words *words, size_t i, double *value);

/* With 2 in *value, "million three hundred and five thousand" makes it 2305000. */
uint32_t ergo_read_scales(const ergo_words *words, size_t first, double *value);

/* "seven", "twenty", "twenty-five". */
uint32_t ergo_read_under_hundred(const ergo_words *words, size_t i, double *value);

#endif
