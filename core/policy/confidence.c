#include "core/policy/confidence.h"

#include <math.h>

const char *ergo_term_name(size_t term)
{
    static const char *const names[] = {
#define TERM(name) #name,
#include "core/policy/terms.def"
#undef TERM
    };
    return names[term];
}

float ergo_confidence(const ergo_terms *weights, const ergo_terms *terms)
{
    double logit = 0;
    for (size_t i = 0; i < ERGO_CONFIDENCE_TERMS; i++)
        logit += weights->of[i] == 0 ? 0 : weights->of[i] * terms->of[i];
    return isnan(logit) ? 0 : (float)(1 / (1 + exp(-logit)));
}
