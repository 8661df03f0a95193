/* The weights of the policy's heads. Private to core/ask. */
#ifndef ERGO_POLICY_WEIGHTS_H
#define ERGO_POLICY_WEIGHTS_H

#include "core/policy/prior.h"

enum {
    ERGO_MAX_POLICY_WIDTH = 512,
    ERGO_REACH = 10, /* Distances from an action's anchor are told apart up to this many tokens. */
    ERGO_DISTANCES = 2 * ERGO_REACH + 2,
};

typedef struct {
    size_t inputs, outputs;
    const float *weight; /* [inputs, outputs]: transposed, so that the inner loop vectorises. */
    const float *bias;
} ergo_dense;

/* A reading's confidence is the logistic function of a weighted sum. */
typedef struct {
    double bias;
    double search; /* Of the log-odds that the search gave it. */
    double judge;  /* Of the judge's logit. */
    double empty;  /* Added if it has no answers. */
} ergo_scale;

struct ergo_policy {
    ergo_model *model;
    ergo_arena arena;
    size_t format, width, heads;
    ergo_scale alone, judged;
    double far_ahead;        /* A reading as probable as this is not judged. */
    double least_confidence; /* Below this, the question is refused. */
    ergo_prior prior;
    const float *risk; /* [ERGO_RISK_FEATURES], or NULL. */
    ergo_dense judge_in, judge_out;
    ergo_dense token, role, category, target;
    ergo_dense subgraph_features, subgraph_qkv, subgraph_out;
    ergo_dense operands, question, reduce, history, state_in, state_out;
    const float *norm_weight, *norm_bias;
    const float *operations;      /* [ops * variants, width] */
    const float *action_features; /* [ops * features, width] */
    const float *distances;       /* [ops, ERGO_DISTANCES] */
    const float *direct;          /* [ops, features] */
    const float *likeness;        /* [ops, 2] */
};

/* y = map(x) */
void ergo_dense_apply(const ergo_dense *map, const float *x, float *restrict y);

#endif
