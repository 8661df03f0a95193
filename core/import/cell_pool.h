/* The distinct texts of all cells, each with the next number from 0.
 *
 * Every cell of every table is looked up here, so this is built for speed where ergo_names is built
 * to lie in a file. A small whole number is found by its value, with no hash: ids come in order,
 * and would otherwise each miss the cache. */
#ifndef ERGO_IMPORT_CELL_POOL_H
#define ERGO_IMPORT_CELL_POOL_H

#include "core/base/names.h"

typedef struct {
    uint64_t head; /* With `tail`: a short text and its size, or the hash of a longer one. */
    uint32_t tail;
    uint32_t cell; /* Plus 1; or 0 if the slot is free. */
} ergo_cell_slot;

/* All zeros is an empty pool. */
typedef struct {
    ergo_names texts;               /* Without its slots. */
    ERGO_VEC(ergo_cell_slot) slots; /* Open addressing. */
    size_t hashed;
    ergo_u32s by_number; /* A cell + 1, or 0. */
    ergo_u32s far;       /* Cells that are numbers past its end, and so are in `slots`. */
} ergo_cell_pool;

/* The text's cell, adding it if it is new. ERGO_NONE when memory runs out. */
uint32_t ergo_cell_pool_add(ergo_arena *arena, ergo_cell_pool *pool, const char *text, size_t size);

#endif
