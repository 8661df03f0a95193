/* Two ways to say one thing, with different verbs or roles: "may enter" and "is allowed in". */
#ifndef ERGO_LOGIC_PARAPHRASES_H
#define ERGO_LOGIC_PARAPHRASES_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Where the passage uses both ways, say each proposition in the other way too, and tie the two. */
void ergo_world_paraphrase(ergo_world *world, const ergo_passage *passage);

#endif
