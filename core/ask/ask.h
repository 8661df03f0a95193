/* Complex questions over a graph. A question goes back and forth between the host and a worker:
 *
 *     ergo_ask_prepare();
 *     while (ergo_ask_is_waiting()) {
 *         run its `scoring`, or if that is NULL its `encoding`;
 *         ergo_ask_continue();
 *     }
 *     ergo_ask_conclude();
 */
#ifndef ERGO_ASK_ASK_H
#define ERGO_ASK_ASK_H

#include <stdatomic.h>

#include "core/ask/embeddings.h"
#include "core/ask/result.h"
#include "core/nn/conve.h"
#include "core/nn/reader.h"
#include "core/policy/policy.h"

enum { ERGO_PLAN_EDGE_BUDGET = 100000000 };

/* Over tables, only the request's deadline and its memory bound a plan. */
size_t ergo_plan_edge_budget(const ergo_graph *graph);

typedef struct ergo_findings ergo_findings;

typedef struct {
    const char *question; /* Or NULL, and it has a plan. */
    json_t *plan;
    json_t *after; /* The plan that the question may follow up, or NULL. */
    const ergo_pin *pins;
    size_t n_pins;
    ergo_value today;                  /* A day. Anything else stands for the present day in UTC. */
    const double *min_confidence;      /* NULL for the policy's own. */
    const ergo_showing *showing;       /* NULL but for training. */
    size_t offset, max_answers;        /* The page of answers to list. */
    const ergo_embeddings *embeddings; /* Of the graph, to infer with; or NULL. */
    const atomic_bool *cancelled;      /* Stops the work once it is set; or NULL. */
    /* For a live graph: when to give up on its database, by ergo_now(); and whether the reply will
     * show no steps, since each would cost a statement. */
    double deadline;
    bool omits_steps;
} ergo_ask_request;

typedef struct {
    ergo_ask_request request;
    const ergo_policy *policy;
    ergo_encoder_job encoding; /* It has no tokens unless it is waiting to be run. */
    ergo_scoring_job *scoring;
    ergo_findings *findings;
    /* NULL, unless the graph is live and its database had more to say of what the request names.
     * The result is then of this graph. Release it with ergo_graph_free(), after a failure too. */
    ergo_graph *widened;
} ergo_ask_job;

static inline bool ergo_ask_is_waiting(const ergo_ask_job *job)
{
    return job->scoring || job->encoding.n_tokens;
}

/* The least confidence that gets an answer. */
double ergo_ask_bar(const ergo_ask_job *job);

/* Link the question to the graph and lay it out for the encoder; or read the plan and run it. The
 * job borrows all arguments.
 *
 * Errors     ERGO_INVALID: a blank question, a pin that fits neither it nor the graph, or a bad
 *            plan. ERGO_TOO_LONG: past a limit. Both set err->pointer. */
ergo_status ergo_ask_prepare(const ergo_policy *policy, const ergo_graph *graph, ergo_arena *arena,
                             const ergo_ask_request *request, ergo_ask_job *job, ergo_error *err);

/* Take in a pass. After the first comes the search; unless one reading is far ahead, a second pass
 * verifies the best few. With embeddings, passes of ConvE follow, one for each step that may gain
 * inferred edges. */
ergo_status ergo_ask_continue(ergo_ask_job *job, ergo_error *err);

/* Report the best reading. Having no answer is an outcome, not an error. */
ergo_status ergo_ask_conclude(const ergo_ask_job *job, ergo_ask_result *out, ergo_error *err);

#endif
