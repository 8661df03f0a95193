/* What a passage leaves unsaid because its reader will supply it. */
#ifndef ERGO_LOGIC_ASSUMPTIONS_H
#define ERGO_LOGIC_ASSUMPTIONS_H

#include "core/logic/passage.h"
#include "core/logic/world.h"

/* "A student graduates if she passes. Ann has passed." Nothing says that Ann is a student.
 *
 * That is assumed if the passage never says of anyone that they are or are not one, says nothing
 * else of what Ann is, has rules for no other sort, and tells of Ann what the rule's condition
 * asks. With less than that it is only generous, so it proves nothing but keeps a verdict from
 * "open". */
void ergo_world_assume_sorts(ergo_world *world, const ergo_passage *passage);

/* The heads for which the rules are taken to be kept: those that a condition or a fact uses with no
 * "may" or "must". A fact does not count if that very deed is asked about. */
ergo_strings ergo_rules_kept(ergo_arena *arena, const ergo_passage *passage);

/* That each class which a formula speaks of in general has a member. */
const ergo_formula *ergo_classes_exist(ergo_arena *arena, const ergo_formula *formula);

/* Whether the referent fills a role, or owns what does. */
bool ergo_frame_concerns(const ergo_logic_frame *frame, const ergo_referent *referent);

/* Whether a fact says what the individual is; or, with `or_denied`, what it is not. */
bool ergo_has_sort(const ergo_passage *passage, const ergo_referent *referent, bool or_denied);

/* Whether WordNet says that a noun by which the individual is known is a kind of `sort`. */
bool ergo_is_kind_of(const ergo_passage *passage, const ergo_referent *it, const char *sort);

#endif
