/* The words that a manifest teaches, in a question: names of values, and defined terms. */
#ifndef ERGO_QUESTION_TAUGHT_WORDS_H
#define ERGO_QUESTION_TAUGHT_WORDS_H

#include "core/question/question.h"
#include "core/store/glossary.h"

/* Add mentions of the values that the glossary names. */
void ergo_link_taught_values(ergo_arena *arena, ergo_question *q);

/* Whether the question has a taught name of the relation, or of one of its values. A graph with
 * more relations than can be shown must show this one. */
bool ergo_is_called_for(ergo_arena *arena, const ergo_question *q, uint32_t relation);

/* Once the labels are chosen: where the question says a defined term or a column's alias whole, the
 * words are that term's, and no longer those of any column, value or operation that resembles it.
 */
void ergo_prefer_defined_terms(ergo_arena *arena, ergo_question *q);

/* The words of all the terms that it says whole. */
ergo_word_set ergo_defined_words(const ergo_question *q);

/* Whether the candidate has the graph's role. One that was taught is a value of one column only. */
static inline bool ergo_candidate_holds(const ergo_graph *graph, const ergo_candidate *candidate,
                                        uint32_t role)
{
    return candidate->taught ? role == ergo_role(candidate->taught->relation, true)
                             : ergo_graph_holds(graph, candidate->term, role);
}

#endif
