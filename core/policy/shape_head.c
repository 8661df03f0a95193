#include "core/policy/shape_head.h"

#include <math.h>

static const float least_log_chance = -6; /* Of one part, so that no part outweighs all else. */

ergo_shapes ergo_foresee_shape(const ergo_policy *policy, const float *states)
{
    ergo_shapes shapes = {0};
    if (!policy->shape.weight)
        return shapes;
    float logits[ERGO_SHAPE_PARTS * ERGO_SHAPE_COUNTS];
    ergo_dense_apply(&policy->shape, states, logits);
    for (size_t part = 0; part < ERGO_SHAPE_PARTS; part++) {
        const float *own = logits + part * ERGO_SHAPE_COUNTS;
        for (size_t count = 0; count < ERGO_SHAPE_COUNTS; count++) {
            float odds = 0;
            for (size_t other = 0; other < ERGO_SHAPE_COUNTS; other++)
                odds += expf(own[other] - own[count]);
            shapes.log_chances[part][count] = fmaxf(-logf(odds), least_log_chance);
        }
    }
    return shapes;
}

float ergo_shape_agreement(const ergo_shapes *shapes, ergo_shape shape)
{
    float sum = 0;
    for (size_t part = 0; part < ERGO_SHAPE_PARTS; part++)
        sum += shapes->log_chances[part][shape.counts[part]];
    return sum;
}
