/* Which words of the question a reading has accounted for. */
#ifndef ERGO_GRAMMAR_DEMANDS_H
#define ERGO_GRAMMAR_DEMANDS_H

#include "core/grammar/action.h"

/* Add the words that the step `g` accounts for to `state`, and move the step's cursor to them. */
void ergo_state_account(const ergo_question *question, ergo_state *state, ergo_subgraph *g);

/* The required words that the state has not accounted for. */
ergo_word_set ergo_state_unexplained(const ergo_question *question, const ergo_state *state);

/* The word of `words` nearest to `cursor`, or ERGO_NONE when there is none. */
uint32_t ergo_nearest_word(ergo_word_set words, uint32_t cursor);

/* The superlatives that ask for the action's highest value, if `direction` is 1, or its lowest. */
ergo_word_set ergo_ranking_words_toward(const ergo_question *q, const ergo_action *action,
                                        int direction);
/* The same, of the words that compare. */
ergo_word_set ergo_comparing_words_toward(const ergo_question *question, const ergo_action *action,
                                          int direction);

/* Whether the action takes cost minus budget, where the question says "under budget". */
bool ergo_reads_excess_for_shortfall(const ergo_question *question, const ergo_action *action);

/* ergo_turned_words(), for the column that the action ranks or compares. */
ergo_word_set ergo_words_turned_by(const ergo_question *question, const ergo_action *action);

/* What the words around its number suggest, for its column: "faster than" is below, for a time. */
ergo_comparator ergo_hinted_comparator(const ergo_question *question, const ergo_action *action);

#endif
