/* The columns that a definition names: its table's own, or a linked table's. */
#ifndef ERGO_SOURCE_COLUMN_NAMES_H
#define ERGO_SOURCE_COLUMN_NAMES_H

#include "core/plan/expression.h"

typedef struct {
    uint32_t roles[ERGO_MAX_HOPS]; /* The links from the table, and last the column. */
    size_t count;
} ergo_column_way;

/* `parts` had points between them: any tables or linking columns, and then a column. A name that
 * fits exactly comes before one that differs in case.
 *
 * Errors     ERGO_INVALID: there is no such column, and the message has the nearest; or there are
 *            two ways to it. */
ergo_status ergo_find_column(const ergo_planner *planner, uint32_t table, const char *const *parts,
                             size_t count, ergo_column_way *out);

/* The class of the table with this name, or ERGO_NONE. */
uint32_t ergo_class_of_table(const ergo_graph *graph, const char *name);

/* The relation whose id is these bytes, or ERGO_NONE. */
uint32_t ergo_relation_with_id(const ergo_graph *graph, const char *id, size_t size);

/* What the summary says of a table's stored column, or NULL. */
const json_t *ergo_about_column(const ergo_graph *graph, const char *table, const char *column);

/* The name that is spelt most like another. Start with `sought` alone, and offer each. */
typedef struct {
    const char *sought, *name;
    size_t distance;
} ergo_nearest;

/* True if it is the nearest so far. */
bool ergo_nearest_offer(ergo_arena *arena, ergo_nearest *nearest, const char *name);

/* "; the nearest is ...", or "" if none was offered. */
const char *ergo_nearest_hint(ergo_arena *arena, const ergo_nearest *nearest);

#endif
