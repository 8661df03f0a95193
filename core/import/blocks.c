#include "core/import/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_ROWS = 20, SAMPLE_ROWS = 1000, NEARBY_ROWS = 50 };

#define FORM(row, column) ergo_sheet_form(builder, sheet, row, column)

static bool ends_in_colon(const ergo_builder *builder, const ergo_sheet *sheet, size_t row)
{
    const char *first = ergo_sheet_text(builder, sheet, row, 0);
    return *first && first[strlen(first) - 1] == ':';
}

static int compare_sizes(const void *a, const void *b)
{
    const size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

size_t ergo_usual_width(const ergo_builder *builder, const ergo_sheet *sheet, size_t first,
                        size_t end)
{
    size_t widths[SAMPLE_ROWS] = {0}, count = 0;
    end = ERGO_MIN(end, first + SAMPLE_ROWS);
    for (size_t row = first + (end - first) / 2; row < end; row++)
        if (!ergo_sheet_is_comment(builder, sheet, row))
            widths[count++] = sheet->rows.items[row].width;
    qsort(widths, count, sizeof *widths, compare_sizes);
    return widths[count / 2];
}

/* Whether the row starts a few narrow ones, which a blank line parts from a wider header. */
static bool leads_to_header(const ergo_sheet *sheet, size_t at, size_t end, size_t usual)
{
    size_t widest = 0;
    for (size_t next = at + 1; next < end && next < at + MAX_TITLE_ROWS; next++) {
        widest = ERGO_MAX(widest, sheet->rows.items[next - 1].width);
        if (sheet->rows.items[next].after_blank)
            return widest < usual && widest < sheet->rows.items[next].filled;
    }
    return false;
}

/* A title is much narrower than the rows, or narrower and set apart from them. */
static bool is_title(ergo_builder *builder, const ergo_sheet *sheet, size_t at, size_t end,
                     size_t usual)
{
    const ergo_row *row = &sheet->rows.items[at];
    const bool apart = row[1].after_blank || ends_in_colon(builder, sheet, at);
    if (ergo_is_upper_header(builder, sheet, at, end))
        return false;
    if (row->filled == 1 && row[1].filled > 1 && row[1].count == row->count)
        return row->width == 1 || (row->count > 2 && usual > 2);
    return 2 * (size_t)row->filled <= usual || (apart && row->width < usual && usual > 3) ||
           (apart && row->width < row[1].filled) || leads_to_header(sheet, at, end, usual);
}

ergo_status ergo_skip_titles(ergo_builder *builder, const ergo_sheet *sheet, size_t first,
                             ergo_block *block, bool aloud, ergo_error *err)
{
    const ergo_source *source = &sheet->source;
    const size_t usual = ergo_usual_width(builder, sheet, first, block->end);
    size_t at = first;
    for (size_t titles = 0; at + 1 < block->end; at++) {
        const char *text = ergo_sheet_opening(builder, sheet, at);
        const ergo_row *row = &sheet->rows.items[at];
        if (!source->header && ergo_sheet_is_comment(builder, sheet, at) && (usual != 1 || text[1]))
            continue;
        if (source->header
                ? row->line >= source->header
                : titles++ == MAX_TITLE_ROWS || !is_title(builder, sheet, at, block->end, usual))
            break;
        if (!source->header && aloud)
            ergo_warn(builder, "%s:%u: read as a title, and left out: %.60s", source->name,
                      row->line, text);
        if (row->filled == 1)
            block->title = ergo_arena_text(&builder->table_arena, text, strlen(text));
    }
    block->header = at;
    if (source->header && sheet->rows.items[at].line != source->header)
        return ergo_fail(err, ERGO_INVALID,
                         "%s: \"header\" is %zu in the manifest, but no row starts on that line",
                         source->path, source->header);
    return ERGO_OK;
}

/* Whether a cell of the row comes again in its column close by, as no header's does. */
static bool recurs_nearby(const ergo_sheet *sheet, size_t row, size_t first, size_t column)
{
    const size_t start = row > first + NEARBY_ROWS ? row - NEARBY_ROWS : first;
    for (size_t other = start; other < ERGO_MIN(sheet->rows.count, row + NEARBY_ROWS); other++)
        if (other != row &&
            ergo_sheet_cell(sheet, other, column) == ergo_sheet_cell(sheet, row, column) &&
            !ergo_sheet_same_rows(sheet, other, row) && sheet->rows.items[other].filled > 1 &&
            other > first && !sheet->rows.items[other].after_blank &&
            sheet->rows.items[other - 1].filled > 1)
            return true;
    return false;
}

/* Whether a row in the midst of others is a header. `top` is the header of those above. */
static bool is_new_header(ergo_builder *builder, const ergo_sheet *sheet, size_t at, size_t top)
{
    const ergo_row *row = &sheet->rows.items[at], *above = &sheet->rows.items[top];
    const bool is_titled = row[-1].filled == 1 && row[-1].after_blank;
    const bool apart = (row->after_blank || is_titled) && !row[1].after_blank;
    if (row->filled < 2 || row->filled + 1 < row->width || row[1].filled < 2)
        return false;
    size_t over_values = 0, headings = 0;
    for (size_t c = row->width; c--;) {
        const ergo_cell_form form = FORM(at, c);
        const bool is_over_value = ergo_is_value(FORM(at + 1, c));
        if (form != ERGO_CELL_WORDS && (form != ERGO_CELL_BLANK || c))
            return false;
        over_values += form == ERGO_CELL_WORDS && is_over_value;
    }
    if ((!apart && !over_values) || ergo_sheet_same_rows(sheet, at, top))
        return false;
    for (size_t c = 0; c < row->width; c++) {
        const uint32_t cell = ergo_sheet_cell(sheet, at, c);
        if (cell != ERGO_NONE && recurs_nearby(sheet, at, top, c))
            return false;
        headings += cell == ergo_sheet_cell(sheet, top, c) ||
                    ergo_is_heading(builder, ergo_builder_text(builder, cell));
    }
    const bool is_reshaped =
        row->width > above->width || (row->count != above->count && row->count == row[1].count);
    return apart ? over_values || is_reshaped || 2 * headings > row->filled
                 : 3 * headings > 2 * (size_t)row->filled;
}

/* The first row that has more than a title. */
static size_t first_full_row(const ergo_sheet *sheet, size_t first, size_t end)
{
    size_t top = first;
    while (top + 1 < end && top < first + MAX_TITLE_ROWS && sheet->rows.items[top].filled < 2)
        top++;
    return top;
}

/* Whether these rows are only titles and remarks, such as "Made on, 2024-01-01". */
static bool is_preamble(ergo_builder *builder, const ergo_sheet *sheet, size_t first, size_t end)
{
    size_t full = 0, numbers = 0, widest = 0;
    if (end - first > MAX_TITLE_ROWS)
        return false;
    for (size_t row = first; row < end; row++) {
        if (sheet->rows.items[row].filled < 2)
            continue;
        if (ends_in_colon(builder, sheet, row))
            return true;
        numbers += full++ && FORM(row, 1) == ERGO_CELL_NUMBER;
        widest = ERGO_MAX(widest, sheet->rows.items[row].filled);
    }
    const bool is_pairs = widest == 2 && sheet->rows.items[end].filled > 2;
    const size_t top = first_full_row(sheet, first, end);
    const size_t headings =
        (size_t)ergo_is_heading(builder, ergo_sheet_text(builder, sheet, top, 0)) +
        ergo_is_heading(builder, ergo_sheet_text(builder, sheet, top, 1));
    const bool is_table = numbers + 1 == full ? full + headings > 2 : full > 2 && headings == 2;
    return full < 2 || (is_pairs && !is_table);
}

size_t ergo_block_end(ergo_builder *builder, const ergo_sheet *sheet, size_t first)
{
    const ergo_row *rows = sheet->rows.items;
    if (sheet->source.header || sheet->source.columns)
        return sheet->rows.count;
    size_t top = first_full_row(sheet, first, sheet->rows.count);
    for (size_t at = top + 1; at + 1 < sheet->rows.count; at++) {
        if (!is_new_header(builder, sheet, at, top))
            continue;
        size_t start = at;
        while (start > top + 1 && rows[start - 1].filled == 1 &&
               (start == at || !rows[start].after_blank))
            start--;
        start = rows[start].after_blank ? start : at;
        if (start > top + 1 && !is_preamble(builder, sheet, first, at))
            return start;
        top = at;
    }
    return sheet->rows.count;
}

/* Copy some of the sheet's columns, less the rows that are blank in them. */
static ergo_sheet slice(ergo_builder *builder, const ergo_sheet *sheet, size_t from, size_t to)
{
    ergo_sheet part = {.source = sheet->source, .name = sheet->name};
    for (size_t at = 0; at < sheet->rows.count && !builder->table_arena.failed; at++) {
        const ergo_row *row = &sheet->rows.items[at];
        for (size_t c = from; c < ERGO_MIN(to, row->width); c++)
            ergo_sheet_put(builder, &part, c - from, ergo_sheet_cell(sheet, at, c));
        part.open.after_blank |= row->after_blank || !part.open.filled;
        if (!part.open.filled)
            continue;
        part.open.line = row->line;
        part.open.count = UINT16_MAX;
        ERGO_PUSH(&builder->table_arena, &part.rows, part.open);
        part.open = (ergo_row){0};
    }
    for (size_t c = 0; c < part.columns.count; c++)
        part.columns.items[c].is_typed = sheet->columns.items[from + c].is_typed;
    return part;
}

static size_t next_column(const ergo_sheet *sheet, size_t column, bool blank)
{
    while (column < sheet->columns.count && !sheet->columns.items[column].cells.count != blank)
        column++;
    return column;
}

/* The number of rows in which the first two of these columns are both filled. */
static size_t full_rows(const ergo_sheet *sheet, size_t column)
{
    size_t count = 0;
    for (size_t row = 0; row < sheet->columns.items[column].cells.count; row++)
        count += ergo_sheet_cell(sheet, row, column) != ERGO_NONE &&
                 ergo_sheet_cell(sheet, row, column + 1) != ERGO_NONE;
    return count;
}

/* A blank column may only space out one table. Then the rows on both sides end together. */
static bool stands_alone(const ergo_sheet *sheet, size_t gap, size_t start)
{
    const size_t end = next_column(sheet, start, true);
    size_t ends[2] = {0, 0};
    for (size_t c = 0; c < end; c++)
        ends[c >= gap] = ERGO_MAX(ends[c >= gap], sheet->columns.items[c].cells.count);
    size_t top = 0;
    while (top < ends[1] && ergo_sheet_cell(sheet, top, start + 1) == ERGO_NONE)
        top++;
    return gap >= 2 && end >= start + 2 && ends[0] != ends[1] && ends[1] > top + 1 &&
           full_rows(sheet, start) == ends[1] - top && full_rows(sheet, 0) != ends[1] - top;
}

bool ergo_split_sideways(ergo_builder *builder, ergo_sheet *sheet, ergo_sheet *right)
{
    if (sheet->source.columns)
        return false;
    const size_t margin = next_column(sheet, 0, false);
    ERGO_EACH (row, sheet->rows) {
        row->width = (uint16_t)(row->width - ERGO_MIN(row->width, margin));
        row->count =
            (uint16_t)(row->count - (row->count == UINT16_MAX ? 0 : ERGO_MIN(row->count, margin)));
    }
    sheet->columns.count -= margin;
    if (margin)
        memmove(sheet->columns.items, sheet->columns.items + margin,
                sheet->columns.count * sizeof *sheet->columns.items);
    const size_t gap = next_column(sheet, 0, true), start = next_column(sheet, gap, false);
    if (start == sheet->columns.count || sheet->source.header || !stands_alone(sheet, gap, start))
        return false;
    *right = slice(builder, sheet, start, sheet->columns.count);
    *sheet = slice(builder, sheet, 0, gap);
    return true;
}
