/* Answer a multiple-choice question by logic, or say that it cannot be done.
 *
 *     sentences -> trees -> formulas -> a world without variables -> Z3 -> a verdict for each
 *     option -> the stem picks the answer
 *
 * It aims to be right or silent. docs/proofs.md says what it reads, and when it holds back. */
#ifndef ERGO_LOGIC_PROVE_H
#define ERGO_LOGIC_PROVE_H

#include <stdatomic.h>

#include "core/logic/proof.h"

enum {
    ERGO_MAX_PROVE_BYTES = 16 << 10, /* Of the passage, the question and the options together. */
    ERGO_READING_STEPS = 4000000,    /* For parsing and reading them all. */
};

#define ERGO_NO_ANSWER SIZE_MAX

/* What the options that a proof leaves have between them. It is fixed, not calibrated. */
#define ERGO_PROOF_PROBABILITY 0.98f

typedef struct {
    const char *context, *question;
    const char *const *options;
    size_t n_options;
    const atomic_bool *cancelled; /* Once true, the prover gives up. May be NULL. */
} ergo_prove_request;

typedef struct {
    ergo_text_source source;
    uint32_t start, end; /* Bytes of that text. */
    const char *formula; /* NULL if it was not read. */
} ergo_read_sentence;

typedef struct {
    ERGO_VEC(ergo_read_sentence) sentences; /* A step's `premises` are places in this. */
    ergo_verdict *verdicts;                 /* [n_options] */
    const char **formulas;                  /* [n_options] What each claims, or NULL. */
    bool *ruled_out;   /* [n_options] Under no reading is it the answer. Never all of them. */
    bool inconsistent; /* The premises contradict each other. */
    size_t answer;     /* Or ERGO_NO_ANSWER, and then there is no proof. */
    ergo_proof proof;
} ergo_proved;

/* Past a limit, or if the text is not understood, this succeeds with no answer.
 *
 * Errors     ERGO_NO_MEMORY. ERGO_IO: WordNet cannot be read, or Z3 cannot be started.
 * Ownership  *out is in `arena`.
 * Threads    Any number may run at once. */
ergo_status ergo_prove(ergo_arena *arena, const ergo_prove_request *request, ergo_proved *out,
                       ergo_error *err);

const char *ergo_verdict_name(ergo_verdict verdict);

#endif
