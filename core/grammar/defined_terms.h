/* Defined terms in the search. A policy knows them only as columns, so whatever else is true of
 * them is enforced here: above all, that a measure is worked out for groups and never added up. */
#ifndef ERGO_GRAMMAR_DEFINED_TERMS_H
#define ERGO_GRAMMAR_DEFINED_TERMS_H

#include "core/grammar/query.h"

/* False if the action would misuse a measure, or take a column in place of the term that was said.
 */
bool ergo_suits_definitions(const ergo_question *q, const ergo_state *state,
                            const ergo_action *action);

/* How many defined measures the state tallies. The question has them as plain columns. */
uint32_t ergo_measures_taken(const ergo_question *q, const ergo_state *state);

/* A reading's text, with the aliases that the question has in place of their columns' labels. */
const char *ergo_in_words_asked(ergo_arena *arena, const ergo_question *q, const char *text);

/* The aggregate to take of a value, for a tally. */
const char *ergo_tally_function(const ergo_taking *t, const ergo_expr *value);

/* Whether a measure is among the columns that a query shows of its rows; and if so, those measures
 * for each group of the other columns. */
bool ergo_query_shows_measure(const ergo_graph *graph, const ergo_query *query);
const ergo_operation *ergo_shown_groups(const ergo_taking *t, const ergo_query *query);

/* The words of the terms that the question says and the state does not use. */
ergo_word_set ergo_terms_left(const ergo_question *q, const ergo_state *state);

#endif
