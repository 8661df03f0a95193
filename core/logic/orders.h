/* Ordering puzzles: which things stand in a row, and how many places it has. */
#ifndef ERGO_LOGIC_ORDERS_H
#define ERGO_LOGIC_ORDERS_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Fill the world's orders, and mark the premises that only set the scene. Where the passage is not
 * plainly about one row of things, its places stay propositions like any other. */
void ergo_world_order(ergo_world *world, ergo_passage *passage);

#endif
