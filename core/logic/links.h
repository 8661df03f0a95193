/* What the wording of two propositions says about how they bear on each other. */
#ifndef ERGO_LOGIC_LINKS_H
#define ERGO_LOGIC_LINKS_H

#include "core/logic/world.h"

/* Assert that the more detailed implies the less, that "must" implies "may", and that opposites
 * exclude each other. Amounts that must be the same amount get the same `quantity`.
 *
 * For the heads in `done`, the rules
 * are taken to be kept: what must happen does, and what happens may. */
void ergo_world_link(ergo_world *world, const ergo_strings *done);

#endif
