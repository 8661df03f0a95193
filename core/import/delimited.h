/* A delimited file: which delimiter it has, and whether it is triples or a table. */
#ifndef ERGO_IMPORT_DELIMITED_H
#define ERGO_IMPORT_DELIMITED_H

#include "core/base/stream.h"
#include "core/import/source.h"

ergo_status ergo_read_delimited(ergo_builder *builder, const ergo_source *source,
                                ergo_stream *stream, ergo_error *err);

#endif
