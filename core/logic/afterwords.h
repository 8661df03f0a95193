/* Sentences that are about the rules before them: that they are kept, or that they are all. Each
 * function is given the passage so far, and the sentence that comes next. */
#ifndef ERGO_LOGIC_AFTERWORDS_H
#define ERGO_LOGIC_AFTERWORDS_H

#include "core/logic/passage.h"

/* Whether it adds nothing: "There are no exceptions", "That is not enough on its own". */
bool ergo_only_assures(const ergo_passage *passage, const ergo_sentence *text);

/* What "Nothing else is required" or "No payment is made before then" says of the last rule. */
ergo_converse ergo_converse_in(const ergo_passage *passage, const ergo_sentence *text);

/* Whether it is like "We will not pay for any other treatment", after a rule about when we will. */
bool ergo_denies_the_rest(const ergo_passage *passage, const ergo_sentence *text);

/* Whether the words have an "if", an "unless", an "or" or the like. */
bool ergo_has_condition(const ergo_lexeme *words, size_t count);

#endif
