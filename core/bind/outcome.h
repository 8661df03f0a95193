/* What a finished reading gives, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_OUTCOME_H
#define ERGO_BIND_OUTCOME_H

#include "core/bind/embeddings.h"
#include "core/grammar/environment.h"

/* {"answers": [[id or null, label, number or null, score]], "total", "edges"}, with the first 1,000
 * answers in a server's order. `guesser` may be NULL. NULL when it or memory fails. */
json_t *ergo_bind_outcome(ergo_environment *env, const ergo_state *state,
                          const ergo_guesser *guesser);

/* The same for each order of the state's tree, with "moves": [[action, kind or -1, fan-out, first
 * word of its name or -1]]. */
json_t *ergo_bind_orders(ergo_environment *env, const ergo_state *state,
                         const ergo_guesser *guesser);

#endif
