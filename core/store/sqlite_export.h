/* Writing a graph's tables as an SQLite database, in the layout of relational.h. */
#ifndef ERGO_STORE_SQLITE_EXPORT_H
#define ERGO_STORE_SQLITE_EXPORT_H

#include "core/store/graph.h"

/* Write it whole or not at all, and no more open than the graph's sources. The only file that is
 * ever replaced is such an export, to which nothing has been written since.
 * `views` is NULL, or CREATE VIEW statements up to a NULL. */
ergo_status ergo_graph_export_sqlite(const ergo_graph *graph, const char *const *views,
                                     const char *path, ergo_error *err);

#endif
