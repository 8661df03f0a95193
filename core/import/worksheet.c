#include "core/import/worksheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct {
    ergo_workbook *book;
    ergo_sheet *sheet;
    size_t line, last_line, column; /* Lines count from 1, and columns from 0. */
    size_t style;
    char type; /* 's' for a shared string, 'b' a boolean, 'n' a number, and 't' any other text. */
    bool has_formula, has_value, in_phonetics;
} reading;

/* "_x000D_" is how a workbook writes a character that XML cannot hold. */
static uint32_t intern_text(ergo_builder *builder, ergo_chars *text)
{
    char *to = text->count ? strstr(text->items, "_x") : NULL;
    for (const char *from = to; from;) {
        const bool is_escape = from[0] == '_' && from[1] == 'x' &&
                               strspn(from + 2, "0123456789ABCDEFabcdef") == 4 && from[6] == '_';
        const int32_t c = is_escape ? (int32_t)strtol(from + 2, NULL, 16) : 0;
        if (!is_escape) {
            from = (*to++ = *from) ? from + 1 : NULL;
            continue;
        }
        if (c && c != '\r' && utf8proc_codepoint_valid(c))
            to += utf8proc_encode_char(c, (utf8proc_uint8_t *)to);
        from += 7;
    }
    return ergo_sheet_intern(builder, ergo_chars_text(text));
}

/* A string is the "t" elements in it, less those that tell how it sounds. */
static void open_text(ergo_xml *xml, const char *name)
{
    reading *r = xml->context;
    r->in_phonetics |= strcmp(name, "rPh") == 0;
    xml->keeps_text = !r->in_phonetics && (*name == 't' || *name == 'v') && !name[1];
    r->has_value |= xml->keeps_text;
}

static void close_text(ergo_xml *xml, const char *name)
{
    reading *r = xml->context;
    r->in_phonetics = r->in_phonetics && strcmp(name, "rPh") != 0;
    xml->keeps_text = false;
}

static void open_in_strings(ergo_xml *xml, const char *name, const char **attributes)
{
    (void)attributes;
    open_text(xml, name);
}

static void close_in_strings(ergo_xml *xml, const char *name)
{
    ergo_workbook *book = ((reading *)xml->context)->book;
    close_text(xml, name);
    if (strcmp(name, "si") != 0)
        return;
    ERGO_PUSH(&book->arena, &book->strings, intern_text(book->builder, &xml->text));
    xml->text.count = 0;
    xml->status = ergo_builder_check(book->builder, xml->err);
}

ergo_status ergo_read_shared_strings(ergo_workbook *book, const char *part, ergo_error *err)
{
    ergo_xml xml = {open_in_strings, close_in_strings, &(reading){.book = book}, &book->arena,
                    .err = err};
    return ergo_package_parse(&book->package, part, &xml);
}

/* "AB12" is line 12 of column 27. Returns what follows it. */
static const char *read_place(const char *text, size_t *column, size_t *line)
{
    size_t number = 0;
    for (int letters = 0; letters < 4 && isupper((unsigned char)*text); letters++)
        number = 26 * number + (size_t)(*text++ - 'A' + 1);
    *column = number ? number - 1 : *column;
    if (!line)
        return text;
    char *end;
    *line = strtoul(text, &end, 10);
    return end;
}

static void open_cell(ergo_xml *xml, const char **attributes)
{
    reading *r = xml->context;
    r->style = xml->text.count = 0;
    r->type = 'n';
    r->has_formula = r->has_value = false;
    for (; *attributes; attributes += 2) {
        const char *value = attributes[1];
        const int key = (*attributes)[1] ? 0 : **attributes;
        if (key == 'r')
            read_place(value, &r->column, NULL);
        else if (key == 's')
            r->style = strtoul(value, NULL, 10);
        else if (key == 't')
            r->type = (char)(*value && !value[1] && strchr("sbn", *value) ? *value : 't');
    }
}

static uint32_t number_cell(reading *r, ergo_chars *text)
{
    static const ergo_cell_format plain;
    const ergo_workbook *book = r->book;
    const ergo_cell_format *format =
        r->style < book->formats.count ? &book->formats.items[r->style] : &plain;
    char value[ERGO_VALUE_BYTES];
    if (!text->count ||
        !ergo_show_number(text->items, format, book->from_1904, r->has_formula, value))
        return intern_text(book->builder, text);
    ergo_sheet_column *column = ergo_sheet_reach(book->builder, r->sheet, r->column);
    if (column)
        column->is_typed |= r->sheet->rows.count > 0;
    return ergo_builder_cell(book->builder, value);
}

static void close_cell(ergo_xml *xml)
{
    reading *r = xml->context;
    ergo_workbook *book = r->book;
    const char *text = ergo_chars_text(&xml->text);
    uint32_t cell = ERGO_NONE;
    if (r->has_formula && !*text && (r->type != 't' || !r->has_value)) {
        cell = ergo_builder_cell(book->builder, ERGO_UNSAVED_CELL);
    } else if (*text && r->type == 's') {
        const size_t index = strtoul(text, NULL, 10);
        if (index < book->strings.count)
            cell = book->strings.items[index];
        else
            xml->status = ergo_fail(
                xml->err, ERGO_INVALID,
                "%s:%zu: a cell's text is missing from the workbook; copy or save it again",
                r->sheet->source.path, r->line);
    } else if (*text && r->type == 'b') {
        cell = ergo_builder_cell(book->builder, strchr("1tT", *text) ? "true" : "false");
    } else if (*text) {
        cell = r->type == 'n' ? number_cell(r, &xml->text) : intern_text(book->builder, &xml->text);
    }
    ergo_sheet_put(book->builder, r->sheet, r->column++, cell);
}

static size_t first_row_from(const ergo_sheet *sheet, size_t line)
{
    size_t first = 0;
    for (size_t end = sheet->rows.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (sheet->rows.items[middle].line < line)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* A merged label stands in each of its rows. A merged amount does not, or it would count in each.
 */
static void fill_merged(ergo_builder *builder, ergo_sheet *sheet, const char *range)
{
    size_t column = 0, top, last_column = 0, bottom;
    range = read_place(range, &column, &top);
    read_place(range + (*range == ':'), &last_column, &bottom);
    const size_t first = first_row_from(sheet, top);
    const bool has_top = first < sheet->rows.count && sheet->rows.items[first].line == top;
    const uint32_t cell = has_top ? ergo_sheet_cell(sheet, first, column) : ERGO_NONE;
    const ergo_cell_form form = ergo_builder_form(builder, cell);
    const bool is_leftmost = !column || !sheet->columns.items || column >= sheet->columns.count ||
                             !sheet->columns.items[column - 1].cells.count;
    if (cell == ERGO_NONE ||
        ((form == ERGO_CELL_NUMBER || form == ERGO_CELL_MEASURE) && !is_leftmost))
        return;
    for (size_t row = first + 1;
         row < sheet->rows.count && sheet->rows.items[row].line <= bottom &&
         ergo_sheet_cell(sheet, row, column) == ERGO_NONE && ergo_builder_has_room(builder);
         row++)
        ergo_sheet_set(builder, sheet, row, column, cell);
}

static void open_in_sheet(ergo_xml *xml, const char *name, const char **attributes)
{
    reading *r = xml->context;
    if (*name == 'c' && !name[1]) {
        open_cell(xml, attributes);
    } else if (*name == 'f' && !name[1]) {
        r->has_formula = true;
    } else if (strcmp(name, "row") == 0) {
        const size_t line = strtoul(ergo_xml_attribute(attributes, "r"), NULL, 10);
        r->line = line ? line : r->line + 1;
        r->column = 0;
    } else if (strcmp(name, "mergeCell") == 0) {
        fill_merged(r->book->builder, r->sheet, ergo_xml_attribute(attributes, "ref"));
    } else {
        open_text(xml, name);
    }
}

static void end_row(ergo_xml *xml)
{
    reading *r = xml->context;
    if (!r->sheet->open.filled && !r->sheet->too_far)
        return;
    r->sheet->open.after_blank = r->line > r->last_line + 1;
    r->last_line = r->line;
    xml->status = ergo_sheet_end_row(r->book->builder, r->sheet, r->line, 0, xml->err);
}

static void close_in_sheet(ergo_xml *xml, const char *name)
{
    close_text(xml, name);
    if (*name == 'c' && !name[1])
        close_cell(xml);
    else if (strcmp(name, "row") == 0)
        end_row(xml);
}

ergo_status ergo_read_worksheet(ergo_workbook *book, const char *part, ergo_sheet *sheet,
                                ergo_error *err)
{
    ergo_xml xml = {open_in_sheet, close_in_sheet, &(reading){.book = book, .sheet = sheet},
                    &book->arena, .err = err};
    ERGO_TRY(ergo_package_parse(&book->package, part, &xml));
    end_row(&xml); /* Cells may stand outside any row. */
    return xml.status;
}
