/* The policy's small heads, which run on the host.
 *
 * Equation numbers are those of "Complex Question Decomposition Based on Causal Reinforcement
 * Learning". train/ergo_train/policy/network.py is the reference. In all of these, a lack of
 * memory gives false or NULL. */
#ifndef ERGO_POLICY_HEADS_H
#define ERGO_POLICY_HEADS_H

#include "core/grammar/state.h"

typedef struct ergo_policy ergo_policy;

/* What the encoder made of one question. */
typedef struct ergo_encoding ergo_encoding;

/* The network's side of a state. */
typedef struct {
    const float *left;          /* [tokens, width] What is left of the question (Eq. 4). */
    const float *hidden, *cell; /* [width] The LSTM over past actions. */
    const float *memory[ERGO_MAX_MENTIONS + ERGO_MAX_STEPS]; /* [width] By subgraph id. */
} ergo_thought;

typedef struct {
    float probability;
    float *vector;    /* [width] */
    float *attention; /* [1 + the question's tokens]; the first is [CLS]. */
    bool is_contrary; /* It goes against a word of degree. */
} ergo_judgement;

/* `states` [the question's ids, the encoder's width] come from ergo_reader_run(). */
const ergo_encoding *ergo_policy_begin(const ergo_policy *policy, ergo_arena *arena,
                                       const ergo_question *question, const float *states,
                                       ergo_thought *first);

/* One verdict for each action (Eq. 1, 3 and 7). */
ergo_judgement *ergo_policy_judge(const ergo_encoding *encoding, ergo_arena *arena,
                                  const ergo_state *state, const ergo_thought *thought,
                                  const ergo_actions *actions);

/* The thought after the action that `verdict` judged made the subgraph `id`. */
bool ergo_policy_advance(const ergo_encoding *encoding, ergo_arena *arena,
                         const ergo_thought *thought, const ergo_judgement *verdict, uint32_t id,
                         ergo_thought *next);

#endif
