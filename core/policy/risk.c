#include "core/policy/risk.h"

#include <math.h>
#include <string.h>

static float log_odds(float p)
{
    p = fminf(fmaxf(p, 1e-4f), 1 - 1e-4f);
    return logf(p / (1 - p));
}

void ergo_risk_features(const ergo_state *state, const ergo_step_record *records, size_t step,
                        float out[ERGO_RISK_FEATURES])
{
    const ergo_subgraph *g = state->steps[step];
    const float features[ERGO_STEP_RISK_FEATURES] = {
        1,
        log_odds(records[step].probability),
        log_odds(records[step].path_probability),
        g->members.count == 0,
        log1pf((float)g->members.count) / 5,
        (float)ERGO_MIN(step, 4) / 2,
        (float)ERGO_MIN(records[step].words_owed, 2),
    };
    memset(out, 0, ERGO_RISK_FEATURES * sizeof *out);
    memcpy(out, features, sizeof features);
    out[ERGO_STEP_RISK_FEATURES + g->made_by.op] = 1;
}

float ergo_step_risk(const float *weights, const ergo_state *state, const ergo_step_record *records,
                     size_t step)
{
    float features[ERGO_RISK_FEATURES], logit = 0, rest = 1;
    if (!weights) {
        for (size_t i = step + 1; i < state->n_steps; i++)
            rest *= records[i].probability;
        return 1 - rest;
    }
    ergo_risk_features(state, records, step, features);
    for (size_t i = 0; i < ERGO_RISK_FEATURES; i++)
        logit += weights[i] * features[i];
    return 1 / (1 + expf(-logit));
}
