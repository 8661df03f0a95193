/* A request's dealings with a live database. Every row and count in its reply comes from here.
 *
 * The first fault is kept, and ends the request: after it, nothing more is run. */
#ifndef ERGO_ASK_LIVE_ANSWERS_H
#define ERGO_ASK_LIVE_ANSWERS_H

#include "core/ask/result.h"
#include "core/plan/digest.h"
#include "core/plan/run.h"
#include "core/remote/results.h"

/* Some of an operation's rows, in their order. */
typedef struct {
    const ergo_operation *of;
    size_t first, total;
    ergo_rows rows; /* From the `first` on. */
    ergo_digest digest;
} ergo_live_rows;

/* Set the first group, and zero the rest. */
typedef struct {
    ergo_run *run; /* For its arena and graph. */
    ergo_patience patience;
    size_t offset, max_answers; /* The page that the request wants. */

    ergo_error fault;
    ergo_u32s checked;
    ERGO_VEC(const ergo_live_rows *) results;
} ergo_live_answers;

/* The rows of an operation that may be the answer: the page that is wanted, and enough to tell
 * whether another gives the same. Each is run once. NULL after a fault. */
const ergo_live_rows *ergo_live_answer(ergo_live_answers *live, const ergo_operation *operation);

/* How many of the operation's rows start with one of these things. */
size_t ergo_live_count_among(ergo_live_answers *live, const ergo_operation *operation,
                             const ergo_u32s *things);

/* The plan's page; and if they are wanted, its steps, each with its own answers but no evidence.
 * Each step is a further statement, so a plan that reads a large table has none. */
ergo_parse ergo_live_report(ergo_live_answers *live, const ergo_plan *plan, bool wants_steps);

#endif
