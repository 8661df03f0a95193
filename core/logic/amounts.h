/* Amounts and thresholds: "over 50 euros", "for at least two years", "before 5 pm". */
#ifndef ERGO_LOGIC_AMOUNTS_H
#define ERGO_LOGIC_AMOUNTS_H

#include "core/logic/reader.h"

/* How the amount that `frame` names compares with the phrase, an amount or a bare quantity. */
const ergo_formula *ergo_read_threshold(ergo_reader *reader, const ergo_phrase *phrase,
                                        ergo_frame frame, ergo_setting setting);

#endif
