/* Reading a database's catalogue: the tables and views that its role may read, and their keys. */
#ifndef ERGO_REMOTE_SCHEMA_H
#define ERGO_REMOTE_SCHEMA_H

#include "core/remote/live.h"

/* Fill the catalogue with the manifest's "tables", or with all of them, as it describes them.
 * Errors     ERGO_INVALID: the manifest names what the database lacks. Those of the database. */
ergo_status ergo_read_catalogue(ergo_live *live, ergo_patience patience, ergo_error *err);

#endif
