/* A policy: its encoder, and the weights of its heads. */
#ifndef ERGO_POLICY_POLICY_H
#define ERGO_POLICY_POLICY_H

#include "core/nn/model.h"
#include "core/policy/confidence.h"
#include "core/policy/dense.h"
#include "core/policy/prior.h"
#include "core/policy/risk.h"
#include "core/policy/vocabulary.h"

enum {
    ERGO_POLICY_FORMAT = 3,
    ERGO_MAX_POLICY_WIDTH = 512,
    ERGO_REACH = 10, /* Distances from an action's anchor are told apart up to this many tokens. */
    ERGO_DISTANCES = 2 * ERGO_REACH + 2,
};

struct ergo_policy {
    ergo_model *model;
    ergo_arena arena;
    ergo_repertoire known;
    size_t width, heads;
    ergo_terms alone, judged,
        queries; /* Of a reading's confidence. The last is for one that is judged, over tables. */
    double far_ahead;        /* A reading as probable as this is not judged. */
    double least_confidence; /* Below this, the question is refused. */
    double sure;             /* Below this, by default, the reply is unsure. */
    ergo_prior prior;
    const float *risk; /* [ERGO_RISK_FEATURES], or NULL. */
    ergo_dense judge_in, judge_out;
    ergo_dense shape; /* Only a policy that takes queries has it. */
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

/* Errors, ownership and threads are those of ergo_model_open(). */
ergo_status ergo_policy_load(const char *path, const ergo_hub_options *hub, ergo_policy **out,
                             ergo_error *err);
void ergo_policy_free(ergo_policy *policy);

#endif
