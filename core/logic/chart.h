/* A chart parser: the cheapest tree that syntax.h's rules give for the whole of a sentence. */
#ifndef ERGO_LOGIC_CHART_H
#define ERGO_LOGIC_CHART_H

#include "core/logic/formula.h"
#include "core/logic/syntax.h"

enum { ERGO_MAX_SENTENCE_WORDS = 80, ERGO_MAX_PARTS = 4 };

typedef struct ergo_chart_phrase {
    ergo_category category; /* Of the rule that built it; ERGO_SAME leaves no trace. */
    ergo_construction construction;
    const ergo_lexeme *words;
    size_t count;
    unsigned form;
    const ergo_word_use *use; /* Of a noun, verb, adjective or adverb. */
    const struct ergo_chart_phrase *parts[ERGO_MAX_PARTS];
} ergo_chart_phrase;

/* NULL if there is no tree, if the sentence is too long, or once `*effort` is spent. Each rule that
 * is tried takes one from it. The tree is in `arena`, and borrows `words`. `verbs` are the lemmas
 * that the passage has already used as verbs, and so likely will again. `loosely` lets a few words
 * that have no logic in them stand unparsed. */
const ergo_chart_phrase *ergo_chart_parse(ergo_arena *arena, const ergo_lexeme *words, size_t count,
                                          ergo_category goal, const ergo_strings *verbs,
                                          bool loosely, long *effort);

#endif
