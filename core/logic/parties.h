/* Who or what a rule and its case both mean, where they use different words or leave it out. */
#ifndef ERGO_LOGIC_PARTIES_H
#define ERGO_LOGIC_PARTIES_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Make "the tenant" and Tom one thing, where the passage says so, or where only rules speak of the
 * tenant, and the case says of Tom alone what they say of the tenant. Returns a step for each. */
ergo_proof_steps ergo_world_identify_parties(ergo_world *world, const ergo_passage *passage);

/* A rule's "a refund is given" is about the one person in the case, if there is one. And a case's
 * "withdrew" is the rule's "withdraws from the sale", if no other withdrawing is spoken of. */
void ergo_world_assume_roles(ergo_world *world, const ergo_passage *passage);

#endif
