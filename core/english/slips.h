/* Telling a slip of the finger from another word. */
#ifndef ERGO_ENGLISH_SLIPS_H
#define ERGO_ENGLISH_SLIPS_H

#include <stdbool.h>

/* Whether `typed` is surely `meant`, with two letters swapped, one doubled or left out, or a wrong
 * key. Names that are truly different tend to differ in their first letter, their ending or a
 * vowel, as Daniel and Daniela or Jensen and Jansen do, so none of those is a slip. */
bool ergo_is_slip(const char *typed, const char *meant);

#endif
