/* Who is meant: by a name, by "the" something, or by a pronoun. */
#ifndef ERGO_LOGIC_REFERENTS_H
#define ERGO_LOGIC_REFERENTS_H

#include "core/logic/reader.h"

/* A copy of `draft` in the arena. If memory runs out, the sentence fails and this is NULL. */
ergo_referent *ergo_referent_keep(ergo_reader *reader, const ergo_referent *draft);

void ergo_referent_mention(ergo_reader *reader, ergo_referent *referent, bool subject);

/* The earlier referent that a name or a definite phrase means, or NULL if it is new. */
ergo_referent *ergo_referent_find(ergo_reader *reader, const ergo_referent *draft);
/* The "a 10% discount" of a rule, for a later "the discount". NULL unless just one kind fits. */
ergo_referent *ergo_granted_kind(const ergo_reader *reader, const ergo_referent *draft);

typedef enum { ERGO_AS_SUBJECT, ERGO_AS_OBJECT, ERGO_AS_OWNER } ergo_position;

/* NULL, with the sentence failed, unless one referent is plainly meant. */
ergo_referent *ergo_pronoun_resolve(ergo_reader *reader, const ergo_chart_phrase *pronoun,
                                    ergo_position position, ergo_setting setting);

/* The one individual with this name, such as "I", or the "it" that rains. */
ergo_referent *ergo_referent_fixed(ergo_reader *reader, const char *name, bool person);

/* Bind a variable over the whole statement, as "a member" is in "If a member pays, she votes". */
void ergo_referent_hoist(ergo_reader *reader, ergo_referent *variable);

/* What "one" or "none" stands for: the kind that was last spoken of. NULL, with the sentence
 * failed, if there is none. */
ergo_referent *ergo_last_kind(ergo_reader *reader);

#endif
