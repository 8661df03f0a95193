/* Sentences that limit the rules before them. */
#ifndef ERGO_LOGIC_EXCEPTIONS_H
#define ERGO_LOGIC_EXCEPTIONS_H

#include "core/logic/reader.h"

/* After "However, interns need not": the rules before the `first` case no longer reach those whom
 * the cases from there on are about. Unless the sentence `contrasts`, that holds only for a rule
 * that says the opposite of a wider class. */
void ergo_narrow_earlier_rules(ergo_reader *reader, size_t first, bool contrasts);

/* "This does not apply to interns", of the rule just before. */
const ergo_formula *ergo_read_exemption(ergo_reader *reader, const ergo_chart_phrase *whom);

#endif
