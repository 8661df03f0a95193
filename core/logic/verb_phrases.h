/* What is said of a subject: auxiliaries, denial and lists, around a frame. */
#ifndef ERGO_LOGIC_VERB_PHRASES_H
#define ERGO_LOGIC_VERB_PHRASES_H

#include "core/logic/reader.h"

/* A verb phrase, a predicate or a noun's modifier, said of the setting's subject. The context is
 * NULL, or points to the referent that is its missing object. */
ergo_phrase_reader ergo_read_verb_phrase;

/* That the subject may do a thing, or does it: what "to vote, you must ..." sets a condition on. */
const ergo_formula *ergo_read_may_or_does(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting);

/* Take an auxiliary into the setting. True if it denies what follows, as "unable to" does. */
bool ergo_take_auxiliary(ergo_reader *reader, const ergo_chart_phrase *auxiliary,
                         ergo_setting *setting);

/* Set `episodic` and `modal` from a clause's verb phrase, before its subject is read. */
void ergo_take_tense(const ergo_chart_phrase *phrase, ergo_setting *setting);

/* Keep the phrase for a later "does not" to stand for. */
void ergo_keep_antecedent(ergo_reader *reader, const ergo_chart_phrase *phrase,
                          ergo_setting setting);

#endif
