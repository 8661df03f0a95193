/* The parts of ergo_count_misreadings(), each in the file of its name. */
#ifndef ERGO_GRAMMAR_MISREADING_KINDS_H
#define ERGO_GRAMMAR_MISREADING_KINDS_H

#include "core/grammar/leftovers.h"
#include "core/grammar/query.h"

typedef int ergo_misreadings(const ergo_question *question, const ergo_state *state,
                             const ergo_leftovers *left);
ergo_misreadings ergo_misread_things, ergo_misread_links, ergo_misread_amounts,
    ergo_misread_rankings;

bool ergo_has_step(const ergo_state *state, ergo_op op);

/* The words after "how many" and "number of". */
ergo_word_set ergo_counted_words(const ergo_question *question);

#endif
