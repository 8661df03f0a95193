/* From a sheet to its tables: their rows, less those that are not data. */
#ifndef ERGO_IMPORT_LAYOUT_H
#define ERGO_IMPORT_LAYOUT_H

#include "core/import/sheet.h"

/* Add the sheet's tables to the builder, and the number of their rows to *rows. The sheet is used
 * up. The source's settings for a table go to the first.
 * Errors     ERGO_INVALID: the first table has no header, or a row with more cells than that. */
ergo_status ergo_add_sheet(ergo_builder *builder, ergo_sheet *sheet, size_t *rows, ergo_error *err);

#endif
