/* The names of the actions and features that a policy was trained with, and where each lies in this
 * library's tables. So the library may gain either, and an older policy goes on without it. */
#ifndef ERGO_POLICY_VOCABULARY_H
#define ERGO_POLICY_VOCABULARY_H

#include <jansson.h>

#include "core/policy/features.h"

/* This library's, as a policy's config.json has them: {"actions": [[name, variant, ...]],
 * "action_features": [name], "subgraph_features": [name]}. NULL when memory runs out. */
json_t *ergo_vocabulary_json(void);

/* The same for a policy of format 2, whose file has no names. */
json_t *ergo_format_2_vocabulary(void);

/* For each of the library's, its place in the file's tables; or ERGO_NONE. */
typedef struct {
    size_t n_ops, n_variants, n_features, n_subgraph_features; /* The file's. */
    uint32_t ops[ERGO_OPS];
    uint32_t variants[ERGO_OPS * ERGO_VARIANTS];
    uint32_t features[ERGO_ACTION_FEATURES];
    uint32_t subgraph_features[ERGO_SUBGRAPH_FEATURES];
    ergo_repertoire known;
} ergo_vocabulary;

/* ERGO_INVALID if `names` is malformed, or has one that this library lacks. */
ergo_status ergo_vocabulary_read(const json_t *names, ergo_vocabulary *out, ergo_error *err);

#endif
