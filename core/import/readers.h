/* The formats that ergo reads. Each is one row of a table in readers.c. */
#ifndef ERGO_IMPORT_READERS_H
#define ERGO_IMPORT_READERS_H

#include "core/base/stream.h"
#include "core/import/source.h"

/* Whether a file with this name is read when its folder is. */
bool ergo_is_data_name(const char *path);

/* Open the source's bytes or its path. Ownership  As for ergo_stream_open(). */
ergo_status ergo_open_source(const ergo_source *source, ergo_stream *stream, ergo_error *err);

/* Read the open file into the builder, by the reader that the manifest, its first bytes or its name
 * call for.
 * Errors     ERGO_INVALID: malformed, or a format that is not read; the message says what to do. */
ergo_status ergo_read_source(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                             ergo_error *err);

#endif
