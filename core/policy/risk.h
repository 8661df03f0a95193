/* Eq. 5: the chance that the final answer is wrong, given the steps up to one. The head is a
 * logistic regression over these features, and then one for each action. */
#ifndef ERGO_POLICY_RISK_H
#define ERGO_POLICY_RISK_H

#include "core/grammar/state.h"

enum { ERGO_STEP_RISK_FEATURES = 7, ERGO_RISK_FEATURES = ERGO_STEP_RISK_FEATURES + ERGO_OPS };

/* How the search stood after a step. */
typedef struct {
    float probability;      /* Of the step. */
    float path_probability; /* Of the steps so far. */
    int words_owed;         /* The required words that are still unexplained. */
    bool by_prior;
    const float *attention;
} ergo_step_record;

void ergo_risk_features(const ergo_state *state, const ergo_step_record *records, size_t step,
                        float out[ERGO_RISK_FEATURES]);

/* With no weights, it is one minus the probability of the steps that follow. */
float ergo_step_risk(const float *weights, const ergo_state *state, const ergo_step_record *records,
                     size_t step);

#endif
