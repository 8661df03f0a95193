/* "if", "only if", "unless" and "otherwise". */
#ifndef ERGO_LOGIC_CONDITIONS_H
#define ERGO_LOGIC_CONDITIONS_H

#include "core/logic/reader.h"

const ergo_formula *ergo_read_conditional(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting);

/* "Otherwise ..." and "In that case ...", of the rule just before. */
const ergo_formula *ergo_read_otherwise(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting);

#endif
