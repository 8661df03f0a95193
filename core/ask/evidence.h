/* The triples of the graph that show why rows are among a step's answers. */
#ifndef ERGO_ASK_EVIDENCE_H
#define ERGO_ASK_EVIDENCE_H

#include "core/ask/result.h"
#include "core/plan/run.h"

static inline ergo_evidence ergo_fact(uint32_t from, uint32_t role, uint32_t to)
{
    const bool inverse = ergo_role_is_inverse(role);
    return (ergo_evidence){inverse ? to : from, ergo_role_relation(role), inverse ? from : to,
                           false, 0};
}

/* Give the step up to `most` triples, for the `listed` rows of an operation that has been run. An
 * absence has none. Its cost is bounded; where it covers only some rows, it sets `is_sampled`. */
void ergo_add_evidence(ergo_run *run, const ergo_operation *operation, const ergo_u32s *listed,
                       size_t most, ergo_step *step);

#endif
