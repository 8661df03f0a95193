/* A whole tree as one terse English phrase, for the verifier; and the parts that the rows of
 * actions make it from. A trained policy depends on these exact frames. */
#ifndef ERGO_GRAMMAR_PARAPHRASE_H
#define ERGO_GRAMMAR_PARAPHRASE_H

#include "core/grammar/action.h"

const char *ergo_paraphrase(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g);

/* Without articles and quotation marks, which cost tokens and tell nothing. */
const char *ergo_tersely(ergo_arena *arena, const char *text);

/* What an action reads: its label, the groups' measure, or the members themselves. */
const char *ergo_paraphrase_subject(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action);

/* What it takes beside its source: another subgraph, a number or a piece of text. */
const char *ergo_paraphrase_operand(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action);

/* Where its role leads from `from`: "director of X", "film with director X". */
const char *ergo_paraphrase_walk(ergo_arena *arena, const ergo_question *q,
                                 const ergo_action *action, const char *from);

/* Wordings that several actions share: "X, with year after 1990"; "X and its price"; "total price
 * of X"; "how many X". */
const char *ergo_word_as_condition(ergo_arena *arena, const ergo_question *q,
                                   const ergo_action *action, const char *source);
const char *ergo_word_after_source(ergo_arena *arena, const ergo_question *q,
                                   const ergo_action *action, const char *source);
const char *ergo_word_before_source(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action, const char *source);

#endif
