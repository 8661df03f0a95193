/* Tables that are one: a table's copies, and its parts in several files or sheets. */
#ifndef ERGO_IMPORT_PARTS_H
#define ERGO_IMPORT_PARTS_H

#include "core/import/table.h"

/* Leave out copies, join parts, and give what remains names of their own.
 * Errors     ERGO_INVALID: two files are versions of one table, and nothing says which counts. */
ergo_status ergo_settle_parts(ergo_builder *builder, ergo_error *err);

#endif
