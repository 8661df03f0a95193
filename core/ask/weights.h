/* The weights of the policy's heads. Private to core/ask. */
#ifndef ERGO_ASK_WEIGHTS_H
#define ERGO_ASK_WEIGHTS_H

#include "core/ask/ask.h"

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

struct ergo_policy {
    ergo_model *model;
    ergo_arena arena;
    size_t width, heads;
    ergo_dense token, role, category;
    ergo_dense subgraph_features, subgraph_qkv, subgraph_out;
    ergo_dense operands, question, reduce, history, state_in, state_out;
    const float *norm_weight, *norm_bias;
    const float *operations;      /* [ops * variants, width] */
    const float *action_features; /* [ops * features, width] */
    const float *distances;       /* [ops, ERGO_DISTANCES] */
    const float *direct;          /* [ops, features] */
    const float *likeness;        /* [ops, 2] */
};

#endif
