/* The head that reads the question alone, and says what shape a reading of it should have. */
#ifndef ERGO_POLICY_SHAPE_HEAD_H
#define ERGO_POLICY_SHAPE_HEAD_H

#include "core/policy/policy.h"

typedef struct {
    float log_chances[ERGO_SHAPE_PARTS][ERGO_SHAPE_COUNTS];
} ergo_shapes;

/* From the encoder's states. A policy with no such head takes every shape as certain. */
ergo_shapes ergo_foresee_shape(const ergo_policy *policy, const float *states);

/* The log of the chance that the question has this shape. */
float ergo_shape_agreement(const ergo_shapes *shapes, ergo_shape shape);

#endif
