/* Noun phrases: names, descriptions, pronouns and quantifiers. */
#ifndef ERGO_LOGIC_NOUN_PHRASES_H
#define ERGO_LOGIC_NOUN_PHRASES_H

#include "core/logic/referents.h"

/* What `scope` says of whatever the phrase stands for. */
const ergo_formula *ergo_read_noun_phrase(ergo_reader *reader, const ergo_phrase *phrase,
                                          ergo_position position, ergo_setting setting,
                                          ergo_scope scope);

/* That the setting's subject is what the phrase describes: "is a member who has paid". */
ergo_phrase_reader ergo_read_is_a;

/* The phrase after "there is". */
ergo_phrase_reader ergo_read_existence;

/* "only members" or "only Ann": whatever `scope` holds of is one of these. */
const ergo_formula *ergo_read_only(ergo_reader *reader, const ergo_phrase *phrase,
                                   ergo_setting setting, ergo_scope scope);

#endif
