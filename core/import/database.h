/* A SQLite database: its tables and views, with the keys and links that it declares. */
#ifndef ERGO_IMPORT_DATABASE_H
#define ERGO_IMPORT_DATABASE_H

#include "core/base/stream.h"
#include "core/import/source.h"

ergo_status ergo_read_database(ergo_builder *builder, const ergo_source *source,
                               ergo_stream *stream, ergo_error *err);

#endif
