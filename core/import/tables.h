/* From the tables that the readers have added to triples. */
#ifndef ERGO_IMPORT_TABLES_H
#define ERGO_IMPORT_TABLES_H

#include "core/import/builder.h"

/* Join parts and drop copies, reshape, type the columns, find keys, links and names, and add the
 * facts. Whatever the format, this is the one place where those are worked out. */
ergo_status ergo_add_tables(ergo_builder *builder, ergo_error *err);

#endif
