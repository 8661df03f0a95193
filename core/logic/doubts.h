/* Reasons not to trust a verdict, though the solver gave it. */
#ifndef ERGO_LOGIC_DOUBTS_H
#define ERGO_LOGIC_DOUBTS_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Whether a sentence that was not read may be an exception to the others. */
bool ergo_may_have_exception(const ergo_passage *passage);

/* Whether the passage may settle more than its formulas do: if it was not read whole, or has
 * phrases that are alike but not the same, or a fact that no rule seems to use. Then nothing may be
 * called open. */
bool ergo_may_say_more(const ergo_passage *passage, const ergo_world *world);

#endif
