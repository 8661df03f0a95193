/* A beam search over computation trees, and the report on what it found. Private to core/ask. */
#ifndef ERGO_ASK_SEARCH_H
#define ERGO_ASK_SEARCH_H

#include "core/ask/ask.h"
#include "core/ask/inference.h"
#include "core/policy/policy.h"

typedef struct {
    ergo_state state;
    ergo_thought thought;
    float probability; /* Of the tree, summed over the orders in which the beam built it. */
    float step_probabilities[ERGO_MAX_STEPS];
    float probabilities[ERGO_MAX_STEPS]; /* Its own, as it was after each step. */
    int words_owed[ERGO_MAX_STEPS];      /* The required words that each step left unexplained. */
    bool by_prior[ERGO_MAX_STEPS];
    const float *risk_weights; /* NULL for a policy that has none. */
    const float *attention[ERGO_MAX_STEPS];
    const ergo_inference *inference; /* Or NULL. */
    bool too_costly;                 /* The budget ran out at the step after the last. */
} ergo_path;

typedef ERGO_VEC(ergo_path *) ergo_paths;

/* Every path that ended, most probable first; what their probabilities lack of 1 went mostly to
 * refusals. A lack of memory sets the arena's `failed`. */
ergo_paths ergo_beam_search(const ergo_policy *policy, ergo_environment *env, const float *states);

enum { ERGO_RISK_FEATURES = 7 + ERGO_OPS };
void ergo_risk_features(const ergo_path *path, size_t step, float out[ERGO_RISK_FEATURES]);

/* With no weights, it is one minus the probability of the steps that follow. */
float ergo_step_risk(const ergo_path *path, size_t step);

/* One set of answers, and the likeliest path to it. */
typedef struct {
    const ergo_path *path;
    float probability; /* Of all the paths with these answers. */
    float verdict;     /* The judge's logit, or NaN. */
    float confidence;
} ergo_contender;

struct ergo_findings {
    ERGO_VEC(ergo_contender) contenders; /* Most probable first. */
    ergo_word_set unexplained;           /* By the likeliest path of all. */
    size_t edges_touched;
    ergo_inference *inference; /* For the first contender, once they are ranked; or NULL. */
};

/* Put the most confident contender first. Returns it if it is confident enough to answer. */
ergo_contender *ergo_rank_contenders(const ergo_policy *policy, ergo_findings *findings);

/* Lay out the question beside each of the first few contenders, for the encoder. */
ergo_status ergo_judge_prepare(const ergo_policy *policy, ergo_arena *arena,
                               const ergo_ask_job *job, ergo_reading_job *out, ergo_error *err);

/* Set their verdicts from the encoder's states. */
void ergo_judge_read(const ergo_policy *policy, ergo_arena *arena, const ergo_ask_job *job);

/* A tree as one English phrase, for the judge. */
const char *ergo_paraphrase(ergo_arena *arena, const ergo_question *question,
                            const ergo_subgraph *g);

/* Why no reading was good enough. */
const char *ergo_explain_refusal(ergo_arena *arena, const ergo_question *question,
                                 ergo_word_set left);

/* The last step that computes something, or NULL. */
static inline const ergo_subgraph *ergo_path_result(const ergo_path *path)
{
    const size_t count = path->state.n_steps;
    const ergo_subgraph *last = count ? path->state.steps[count - 1] : NULL;
    return last && last->made_by.op == ERGO_OP_STOP ? last->made_by.source : last;
}

/* An answer before it is put into words: a member, and the one whose columns go with it. */
typedef struct {
    uint32_t term, row;
} ergo_line;

typedef ERGO_VEC(ergo_line) ergo_lines;

/* A subgraph's answers in their order. One that is a number has one line or none, of no term. */
ergo_lines ergo_list_lines(ergo_arena *arena, const ergo_question *question,
                           const ergo_subgraph *g);
ergo_answer ergo_line_answer(ergo_arena *arena, const ergo_question *question,
                             const ergo_subgraph *g, ergo_line line);

/* What the groups of `g` are measured by: "number of films", "total price". */
const char *ergo_measure_name(ergo_arena *arena, const ergo_question *question,
                              const ergo_subgraph *g);

/* The label of the largest shown class that holds all the sampled members, or NULL. */
const char *ergo_class_name(const ergo_question *question, const ergo_subgraph *g);

/* A step's `order`. Taking what a name means is no step of its own, and has none: 0. */
uint32_t ergo_step_order(const ergo_state *state, const ergo_subgraph *g);

/* The things that the mention in a step means, given the steps after it. */
ergo_u32s ergo_settled_names(ergo_arena *arena, const ergo_question *question,
                             const ergo_state *state, const ergo_subgraph *step);

void ergo_add_arguments(ergo_arena *arena, const ergo_question *question, const ergo_state *state,
                        const ergo_subgraph *g, ergo_step *step);

/* Whether the question names the kind of thing that it asks for, and the members are not that. */
bool ergo_is_wrong_kind(const ergo_question *q, const ergo_subgraph *g);

/* The steps of a path and, unless `page` is NULL, that page of its answers. */
ergo_reading ergo_report_path(ergo_arena *arena, const ergo_question *question,
                              const ergo_path *path, const ergo_ask_request *page);

/* A step as a plain English question. */
const char *ergo_sub_question(ergo_arena *arena, const ergo_question *question,
                              const ergo_state *state, const ergo_subgraph *step);

#endif
