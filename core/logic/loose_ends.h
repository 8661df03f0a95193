/* Whether a passage may settle more than its formulas do. If so, nothing may be called open. */
#ifndef ERGO_LOGIC_LOOSE_ENDS_H
#define ERGO_LOGIC_LOOSE_ENDS_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* Whether facts were not read whole, or have phrases that are like a rule's but not the same. */
bool ergo_has_loose_facts(const ergo_passage *passage, const ergo_world *world);

/* Whether there may be a rule about the claim that was missed or misread. */
bool ergo_has_loose_rules(const ergo_passage *passage, const ergo_world *world, size_t claim);

/* Whether it only sets the scene, or says what may be: "It sometimes fails for other reasons". */
bool ergo_settles_nothing(const ergo_premise *premise);

/* Whether the case sets one of its one or two rules going, and speaks to every part. If the claim
 * is still open, that is more often a misreading than what was meant. */
bool ergo_should_be_settled(const ergo_passage *passage, const ergo_world *world, size_t claim);

#endif
