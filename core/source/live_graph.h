/* A graph whose data stays in a PostgreSQL database. It holds a sample, by which questions are
 * read. core/remote/results.h runs their plans. */
#ifndef ERGO_SOURCE_LIVE_GRAPH_H
#define ERGO_SOURCE_LIVE_GRAPH_H

#include "core/remote/lookup.h"

/* Open the manifest's "database". The graph holds a reference to the manifest, and is yet to
 * learn its vocabulary.
 * Errors     ERGO_INVALID: the manifest is wrong, or no table has rows. Those of the database. */
ergo_status ergo_live_graph_open(json_t *manifest, ergo_graph **out, ergo_error *err);

/* Add the id of each thing that a plan's JSON names. */
void ergo_seek_things(ergo_arena *arena, json_t *plan, ergo_sought *sought);

/* Look things up in a live graph's database. *out is a graph that has them too, for one request;
 * or NULL if `graph` will do.
 *
 * Errors     Those of the database.
 * Ownership  Release *out with ergo_graph_free(), after a failure too, and before `graph`. */
ergo_status ergo_live_graph_widen(const ergo_graph *graph, ergo_patience patience,
                                  const ergo_sought *sought, ergo_graph **out, ergo_error *err);

#endif
