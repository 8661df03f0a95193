/* The texts of the terms that are not listed: numbers in ranges, and the rows of packed tables.
 *
 * Each has a place in a mapping that takes no memory until it is written to, and is written the
 * first time that it is asked for. So a text lasts as long as the graph, as any other term's does.
 */
#ifndef ERGO_STORE_SPELT_TERMS_H
#define ERGO_STORE_SPELT_TERMS_H

#include "core/store/store.h"

/* Make the places. False when there is no room. */
bool ergo_reserve_spellings(ergo_graph *graph);

/* As ergo_graph_spelling(). Threads  Any. */
const char *ergo_spell_term(const ergo_graph *graph, uint32_t term);

const char *ergo_row_label(const ergo_graph *graph, const ergo_packed_table *table, uint32_t term);

/* For two rows of a table that has no names: true, with the order of their labels, which are not
 * spelt. */
bool ergo_order_numbered_rows(const ergo_graph *graph, uint32_t a, uint32_t b, int *order);

/* The row with this id, or ERGO_NONE. */
uint32_t ergo_find_row(const ergo_graph *graph, const char *id);

/* The row that the words call by its table and its key, as "sale 17" does; or ERGO_NONE. No index
 * of names has these. */
uint32_t ergo_find_numbered_row(ergo_arena *arena, const ergo_graph *graph,
                                const ergo_packed_table *table, const ergo_word *words,
                                size_t count);

#endif
