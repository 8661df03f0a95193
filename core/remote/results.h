/* Running a plan in a live graph's database, as one statement. */
#ifndef ERGO_REMOTE_RESULTS_H
#define ERGO_REMOTE_RESULTS_H

#include "core/remote/live.h"

/* Set the first group, and zero the rest. */
typedef struct {
    const ergo_graph *graph;
    ergo_patience patience;
    const ergo_operation *operation;
    size_t offset, count; /* The rows that are wanted. */
    /* Gets each of them in order, as a cell for each column. Their texts last only for the call.
     * No cell has a term; see ergo_thing_id(). */
    void (*take)(void *context, const ergo_value *cells);
    void *context;
    ergo_u32s *checked; /* The tables whose keys this request has checked. It grows in `arena`. */
    ergo_arena *arena;

    size_t total;
    bool is_ordered;
} ergo_remote_run;

/* Errors     ERGO_TOO_LONG: SQL cannot say it. ERGO_UNAVAILABLE: a key that the database does not
 *            enforce no longer holds. Those of the database. */
ergo_status ergo_run_remotely(ergo_remote_run *run, ergo_error *err);

typedef enum { ERGO_READS_LITTLE, ERGO_READS_LARGE_TABLE, ERGO_CANNOT_BE_SQL } ergo_cost;

ergo_cost ergo_remote_cost(const ergo_graph *graph, const ergo_operation *operation);

/* A cell with texts that last. */
ergo_value ergo_cell_kept(ergo_arena *arena, ergo_value cell);

/* A thing's id. One that came from a database has it after its label. */
const char *ergo_thing_id(const ergo_graph *graph, ergo_value thing);

/* A statement that gives a row if these columns do not tell the table's rows apart. A key must also
 * be in every row. */
const char *ergo_repeats_sql(ergo_arena *arena, const ergo_live_table *table,
                             const ergo_u32s *columns, bool is_key);

#endif
