/* What the prover gives back. */
#ifndef ERGO_LOGIC_PROOF_H
#define ERGO_LOGIC_PROOF_H

#include "core/base/arena.h"

typedef enum { ERGO_UNREAD, ERGO_FOLLOWS, ERGO_CONTRADICTED, ERGO_OPEN } ergo_verdict;

typedef enum { ERGO_IN_CONTEXT, ERGO_IN_QUESTION } ergo_text_source;

typedef ERGO_VEC(const char *) ergo_strings;

typedef struct {
    const char *text;
    ergo_u32s premises; /* The sentences that it rests on directly, ascending. */
    ergo_u32s from;     /* The earlier steps that it rests on, counted from 0. */
} ergo_proof_step;

typedef ERGO_VEC(ergo_proof_step) ergo_proof_steps;

typedef struct {
    ergo_proof_steps steps;
    ergo_strings counterexample, example; /* Of an open claim: a case where it fails, or holds. */
} ergo_proof;

#endif
