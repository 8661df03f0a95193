/* An amount of the question, as a column counts it: "2 km" among metres, "5 million" among
 * millions, "5%" among fractions. */
#ifndef ERGO_GRAMMAR_OWN_UNITS_H
#define ERGO_GRAMMAR_OWN_UNITS_H

#include "core/grammar/action.h"

/* One `end` of the amount, to compare with `value`. NULL if their units measure different things,
 * or if the amount is outside a column that states no unit, and so is likely to be in another. */
const ergo_expr *ergo_in_own_unit(const ergo_taking *t, const ergo_expr *value,
                                  const ergo_quantity *amount, ergo_value end);

/* Whether `word` is a unit of what the column measures, but not the one that it is in. */
bool ergo_has_other_unit(const ergo_relation *column, const char *word);

#endif
