/* Questions that show what can be asked of a graph. */
#ifndef ERGO_STORE_SAMPLES_H
#define ERGO_STORE_SAMPLES_H

#include "core/store/store.h"

enum { ERGO_MAX_SAMPLES = 6 };

/* Word a few questions from the graph's own labels, and return how many. It takes no longer on a
 * large graph than on a small one with as many relations and classes. */
size_t ergo_sample_questions(ergo_arena *arena, const ergo_graph *graph,
                             const char *out[ERGO_MAX_SAMPLES]);

#endif
