/* Reasons not to trust a verdict, though the solver gave it. */
#ifndef ERGO_LOGIC_DOUBTS_H
#define ERGO_LOGIC_DOUBTS_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Whether a sentence that was not read may be an exception to the others, or a fact may no longer
 * hold, or not yet. Then nothing may be proved. */
bool ergo_may_have_exception(const ergo_passage *passage);

/* Whether a premise says of a named class what another denies of one. */
bool ergo_may_clash(const ergo_passage *passage, size_t premise);

#endif
