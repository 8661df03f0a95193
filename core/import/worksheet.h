/* One sheet of a workbook, and the strings that its sheets share. */
#ifndef ERGO_IMPORT_WORKSHEET_H
#define ERGO_IMPORT_WORKSHEET_H

#include "core/import/number_formats.h"
#include "core/import/package.h"
#include "core/import/sheet.h"

/* What the cells of any sheet refer to. */
typedef struct {
    ergo_builder *builder;
    ergo_package package;
    ergo_arena arena;
    ergo_u32s strings;                  /* As the builder's cells. */
    ERGO_VEC(ergo_cell_format) formats; /* [styles] */
    bool from_1904;
} ergo_workbook;

ergo_status ergo_read_shared_strings(ergo_workbook *book, const char *part, ergo_error *err);

ergo_status ergo_read_worksheet(ergo_workbook *book, const char *part, ergo_sheet *sheet,
                                ergo_error *err);

#endif
