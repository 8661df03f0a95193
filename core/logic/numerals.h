/* Numbers, sums, times of day and dates, each made into one lexeme. */
#ifndef ERGO_LOGIC_NUMERALS_H
#define ERGO_LOGIC_NUMERALS_H

#include "core/logic/sentences.h"

/* The units of a time of day, in minutes; and of a day of the year, as 100 * month + day. */
#define ERGO_UNIT_CLOCK "o'clock"
#define ERGO_UNIT_DATE "date"

/* Whether the word is a number in digits or in letters. */
bool ergo_is_numeral(const ergo_lexeme *word);

/* Join and mark the numbers among the words, in place. Returns how many words are left. */
size_t ergo_numerals_join(ergo_arena *arena, ergo_lexeme *words, size_t count);

/* The unit in which amounts of `unit` are compared, with *value converted to it. */
const char *ergo_unit_convert(const char *unit, double *value);

#endif
