/* A reading's shape: how many conditions, keys, measures and columns it has, and so on. A head of
 * the policy says what the question's should be, and the two are held against each other. */
#ifndef ERGO_GRAMMAR_SHAPE_H
#define ERGO_GRAMMAR_SHAPE_H

#include "core/grammar/state.h"

/* A policy's file has a row of weights for each of these and each count, in this order. */
typedef enum {
    ERGO_SHAPE_DENIALS, /* By an action's cue. In an action's row, this stands for no part. */
    ERGO_SHAPE_CONDITIONS,
    ERGO_SHAPE_KEYS,
    ERGO_SHAPE_MEASURES,
    ERGO_SHAPE_COLUMNS,
    ERGO_SHAPE_ARITHMETIC,
    ERGO_SHAPE_LIMIT,
    ERGO_SHAPE_PARTS,
} ergo_shape_part;

enum { ERGO_SHAPE_COUNTS = 5 /* From 0; the last is that many or more. */ };

typedef struct {
    uint32_t counts[ERGO_SHAPE_PARTS];
} ergo_shape;

ergo_shape ergo_state_shape(const ergo_state *state);

#endif
