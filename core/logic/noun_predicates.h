/* Noun phrases that say what something is, that it exists, or that nothing else will do. */
#ifndef ERGO_LOGIC_NOUN_PREDICATES_H
#define ERGO_LOGIC_NOUN_PREDICATES_H

#include "core/logic/reader.h"

/* That the setting's subject is what the phrase describes: "is a member who has paid". If the
 * context is not NULL, the phrase is a list of cases, as after "only" or "except". */
ergo_phrase_reader ergo_read_is_a;

/* The phrase after "there is". */
ergo_phrase_reader ergo_read_existence;

/* "only members" or "only Ann": whatever `scope` holds of is one of these. */
const ergo_formula *ergo_read_only(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                   ergo_setting setting, ergo_scope scope);

#endif
