/* Finding names by their words: whole, in part, or misspelt. */
#ifndef ERGO_STORE_NAME_INDEX_H
#define ERGO_STORE_NAME_INDEX_H

#include "core/store/index.h"

/* A stage of ergo_graph_index(). */
void ergo_index_names(ergo_indexer *indexer);

/* The names filed under these words in `by_phrase` or `by_word`: all, or `most` of them. */
ergo_postings ergo_postings_find(const ergo_postings *index, const ergo_word *words, size_t count,
                                 size_t most);

/* The word of the vocabulary nearest to `singular`: with the same first letter, and at most `limit`
 * edits away. NULL if there is none. */
const char *ergo_graph_nearest_word(const ergo_graph *graph, const char *singular, size_t limit);

#endif
