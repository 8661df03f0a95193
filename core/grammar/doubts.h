/* Signs that a reading is not what was asked, beyond the words that it leaves. Each is a count. */
#ifndef ERGO_GRAMMAR_DOUBTS_H
#define ERGO_GRAMMAR_DOUBTS_H

#include "core/grammar/leftovers.h"

typedef struct {
    int contrary;       /* Steps that do the opposite of a word: above zero for "negative". */
    int ungrounded;     /* It has an unknown word, and takes nothing that any word names. */
    int unsaid_flags;   /* Yes-or-no columns that no word names, so that either may be meant. */
    int unsaid_outputs; /* Columns that it shows, though no word names them. */
    int partly_said;    /* Columns of which the question has a third of the name, at most. */
    int stand_ins; /* Measures of a column that no word names, where the word is unknown: "total
                      tax". */
    int keys_left; /* Columns that are named after "by" or "per", and not used. */
    int numbers_left;
    int repeats_counted; /* It counts rows, though "how many" is of a column whose values repeat. */
    int parts_left; /* Words that it leaves, though they are a small part of a column's name. */
    int other_form; /* It gives no number for "how many", or no yes or no for "did". */
    int kindred;    /* Values that it takes from a word which is only akin to them. */
    int conditions_lost; /* Of the earlier query: those that a follow-up neither keeps nor drops, */
    int unsaid_drops;    /* and those that it drops, though it neither names nor replaces them. */
    int earlier_ignored; /* There is an earlier query, and it takes nothing of it. */
} ergo_doubts;

ergo_doubts ergo_state_doubts(const ergo_question *question, const ergo_state *state,
                              const ergo_leftovers *left);

/* The words that come before the name of a key: "by", "per", and an "and" soon after one. */
ergo_word_set ergo_key_words(const ergo_question *question, ergo_word_class openers);

#endif
