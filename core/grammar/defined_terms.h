/* Defined terms in the search. A policy knows them only as columns, so whatever else is true of
 * them is enforced here: above all, that a measure is worked out for groups and never added up. */
#ifndef ERGO_GRAMMAR_DEFINED_TERMS_H
#define ERGO_GRAMMAR_DEFINED_TERMS_H

#include "core/grammar/query.h"

/* False if the action would misuse a measure, or take a column in place of the term that was said.
 */
bool ergo_suits_definitions(const ergo_question *q, const ergo_action *action);

/* The aggregate to take of a value, for a tally. */
const char *ergo_tally_function(const ergo_taking *t, const ergo_expr *value);

/* Whether a measure is among the columns that a query shows of its rows; and if so, those measures
 * for each group of the other columns. */
bool ergo_query_shows_measure(const ergo_graph *graph, const ergo_query *query);
const ergo_operation *ergo_shown_groups(const ergo_taking *t, const ergo_query *query);

/* The words of the terms that the question says and the state does not use. */
ergo_word_set ergo_terms_left(const ergo_question *q, const ergo_state *state);

#endif
