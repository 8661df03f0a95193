/* Noun phrases: names, descriptions, pronouns and quantifiers. */
#ifndef ERGO_LOGIC_NOUN_PHRASES_H
#define ERGO_LOGIC_NOUN_PHRASES_H

#include "core/logic/referents.h"

/* What `scope` says of whatever the phrase stands for. */
const ergo_formula *ergo_read_noun_phrase(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_position position, ergo_setting setting,
                                          ergo_scope scope);

#endif
