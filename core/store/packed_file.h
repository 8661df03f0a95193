/* Packed tables in a built file: a description in JSON, and one section of their arrays.
 * docs/formats.md has the layout. */
#ifndef ERGO_STORE_PACKED_FILE_H
#define ERGO_STORE_PACKED_FILE_H

#include "core/store/store.h"

/* NULL when memory runs out. */
json_t *ergo_packed_to_json(const ergo_packed *packed);
ergo_chars ergo_packed_arrays(ergo_arena *arena, const ergo_packed *packed);

/* Give the graph, which has its listed terms, texts and relations, the tables that these describe.
 * They point into `arrays`. False if anything in them is unsafe to use. */
bool ergo_packed_read(ergo_graph *graph, json_t *json, char *arrays, size_t size);

#endif
