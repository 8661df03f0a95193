/* Eq. 5: the chance that the final answer is wrong, given the steps up to one. The head is a
 * logistic regression, and the order of its features is part of the policy's file format. */
#include <math.h>
#include <string.h>

#include "core/ask/search.h"

static float log_odds(float p)
{
    p = fminf(fmaxf(p, 1e-4f), 1 - 1e-4f);
    return logf(p / (1 - p));
}

void ergo_risk_features(const ergo_path *path, size_t step, float out[ERGO_RISK_FEATURES])
{
    const ergo_subgraph *g = path->state.steps[step];
    const float features[] = {
        1,
        log_odds(path->step_probabilities[step]),
        log_odds(path->probabilities[step]),
        g->members.count == 0,
        log1pf((float)g->members.count) / 5,
        (float)ERGO_MIN(step, 4) / 2,
        (float)ERGO_MIN(path->words_owed[step], 2),
    };
    _Static_assert(ERGO_COUNT(features) + ERGO_OPS == ERGO_RISK_FEATURES, "it is in the format");
    memset(out, 0, ERGO_RISK_FEATURES * sizeof *out);
    memcpy(out, features, sizeof features);
    out[ERGO_COUNT(features) + g->made_by.op] = 1;
}

float ergo_step_risk(const ergo_path *path, size_t step)
{
    float features[ERGO_RISK_FEATURES], logit = 0, rest = 1;
    if (!path->risk_weights) {
        for (size_t i = step + 1; i < path->state.n_steps; i++)
            rest *= path->step_probabilities[i];
        return 1 - rest;
    }
    ergo_risk_features(path, step, features);
    for (size_t i = 0; i < ERGO_RISK_FEATURES; i++)
        logit += path->risk_weights[i] * features[i];
    return 1 / (1 + expf(-logit));
}
