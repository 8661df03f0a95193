/* One frame for the several ways of saying a thing: "is given a key" and "gets a key". */
#ifndef ERGO_LOGIC_SYNONYMS_H
#define ERGO_LOGIC_SYNONYMS_H

#include "core/english/lexicon.h"
#include "core/logic/formula.h"

#define ERGO_RECIPIENT "to whom"

/* "get" for "receive"; otherwise the lemma itself. */
const char *ergo_usual_verb(ergo_arena *arena, const char *lemma);
/* "fee" for "charge". */
const char *ergo_usual_noun(ergo_arena *arena, const char *lemma);

/* Give the frame its usual head and roles. True if it is then to be denied, as for "lacks". */
bool ergo_frame_normalise(ergo_arena *arena, ergo_logic_frame *frame);

bool ergo_role_says_when(const ergo_role *role);
/* The "in a storm" of "The gate is shut in a storm", which does not say that it is shut now. */
bool ergo_role_may_be_condition(const ergo_logic_frame *frame, const ergo_role *role);

/* Whether what a rule concludes holds only with this role. */
bool ergo_role_limits(const ergo_logic_frame *frame, const ergo_role *role);

/* Whether "a b" is a phrase of the class. */
bool ergo_words_pair(const char *a, const char *b, ergo_word_class class);

/* "submits it late" is "submits it, and it is late", and "on time" is "not late". NULL for a frame
 * with neither. */
const ergo_formula *ergo_frame_timeliness(ergo_arena *arena, const ergo_logic_frame *frame);

#endif
