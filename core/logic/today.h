/* Rules about days of the week, in a passage that says which day it is. */
#ifndef ERGO_LOGIC_TODAY_H
#define ERGO_LOGIC_TODAY_H

#include "core/logic/reader.h"

/* Whether a sentence is like "It is Sunday", and the question names no day of its own. The first
 * `n_passage` are the passage's. */
bool ergo_today_is_named(ergo_sentence *const *sentences, size_t count, size_t n_passage);

/* For "Sundays" or "the weekend" after "on" or "at" in a rule, that today is one. Else NULL. */
const ergo_formula *ergo_today_is(ergo_reader *reader, const char *preposition,
                                  const ergo_chart_phrase *days);

/* Whether the two nouns cannot be said of one day. */
bool ergo_days_differ(const char *a, const char *b);

#endif
