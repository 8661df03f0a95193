/* What of a request must be looked up in a live database, before it can be read. */
#ifndef ERGO_ASK_LIVE_NAMES_H
#define ERGO_ASK_LIVE_NAMES_H

#include "core/question/question.h"
#include "core/remote/lookup.h"

/* Add the words that may be part of a name, and the rows that the sample takes them for. `q` has
 * been read by the sample, without its `pins`. */
void ergo_seek_names(ergo_arena *arena, const ergo_question *q, const ergo_pin *pins, size_t n_pins,
                     ergo_sought *sought);

#endif
