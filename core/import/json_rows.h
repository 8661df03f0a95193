/* JSON and JSON Lines. An object is a row, a nested object gives columns, and a nested array a
 * table of its own. */
#ifndef ERGO_IMPORT_JSON_ROWS_H
#define ERGO_IMPORT_JSON_ROWS_H

#include "core/base/stream.h"
#include "core/import/source.h"

bool ergo_looks_like_json(const char *text);

ergo_status ergo_read_json(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                           ergo_error *err);

#endif
