/* An Excel workbook (.xlsx). Each sheet reads as the CSV file that it would be saved as. */
#ifndef ERGO_IMPORT_WORKBOOK_H
#define ERGO_IMPORT_WORKBOOK_H

#include "core/base/stream.h"
#include "core/import/source.h"

ergo_status ergo_read_workbook(ergo_builder *builder, const ergo_source *source,
                               ergo_stream *stream, ergo_error *err);

#endif
