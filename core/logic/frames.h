/* A verb or an adjective with its objects and other complements, as a frame. */
#ifndef ERGO_LOGIC_FRAMES_H
#define ERGO_LOGIC_FRAMES_H

#include "core/logic/reader.h"

/* The phrase is said of the setting's subject, and has no auxiliary, "not" or "and" outermost.
 * `gap`, if not NULL, is the object that a relative clause leaves out. */
const ergo_formula *ergo_read_frame(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_setting setting, ergo_referent *gap);

/* That the setting's subject does `verb` to the object. */
const ergo_formula *ergo_read_with_verb(ergo_reader *reader, const char *verb,
                                        const ergo_chart_phrase *object, ergo_setting setting);

#endif
