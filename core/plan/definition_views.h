/* A graph's definitions as SQLite views, over the tables of its export. */
#ifndef ERGO_PLAN_DEFINITION_VIEWS_H
#define ERGO_PLAN_DEFINITION_VIEWS_H

#include "core/store/store.h"

/* A CREATE VIEW for each that SQL can say, named by its id, and then NULL. A measure's has one row.
 * Any other has a row for each of its table's, with the key. NULL when memory runs out. */
const char *const *ergo_definition_views(ergo_arena *arena, const ergo_graph *graph);

#endif
