/* Words that speak of all of something's rows at once: "never", "only", "both", "all".
 *
 * A policy reads "which customers never used chat" as it does "which tickets are not by chat". But
 * a customer has many tickets, and one that is not by chat does not settle it. These functions give
 * such a query the meaning that its words have. Each gives NULL if the query cannot have it. */
#ifndef ERGO_GRAMMAR_QUANTIFIERS_H
#define ERGO_GRAMMAR_QUANTIFIERS_H

#include "core/grammar/action.h"

/* The rows from which the action is to list or count its column's `value`. They are its source's
 * own, unless the question quantifies. */
const ergo_operation *ergo_quantified_rows(const ergo_taking *t, const ergo_expr *value);

/* Whether a yes-or-no question asks about every row, and not about any. */
bool ergo_asks_of_all(const ergo_question *question);

/* The answer to such a question: that no row is an exception. */
const ergo_operation *ergo_holds_of_all(const ergo_taking *t);

#endif
