/* A rule may be set aside in words that logic does not tie to it: "Adults pay. Pensioners get in
 * free." It takes common sense to see that, so a sentence that leads nowhere is reason for doubt.
 */
#ifndef ERGO_LOGIC_OVERRIDES_H
#define ERGO_LOGIC_OVERRIDES_H

#include "core/logic/passage.h"

/* If so, the claim may not be said to follow. */
bool ergo_may_be_overridden(const ergo_passage *passage, size_t claim);

#endif
