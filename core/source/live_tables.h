/* A live database's sample, as the tables of a builder. Its cells are taken just as they are, since
 * the database will be asked for those very values. */
#ifndef ERGO_SOURCE_LIVE_TABLES_H
#define ERGO_SOURCE_LIVE_TABLES_H

#include "core/import/builder.h"
#include "core/remote/lookup.h"

/* Guess, as for files, at the keys, links and labels that nothing states. A guess is kept only if
 * the whole table bears it out. */
ergo_status ergo_settle_live_tables(ergo_live *live, ergo_error *err);

/* Add the settled tables' facts. The rows that were `found`, which may be NULL, take the place of
 * any that were `sought`. */
ergo_status ergo_add_live_tables(ergo_builder *builder, const ergo_live *live,
                                 const ergo_sought *sought, const ergo_found *found,
                                 ergo_error *err);

#endif
