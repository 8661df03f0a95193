/* The answers that a plan would gain from edges which the graph lacks.
 *
 * The search and the verifier see only the graph. Inference then goes over the chosen plan's steps
 * once more, and gives each its guesses: members that it reaches through at least one edge from
 * ConvE. A guess's score is the product of those edges' scores, along its best chain.
 *
 * A guess may only add an answer, and never changes a proven one. So nothing is guessed for a step
 * that is counted, ranked, grouped, compared with or taken away. */
#ifndef ERGO_ASK_INFERENCE_H
#define ERGO_ASK_INFERENCE_H

#include "core/ask/embeddings.h"
#include "core/nn/conve.h"
#include "core/plan/plan.h"
#include "core/plan/run.h"

enum { ERGO_MAX_GUESSES = 64 /* In a step. */, ERGO_MAX_GUESSED_ANSWERS = 10 };

typedef struct {
    uint32_t term;
    float score;
    uint32_t via;     /* The other end of the edge that brought it in this step, or ERGO_NONE. */
    float edge_score; /* 1 if the graph has that edge. */
} ergo_guess;

/* Best first. None is among the step's proven members. */
typedef struct {
    ergo_guess items[ERGO_MAX_GUESSES];
    size_t count;
} ergo_guesses;

typedef struct ergo_inference {
    const ergo_embeddings *embeddings;
    ergo_run *run;
    const ergo_graph *graph;
    ergo_plan plan;
    bool wanted[ERGO_MAX_PLAN_STEPS];
    ergo_guesses *guesses; /* [steps] */
    size_t step;
    size_t edges_touched;

    ergo_scoring_job job;
    ergo_guess asked[ERGO_MAX_QUERIES]; /* The term behind each of the job's queries. */
} ergo_inference;

/* For a plan that `run` has run. NULL when memory runs out. */
ergo_inference *ergo_inference_begin(ergo_run *run, const ergo_embeddings *embeddings,
                                     const ergo_plan *plan);

/* Go on until the end, or until `job` must be run: then it returns true, and is called again. At
 * the end, a step keeps only the guesses that lead to an answer. */
bool ergo_inference_continue(ergo_inference *inference);

/* A step's guesses. There are none for any other operation, or with no `inference`. */
const ergo_guesses *ergo_guesses_of(const ergo_inference *inference, const ergo_operation *step);

#endif
