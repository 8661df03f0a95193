/* Complex questions over a graph. A question goes back and forth between the host and a worker:
 *
 *     ergo_ask_prepare();
 *     do
 *         run its `scoring`, or if that is NULL its `reading`;
 *     while (ergo_ask_continue() says again);
 *     ergo_ask_conclude();
 */
#ifndef ERGO_ASK_ASK_H
#define ERGO_ASK_ASK_H

#include "core/ask/embeddings.h"
#include "core/nn/conve.h"
#include "core/nn/reader.h"
#include "core/question/request.h"
#include "core/store/graph.h"

enum {

    ERGO_MAX_STEP_ITEMS = 20, /* Answers, evidence or candidates listed in one place. */
};

typedef struct ergo_policy ergo_policy;
typedef struct ergo_findings ergo_findings;

typedef struct {
    const char *question;
    const ergo_pin *pins;
    size_t n_pins;
    size_t offset, max_answers;        /* The page of answers to list. */
    const ergo_embeddings *embeddings; /* Of the graph, to infer with; or NULL. */
} ergo_ask_request;

typedef struct {
    ergo_ask_request request;
    ergo_question *question;
    ergo_reading_job reading;
    ergo_scoring_job *scoring;
    ergo_findings *findings; /* NULL before the search. */
} ergo_ask_job;

typedef enum {
    ERGO_ANSWERED,
    ERGO_EMPTY,
    ERGO_AMBIGUOUS,
    ERGO_UNANSWERABLE,
    ERGO_TOO_COSTLY,
} ergo_outcome;

typedef struct {
    const char *name;
    ergo_term term;
} ergo_named_value;

typedef struct {
    ergo_term term;
    ERGO_VEC(ergo_named_value)
    values; /* What it was ranked or grouped by, and its further columns. */
    bool inferred;
    float score; /* If it is. */
} ergo_answer;

typedef struct {
    ergo_term subject, relation, object;
    bool inferred;
    float score; /* If it is. */
} ergo_evidence;

typedef struct {
    const char *name; /* "entity", "class", "comparator", "threshold", ... */
    enum { ERGO_ARGUMENT_TERM, ERGO_ARGUMENT_WORD, ERGO_ARGUMENT_NUMBER, ERGO_ARGUMENT_FLAG } kind;
    ergo_term term; /* A word is `term.label`, a number `term.number`; a flag is true. */
} ergo_argument;

/* Step i has the `order` i + 1. */
typedef struct {
    const char *question, *operation, *chosen_by;
    ergo_term relation; /* Its id is NULL when the step takes none. */
    bool inverse;
    ergo_u32s inputs; /* Earlier orders. */
    ERGO_VEC(ergo_argument) arguments;
    ERGO_VEC(ergo_answer) answers;
    size_t total_answers;
    ERGO_VEC(ergo_evidence) evidence;
    float probability, entropy, risk;
    const float *attention; /* [the result's tokens] */
} ergo_step;

/* One way to read the question. */
typedef struct {
    float confidence;
    ERGO_VEC(ergo_answer) answers;
    size_t total_answers;
    ERGO_VEC(ergo_step) steps;
    const char
        *sparql; /* Gives its answers over the graph's export; NULL with no answers listed. */
} ergo_reading;

typedef struct {
    uint32_t start, end; /* Bytes of the question. */
    ergo_term term;      /* The first of the candidates. */
    ERGO_VEC(ergo_term) candidates;
} ergo_entity;

typedef struct {
    ergo_outcome outcome;
    const char *detail; /* Why there is no answer; NULL when there is one. */
    ergo_reading best;
    ERGO_VEC(ergo_reading) alternatives;
    ERGO_VEC(ergo_entity) entities;
    ERGO_VEC(const char *) tokens; /* Of the question, for each step's attention. */
    size_t edges_touched;
} ergo_ask_result;

/* Errors, ownership and threads are those of ergo_model_open(). */
ergo_status ergo_policy_load(const char *path, const ergo_hub_options *hub, ergo_policy **out,
                             ergo_error *err);
void ergo_policy_free(ergo_policy *policy);

/* For ergo_reader_create() and ergo_model_describe(). */
const ergo_model *ergo_policy_model(const ergo_policy *policy);

/* Link the question to the graph and lay it out for the encoder. The job borrows all arguments.
 *
 * Errors     ERGO_INVALID: a blank question, or a pin that fits neither it nor the graph.
 *            ERGO_TOO_LONG: too many tokens. Both set err->pointer. */
ergo_status ergo_ask_prepare(const ergo_policy *policy, const ergo_graph *graph, ergo_arena *arena,
                             const ergo_ask_request *request, ergo_ask_job *job, ergo_error *err);

/* As ergo_ask_prepare(), with this choice of labels. */
ergo_status ergo_ask_prepare_shown(const ergo_policy *policy, const ergo_graph *graph,
                                   ergo_arena *arena, const ergo_ask_request *request,
                                   const ergo_showing *showing, ergo_ask_job *job, ergo_error *err);

/* Take in a pass of the encoder. After the first comes the search; unless one reading is far
 * ahead, it sets *again, and the job's `reading` to the best few, which the second pass judges.
 * With embeddings, passes of ConvE follow, one for each step that may gain inferred edges. */
ergo_status ergo_ask_continue(const ergo_policy *policy, ergo_arena *arena, ergo_ask_job *job,
                              bool *again, ergo_error *err);

/* Report the best reading. Having no answer is an outcome, not an error. */
ergo_status ergo_ask_conclude(const ergo_policy *policy, ergo_arena *arena, const ergo_ask_job *job,
                              ergo_ask_result *out, ergo_error *err);

/* "answered", "empty", ... */
const char *ergo_outcome_name(ergo_outcome outcome);

#endif
