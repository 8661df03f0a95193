/* The words of a question that a reading made nothing of, by what they seem to be. */
#ifndef ERGO_GRAMMAR_LEFTOVERS_H
#define ERGO_GRAMMAR_LEFTOVERS_H

#include "core/grammar/state.h"

typedef struct {
    ergo_word_set values;  /* They name a value or a thing, whole. */
    ergo_word_set labels;  /* They name a column or a class. */
    ergo_word_set cues;    /* They call for an operation. */
    ergo_word_set unknown; /* They mean something, and are like nothing in the graph. */
    int unsaid;            /* Columns that it takes, though no word resembles or fills them. */
} ergo_leftovers;

ergo_leftovers ergo_state_leftovers(const ergo_question *question, const ergo_state *state);

#endif
