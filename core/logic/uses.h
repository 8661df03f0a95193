/* The parts of speech that a word could be, from WordNet and from its ending. */
#ifndef ERGO_LOGIC_USES_H
#define ERGO_LOGIC_USES_H

#include "core/logic/sentences.h"

/* Fill `word->uses`. A use costs more the rarer it is. */
void ergo_uses_find(ergo_arena *arena, ergo_lexeme *word, const char *passage);

/* The word's cheapest use as `part`, or NULL. */
const ergo_word_use *ergo_use_as(const ergo_lexeme *word, ergo_part_of_speech part);

/* The lemma of its cheapest use of all, or its text. */
const char *ergo_likeliest_lemma(const ergo_lexeme *word);

/* Whether the text has the word or phrase, and not as a part of a longer word. */
bool ergo_text_has_word(const char *passage, const char *word, bool any_case);

#endif
