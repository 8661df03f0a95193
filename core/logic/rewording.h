/* Text put into the forms that the grammar has: set phrases, framing and lists. */
#ifndef ERGO_LOGIC_REWORDING_H
#define ERGO_LOGIC_REWORDING_H

#include "core/logic/sentences.h"

/* With the phrases of set_phrases.def replaced. */
ergo_lexemes ergo_reword(ergo_arena *arena, ergo_lexemes words);

/* Take out words that only say where a rule is from: "under this policy", "the lease says that". */
void ergo_framing_drop(ergo_sentence *sentence);

/* "To vote, you need a card" as "To vote, you need to have a card". */
ergo_sentence ergo_need_spelled_out(ergo_arena *arena, ergo_sentence sentence);

/* Make one sentence of each list and the words that lead into it. "if any of these apply: A; B"
 * becomes "if [ A ] or [ B ]". A list stays as it is if it is unclear how its items are joined. */
ergo_sentences ergo_lists_join(ergo_arena *arena, ergo_sentences sentences);

#endif
