/* Turtle and N-Triples, through serd. */
#ifndef ERGO_IMPORT_TURTLE_H
#define ERGO_IMPORT_TURTLE_H

#include "core/base/stream.h"
#include "core/import/source.h"

/* Whether the first line that is no comment is a Turtle directive or an N-Triples statement. */
bool ergo_looks_like_turtle(const char *text);

ergo_status ergo_read_turtle(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                             ergo_error *err);

#endif
