/* What a job has found so far: its contenders, the sets of answers that the search's paths lead to.
 *
 * Only a path that accounts for every name, number, denial and unsupported word contends, so a
 * condition is never dropped to get an answer. Paths with the same answers pool their probability.
 */
#ifndef ERGO_ASK_FINDINGS_H
#define ERGO_ASK_FINDINGS_H

#include "core/ask/ask.h"
#include "core/ask/examples.h"
#include "core/ask/inference.h"
#include "core/ask/live_answers.h"
#include "core/ask/search.h"
#include "core/plan/digest.h"
#include "core/policy/shape_head.h"

/* One set of answers, and the likeliest path to it. */
typedef struct {
    const ergo_path *path;
    float probability; /* Of all the paths with these answers. */
    float verdict;     /* The verifier's logit, or NaN. */
    float confidence;
    ergo_digest digest;
    bool is_empty; /* It has no answers, or comes to zero. */
    /* It has not been run, since it reads a large table of a live database. */
    bool is_unseen;
} ergo_contender;

struct ergo_findings {
    ergo_question question;
    ergo_environment env;
    ergo_example_match example; /* If it has a question, there is no search. */
    ergo_live_answers live;     /* If the graph is live. */
    bool has_searched;
    ergo_shapes shapes;
    ERGO_VEC(ergo_contender) contenders; /* Most probable first, until they are ranked. */
    ergo_word_set unexplained;           /* By the likeliest path of all. */

    ergo_plan plan;            /* The one that answers; its count is 0 if there is none. */
    ergo_inference *inference; /* For that plan, or NULL. */
};

/* Search, from the encoder's states. */
void ergo_find_contenders(const ergo_policy *policy, ergo_findings *findings, const float *states);

/* Lay out the first few for the verifier; and afterwards, take in its verdicts. */
ergo_status ergo_contenders_to_verify(const ergo_policy *policy, const ergo_findings *findings,
                                      ergo_encoder_job *out, ergo_error *err);
void ergo_take_verdicts(const ergo_policy *policy, ergo_findings *findings,
                        const ergo_encoder_job *job);

ergo_terms ergo_contender_terms(const ergo_findings *findings, const ergo_contender *contender);

/* Give each its confidence, and put the most confident first. Where the graph is taken to lack
 * edges, having no answers says nothing against a reading. */
void ergo_rank_contenders(const ergo_policy *policy, ergo_findings *findings, bool infers);

/* Once they are ranked, run those that are unseen, as far as the outcome depends on them: the best;
 * and if it is below the bar, those that might pool with it. They are then ranked again. */
void ergo_see_contenders(const ergo_policy *policy, ergo_findings *findings, double bar);

#endif
