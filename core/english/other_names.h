/* Other names for the values that data often holds in one form and a question in another: a country
 * for its people, and a letter for a sex. */
#ifndef ERGO_ENGLISH_OTHER_NAMES_H
#define ERGO_ENGLISH_OTHER_NAMES_H

#include "core/english/words.h"

/* All the names, separated by "|", for what these words name: "France|French". NULL if none. */
const char *ergo_other_names(const ergo_word *words, size_t count);

#endif
