/* Clauses: a subject, and what is said of it. */
#ifndef ERGO_LOGIC_CLAUSES_H
#define ERGO_LOGIC_CLAUSES_H

#include "core/logic/reader.h"

ergo_phrase_reader ergo_read_clause;

/* A scope: the verb phrase that is the context, said of `referent`. */
const ergo_formula *ergo_say_of(ergo_reader *reader, ergo_referent *referent, ergo_setting setting,
                                const void *context);

/* The "it" of "it rains" and "it is Sunday". */
bool ergo_is_empty_subject(const ergo_chart_phrase *subject, const ergo_chart_phrase *said);

#endif
