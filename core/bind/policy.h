/* The graph and the search environment, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_POLICY_H
#define ERGO_BIND_POLICY_H

#include "core/bind/bind.h"
#include "core/graph/graph.h"

typedef struct ergo_episode ergo_episode;

/* {"terms": [[kind, id, label, value]], "aliases": [[term, text]], "edges": [[subject, relation,
 *  object]], "relations": [{"id", "label", "twin", "ordered", "temporal"}],
 *  "classes": [{"id", "label", "members"}]} */
char *ergo_bind_graph_dump(const ergo_graph *graph);

/* Link {"question", "relations", "classes", "seed", "keep", "renames"} (see ergo_showing; only the
 * question is needed) and reply with its layout and first state. Release *out with
 * ergo_episode_free(), whatever the reply. */
char *ergo_bind_episode_start(const ergo_graph *graph, const ergo_tokenizer *tokenizer,
                              const char *request, ergo_episode **out);

/* Take the action with this index in the last state, and reply with the next state. */
char *ergo_bind_episode_step(ergo_episode *episode, size_t action);

void ergo_episode_free(ergo_episode *episode);

#endif
