/* Places in an order: "older than Ann", "just before Bo", "third from the left". */
#ifndef ERGO_LOGIC_PLACES_H
#define ERGO_LOGIC_PLACES_H

#include "core/logic/reader.h"

/* That what `frame` is about has the place that the phrase gives. */
const ergo_formula *ergo_read_place(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_setting setting, const void *frame);

/* "two cars between the Ford and the Audi" */
const ergo_formula *ergo_read_spacing(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                      ergo_setting setting);

/* Give a frame the place that its verb tells, as "precedes" does, or "wins" in a race. */
void ergo_place_by_verb(const ergo_reader *reader, ergo_logic_frame *frame);

#endif
