/* A relation for each column that a manifest defines, so that it is indexed as the others are. */
#ifndef ERGO_IMPORT_DEFINED_COLUMNS_H
#define ERGO_IMPORT_DEFINED_COLUMNS_H

#include "core/import/builder.h"

/* After the tables. An id that starts with no table's name, or that is taken, is passed over: the
 * definitions are checked once the graph is whole. */
void ergo_add_defined_columns(ergo_builder *builder);

#endif
