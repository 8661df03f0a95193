/* A reading's confidence: the logistic function of a weighted sum of named terms. A policy's file
 * has a weight for each term that it was calibrated with, and the rest count for nothing. */
#ifndef ERGO_POLICY_CONFIDENCE_H
#define ERGO_POLICY_CONFIDENCE_H

#include <stddef.h>

enum {
#define TERM(name) ERGO_TERM_##name,
#include "core/policy/terms.def"
#undef TERM
    ERGO_CONFIDENCE_TERMS
};

typedef struct {
    double of[ERGO_CONFIDENCE_TERMS];
} ergo_terms;

const char *ergo_term_name(size_t term);

/* 0 if a term that has a weight is NaN. */
float ergo_confidence(const ergo_terms *weights, const ergo_terms *terms);

#endif
