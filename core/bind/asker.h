/* A policy that answers questions on one CPU thread, so that train/ can learn from its mistakes
 * and calibrate it. The conventions are those of bind.h. */
#ifndef ERGO_BIND_ASKER_H
#define ERGO_BIND_ASKER_H

#include "core/bind/policy.h"

typedef struct ergo_asker ergo_asker;

/* Errors are those of ergo_policy_load(). Release *out with ergo_asker_free(). */
ergo_status ergo_asker_load(const char *path, ergo_asker **out, ergo_error *err);
void ergo_asker_free(ergo_asker *asker);

/* For a request as ergo_bind_episode_start() takes, the contenders that a judge would read,
 * likeliest first: [{"probability", "terms", "relations", "is_yes_or_no", "outcome",
 * "risk_features"}], with the members of ergo_bind_reading(). The terms are those of
 * core/policy/terms.def; "judge" is 0 unless the request has "judge": true. The outcome is
 * ergo_bind_outcome()'s. */
char *ergo_bind_contenders(ergo_asker *asker, const ergo_graph *graph, const ergo_guesser *guesser,
                           const char *request);

/* What a server would answer to {"question"}: {"status", "edges_searched"}, and if it has a
 * reading, its ergo_bind_outcome() with "steps": [{"chosen_by", "entropy", "risk", "relation"}].
 * With "orders": true, it has ergo_bind_orders() too. `guesser` may be NULL. */
char *ergo_bind_answer(ergo_asker *asker, const ergo_graph *graph, const ergo_guesser *guesser,
                       const char *request);

#endif
