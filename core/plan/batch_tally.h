/* Giving a tally all the rows of a batch.
 *
 * Counts and sums are made from vectors. For some other aggregates only a few rows can bear on the
 * result, such as the one with the highest value, and the tally is given only those. */
#ifndef ERGO_PLAN_BATCH_TALLY_H
#define ERGO_PLAN_BATCH_TALLY_H

#include "core/plan/slots.h"
#include "core/plan/tally.h"

/* `groups` [slots] has each one's group, or ERGO_NONE to leave it out. No two have the same. False
 * when the run must stop. */
bool ergo_batch_tally(ergo_batch *batch, const ergo_slots *slots, const uint32_t *groups,
                      ergo_tally *tally);

#endif
