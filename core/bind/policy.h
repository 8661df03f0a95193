/* The search environment, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_POLICY_H
#define ERGO_BIND_POLICY_H

#include "core/bind/embeddings.h"
#include "core/question/question.h"

typedef struct ergo_episode ergo_episode;

/* {"vocabulary", "format_2"} (see core/policy/vocabulary.h), the "class_actions" by their places in
 * the first, and the sizes that a network must match. */
char *ergo_bind_grammar(void);

/* Link {"question", "after", "today", "vocabulary", "relations", "classes", "seed", "keep", "hide",
 * "renames"} (see ergo_showing; only the question is needed) and reply with its layout and first
 * state. Release *out with ergo_episode_free(), whatever the reply. */
char *ergo_bind_episode_start(const ergo_graph *graph, const ergo_tokenizer *tokenizer,
                              const char *request, ergo_episode **out);

/* Take the action with this index in the last state, and reply with the next state. */
char *ergo_bind_episode_step(ergo_episode *episode, size_t action);

/* Make an earlier state the last again. The first is 0, and each step's reply is the next. */
char *ergo_bind_episode_return(ergo_episode *episode, size_t state);

/* For a last state that is finished: what ergo_bind_outcome() and ergo_bind_orders() give. */
char *ergo_bind_episode_outcome(ergo_episode *episode, const ergo_guesser *guesser);
char *ergo_bind_episode_orders(ergo_episode *episode, const ergo_guesser *guesser);

/* For the same: what ergo_bind_reading() gives. */
char *ergo_bind_episode_reading(ergo_episode *episode);

/* Write out the last state's actions, each as [op, variant, label, source id, other id, number,
 * piece or earlier part, first token, end token, target class] with -1 for none, and their
 * features. */
enum { ERGO_ACTION_FIELDS = 9 };
void ergo_episode_actions(const ergo_episode *episode, int32_t *fields, float *features);

void ergo_episode_free(ergo_episode *episode);

/* The ergo_showing in such a request, which must outlive it. */
ergo_showing ergo_bind_showing(ergo_arena *arena, const json_t *request);
ergo_value ergo_bind_today(const json_t *request);

#endif
