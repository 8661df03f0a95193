/* The one source of rows: a grid of cells that the reader of any format fills.
 *
 * A sheet has no header and no types yet. layout.h finds the tables in it. A reader whose cells
 * have types writes them as text: numbers with a point, and dates in ISO form. */
#ifndef ERGO_IMPORT_SHEET_H
#define ERGO_IMPORT_SHEET_H

#include "core/import/source.h"

typedef struct {
    uint32_t line;
    uint16_t width; /* Up to the last cell that is not blank. */
    uint16_t count; /* With the blank ones after that. */
    uint16_t filled;
    bool after_blank;
} ergo_row;

typedef struct {
    ergo_u32s cells;  /* In the builder's `cells`, or ERGO_NONE. Those past its end are blank. */
    const char *name; /* Where the format names its columns. */
    bool is_typed;    /* The file holds some of its cells as numbers or dates, not as text. */
} ergo_sheet_column;

typedef struct {
    ergo_source source;
    const char *name; /* Of its table. */
    ERGO_VEC(ergo_sheet_column) columns;
    ERGO_VEC(ergo_row) rows;
    ergo_row open;  /* The row that is being filled. */
    size_t too_far; /* A column past the limit that was given a cell, or 0. */
} ergo_sheet;

/* `name` may be NULL, for that of the file. */
ergo_sheet ergo_sheet_start(ergo_builder *builder, const ergo_source *source, const char *name);

/* The cell for a text in valid UTF-8, less the spaces around it; ERGO_NONE if it is blank. */
uint32_t ergo_sheet_intern(ergo_builder *builder, const char *text);

/* Make sure that the sheet has this column. NULL past the limit, which the row's end reports. */
ergo_sheet_column *ergo_sheet_reach(ergo_builder *builder, ergo_sheet *sheet, size_t column);

/* Put a cell in the open row, or in one that has ended. */
void ergo_sheet_put(ergo_builder *builder, ergo_sheet *sheet, size_t column, uint32_t cell);
void ergo_sheet_set(ergo_builder *builder, ergo_sheet *sheet, size_t row, size_t column,
                    uint32_t cell);

/* The open row is at `line`. It has `count` cells, blank ones too; or, with 0, as many as any row.
 * Errors     ERGO_TOO_LONG, ERGO_NO_MEMORY. */
ergo_status ergo_sheet_end_row(ergo_builder *builder, ergo_sheet *sheet, size_t line, size_t count,
                               ergo_error *err);

static inline uint32_t ergo_sheet_cell(const ergo_sheet *sheet, size_t row, size_t column)
{
    return column < sheet->columns.count && row < sheet->columns.items[column].cells.count
               ? sheet->columns.items[column].cells.items[row]
               : ERGO_NONE;
}

/* "" if it is blank. It lasts until the builder's `cells` grow. */
static inline const char *ergo_sheet_text(const ergo_builder *builder, const ergo_sheet *sheet,
                                          size_t row, size_t column)
{
    return ergo_builder_text(builder, ergo_sheet_cell(sheet, row, column));
}

static inline ergo_cell_form ergo_sheet_form(ergo_builder *builder, const ergo_sheet *sheet,
                                             size_t row, size_t column)
{
    return ergo_builder_form(builder, ergo_sheet_cell(sheet, row, column));
}

/* The text of a row's first cell that is not blank. */
const char *ergo_sheet_opening(const ergo_builder *builder, const ergo_sheet *sheet, size_t row);

/* Whether the row is one cell that starts with "#". */
bool ergo_sheet_is_comment(const ergo_builder *builder, const ergo_sheet *sheet, size_t row);

/* Whether two rows have the same cells. */
bool ergo_sheet_same_rows(const ergo_sheet *sheet, size_t a, size_t b);

#endif
