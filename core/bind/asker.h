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
 * likeliest first: [{"probability", "relations", "members", "number", "is_yes_or_no", "is_empty",
 * "phrase", "length", "ids", "types", "marks"}], and with "judge": true in the request, each one's
 * "verdict". */
char *ergo_bind_contenders(ergo_asker *asker, const ergo_graph *graph, const char *request);

#endif
