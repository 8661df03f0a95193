/* The counterfactual prior: which branch of a question to answer next (the decomposition paper's
 * Eq. 2 and 9).
 *
 * Training replays its episodes in their other orders, and counts which kind of step did better
 * than which other. A kind is what carries from graph to graph: the operation, and the sizes of the
 * frontier and of the fan-out. The numbers of the kinds are part of the policy's file format. */
#ifndef ERGO_POLICY_PRIOR_H
#define ERGO_POLICY_PRIOR_H

#include "core/policy/heads.h"

enum { ERGO_FAN_OUT_CLASSES = 10, ERGO_STEP_KINDS = 4 * ERGO_FAN_OUT_CLASSES };

/* All zeros never chooses. */
typedef struct {
    double threshold; /* φ */
    double least;     /* Two kinds must have differed so often. */
    float wins[ERGO_STEP_KINDS][ERGO_STEP_KINDS];
} ergo_prior;

/* The kind of an action that brings a name in as a branch, or ERGO_NONE for any other. *fan_out
 * gets the number of edges that the name has for it. */
uint32_t ergo_step_kind(const ergo_question *question, const ergo_state *state,
                        const ergo_action *action, size_t *fan_out);

/* Where the network would go on with any of several names, and the table prefers some of them to
 * others, give the unbeaten names' actions the others' probability. Returns those names as a bit
 * for each subgraph's id, or 0 if it decides nothing. */
uint64_t ergo_prior_choose(const ergo_prior *prior, const ergo_question *question,
                           const ergo_state *state, const ergo_actions *actions,
                           ergo_judgement *verdicts);

#endif
