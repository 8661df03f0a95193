/* What a finished reading gives, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_OUTCOME_H
#define ERGO_BIND_OUTCOME_H

#include "core/bind/embeddings.h"
#include "core/grammar/environment.h"
#include "core/nn/reader.h"

/* {"answers": [[id or null, label, number or null, score]], "total", "edges"}, with the first 1,000
 * answers in a server's order. `guesser` may be NULL. NULL when it or memory fails. */
json_t *ergo_bind_outcome(ergo_environment *env, const ergo_state *state,
                          const ergo_guesser *guesser);

/* The same for each order of the state's tree, with "moves": [[action, kind or -1, fan-out, first
 * word of its name or -1]]. */
json_t *ergo_bind_orders(ergo_environment *env, const ergo_state *state,
                         const ergo_guesser *guesser);

/* A finished state's {"plan", "phrase"}, and text `index` of a verifier's job, which is its own, as
 * {"length", "ids", "types", "marks"}. */
json_t *ergo_bind_reading(ergo_arena *arena, const ergo_question *question, const ergo_state *state,
                          const ergo_encoder_job *texts, size_t index);

#endif
