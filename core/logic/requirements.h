/* Rules with no subject: what is needed for something, what is enough, and what a term means. */
#ifndef ERGO_LOGIC_REQUIREMENTS_H
#define ERGO_LOGIC_REQUIREMENTS_H

#include "core/logic/reader.h"

/* "Passing the test is necessary for joining", "Winning guarantees a place", "A senior means ..."
 */
const ergo_formula *ergo_read_requirement(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting);

/* That whoever may do a thing or does it, as ergo_read_may_or_does() gave, has met a condition. Or
 * the converse, if nothing else is needed. */
const ergo_formula *ergo_require(ergo_reader *reader, const ergo_formula *may_or_does,
                                 const ergo_formula *met);

void ergo_keep_demand(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_referent *subject,
                      bool forbidden);

/* "meets both conditions": said of the setting's subject, and of the one demand.
 */
const ergo_formula *ergo_read_compliance(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                         ergo_setting setting);

#endif
