/* Whether a verdict is about the case that the passage tells of. A proof that passes over the case
 * has most likely misread the question. */
#ifndef ERGO_LOGIC_RELEVANCE_H
#define ERGO_LOGIC_RELEVANCE_H

#include "core/logic/passage.h"

/* The sentences that were not read, less those that only set a scene. */
size_t ergo_count_unread(const ergo_passage *passage);

/* For a proof that the claim with this `text` holds or fails. In a puzzle about an order, one
 * sentence may well do. */
bool ergo_proof_misses_case(const ergo_passage *passage, size_t claim, const char *text,
                            const ergo_proof *proof, bool of_order);

/* Whether the claim may be about something that the passage has in other words, so that it cannot
 * be called open: "the parcel" where no sentence has one, or "life members" after "life members of
 * the society". */
bool ergo_may_be_renamed(const ergo_passage *passage, size_t claim);

#endif
