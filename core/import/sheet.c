#include "core/import/sheet.h"

#include <string.h>

#include "core/import/formats.h"

ergo_sheet ergo_sheet_start(ergo_builder *builder, const ergo_source *source, const char *name)
{
    name = name ? name : ergo_path_stem(&builder->table_arena, source->name);
    return (ergo_sheet){.source = *source, .name = *name && strcmp(name, "-") != 0 ? name : "row"};
}

uint32_t ergo_sheet_intern(ergo_builder *builder, const char *text)
{
    size_t size = 0;
    text = ergo_cell_compose(text, &builder->composed);
    builder->table_arena.failed |= !text;
    text = text ? ergo_cell_bare(text, &size) : text;
    return size ? ergo_builder_sized_cell(builder, text, size) : ERGO_NONE;
}

ergo_sheet_column *ergo_sheet_reach(ergo_builder *builder, ergo_sheet *sheet, size_t column)
{
    if (column >= ERGO_MAX_RELATIONS) {
        sheet->too_far = column;
        return NULL;
    }
    while (sheet->columns.count <= column && !builder->table_arena.failed)
        ERGO_PUSH(&builder->table_arena, &sheet->columns, (ergo_sheet_column){0});
    return column < sheet->columns.count ? &sheet->columns.items[column] : NULL;
}

void ergo_sheet_set(ergo_builder *builder, ergo_sheet *sheet, size_t row, size_t column,
                    uint32_t cell)
{
    ergo_sheet_column *it = cell == ERGO_NONE ? NULL : ergo_sheet_reach(builder, sheet, column);
    if (!it || !ergo_builder_pad(builder, &it->cells, row + 1))
        return;
    ergo_row *shape = row < sheet->rows.count ? &sheet->rows.items[row] : &sheet->open;
    shape->filled = (uint16_t)(shape->filled + (it->cells.items[row] == ERGO_NONE));
    shape->width = (uint16_t)ERGO_MAX(shape->width, column + 1);
    it->cells.items[row] = cell;
}

void ergo_sheet_put(ergo_builder *builder, ergo_sheet *sheet, size_t column, uint32_t cell)
{
    ergo_u32s *cells = column < sheet->columns.count ? &sheet->columns.items[column].cells : NULL;
    if (cell == ERGO_NONE || !cells || cells->count != sheet->rows.count ||
        cells->count == cells->capacity) {
        ergo_sheet_set(builder, sheet, sheet->rows.count, column, cell);
        return;
    }
    cells->items[cells->count++] = cell; /* As for nearly every cell of a large table. */
    builder->cell_count++;
    sheet->open.filled++;
    sheet->open.width = (uint16_t)ERGO_MAX(sheet->open.width, column + 1);
}

ergo_status ergo_sheet_end_row(ergo_builder *builder, ergo_sheet *sheet, size_t line, size_t count,
                               ergo_error *err)
{
    if (sheet->too_far)
        return ergo_fail(err, ERGO_TOO_LONG, "%s:%zu: there are %zu columns; the limit is %d",
                         sheet->source.path, line, sheet->too_far + 1, ERGO_MAX_RELATIONS);
    sheet->open.line = (uint32_t)line;
    sheet->open.count = (uint16_t)(count ? ERGO_MIN(count, UINT16_MAX) : UINT16_MAX);
    ERGO_PUSH(&builder->table_arena, &sheet->rows, sheet->open);
    builder->cell_count += !sheet->open.filled; /* Blank rows count towards the limit too. */
    sheet->open = (ergo_row){0};
    if (ergo_builder_check(builder, err) != ERGO_OK)
        return ergo_locate_error(sheet->source.path, line, err);
    return ERGO_OK;
}

const char *ergo_sheet_opening(const ergo_builder *builder, const ergo_sheet *sheet, size_t row)
{
    size_t column = 0;
    while (column < sheet->rows.items[row].width &&
           ergo_sheet_cell(sheet, row, column) == ERGO_NONE)
        column++;
    return ergo_sheet_text(builder, sheet, row, column);
}

bool ergo_sheet_is_comment(const ergo_builder *builder, const ergo_sheet *sheet, size_t row)
{
    return sheet->rows.items[row].width == 1 && *ergo_sheet_text(builder, sheet, row, 0) == '#';
}

bool ergo_sheet_same_rows(const ergo_sheet *sheet, size_t a, size_t b)
{
    const size_t width = sheet->rows.items[a].width;
    bool same = width == sheet->rows.items[b].width;
    for (size_t c = 0; same && c < width; c++)
        same = ergo_sheet_cell(sheet, a, c) == ergo_sheet_cell(sheet, b, c);
    return same;
}
