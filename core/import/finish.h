/* From what the readers have added to a finished store. */
#ifndef ERGO_IMPORT_FINISH_H
#define ERGO_IMPORT_FINISH_H

#include "core/import/builder.h"

/* If `status` is ERGO_OK, finish the graph. Release whatever is not handed over. */
ergo_status ergo_finish_graph(ergo_builder *builder, ergo_status status, ergo_graph **out,
                              ergo_error *err);

#endif
