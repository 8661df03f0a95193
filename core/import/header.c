#include "core/import/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/keys.h"

enum { SAMPLE_ROWS = 1000, MAX_HEADER_ROWS = 3, MAX_UNIT_BYTES = 12 };

#define FORM(row, column) ergo_sheet_form(builder, sheet, row, column)
#define TEXT(row, column) ergo_sheet_text(builder, sheet, row, column)

static bool is_year(const char *text)
{
    return strlen(text) == 4 && strspn(text, "0123456789") == 4 && strcmp(text, "1800") >= 0 &&
           strcmp(text, "2100") <= 0;
}

/* A header may hold years or dates over amounts, but not a value like the one under it. */
static bool is_like_below(ergo_builder *builder, const ergo_sheet *sheet, size_t row, size_t column)
{
    const ergo_cell_form form = FORM(row, column);
    return ergo_is_value(form) && form == FORM(row + 1, column) &&
           (!is_year(TEXT(row, column)) || is_year(TEXT(row + 1, column)));
}

/* The number of columns in which the row has a name over a value; 0 if it has a value itself. */
static size_t names_over_values(ergo_builder *builder, const ergo_sheet *sheet, size_t row)
{
    size_t count = 0;
    for (size_t c = 0; c < sheet->rows.items[row].width; c++) {
        const ergo_cell_form form = FORM(row, c);
        const bool is_period = form == ERGO_CELL_DATE || is_year(TEXT(row, c));
        if (ergo_is_value(form) && (!is_period || is_like_below(builder, sheet, row, c)))
            return 0;
        count += form >= ERGO_CELL_WORDS && ergo_is_value(FORM(row + 1, c));
    }
    return count;
}

static bool has_repeats(const ergo_sheet *sheet, size_t row)
{
    const size_t width = ERGO_MIN(sheet->rows.items[row].width, 64);
    for (size_t c = 0; c < width; c++)
        for (size_t other = 0; other < c && ergo_sheet_cell(sheet, row, c) != ERGO_NONE; other++)
            if (ergo_sheet_cell(sheet, row, c) == ergo_sheet_cell(sheet, row, other))
                return true;
    return false;
}

static bool holds_units(ergo_builder *builder, const ergo_sheet *sheet, size_t row);

static bool is_upper(ergo_builder *builder, const ergo_sheet *sheet, size_t row, size_t end,
                     size_t depth)
{
    if (row + 2 >= end || depth == MAX_HEADER_ROWS || sheet->rows.items[row + 1].after_blank)
        return false;
    size_t spans = 0;
    for (size_t c = 0; c < sheet->rows.items[row].width; c++) {
        const uint32_t cell = ergo_sheet_cell(sheet, row, c),
                       next = ergo_sheet_cell(sheet, row, c + 1);
        const char *text = TEXT(row, c);
        if (*text && text[strlen(text) - 1] == ':')
            return false;
        const bool starts = cell != ERGO_NONE && (!c || ergo_sheet_cell(sheet, row, c - 1) != cell);
        const bool is_filled_below =
            *TEXT(row + 1, c) && (*TEXT(row + 1, c + 1) || *TEXT(row + 2, c + 1));
        spans += starts && (next == ERGO_NONE || next == cell) && is_filled_below;
    }
    const uint32_t corner = ergo_sheet_cell(sheet, row, 0),
                   below = ergo_sheet_cell(sheet, row + 1, 0);
    const bool is_joined = below == ERGO_NONE || below == corner || has_repeats(sheet, row + 1);
    const bool is_title = sheet->rows.items[row].filled == 1 && (corner != ERGO_NONE || !is_joined);
    /* With no groups, each name may simply run over two full rows. */
    const ergo_row *shape = &sheet->rows.items[row];
    const bool is_wrapped = shape[0].filled == shape[1].width &&
                            shape[1].filled == shape[1].width && !has_repeats(sheet, row + 1) &&
                            !holds_units(builder, sheet, row + 1) &&
                            !ergo_is_value(FORM(row, shape->width - 1u)) &&
                            FORM(row + 1, shape->width - 1u) == ERGO_CELL_WORDS;
    if (is_wrapped)
        return names_over_values(builder, sheet, row + 1) >= 2;
    if (!spans || is_title || (!is_joined && corner != ERGO_NONE))
        return false;
    return names_over_values(builder, sheet, row + 1) >= 2 ||
           is_upper(builder, sheet, row + 1, end, depth + 1);
}

bool ergo_is_upper_header(ergo_builder *builder, const ergo_sheet *sheet, size_t row, size_t end)
{
    return is_upper(builder, sheet, row, end, 1);
}

bool ergo_is_heading(ergo_builder *builder, const char *cell)
{
    static const ergo_word_class classes[] = {
        ERGO_WORD_HEADING,     ERGO_WORD_PROSE_NAME, ERGO_WORD_CODE_NAME,   ERGO_WORD_AMOUNT_NAME,
        ERGO_WORD_MONEY_NAME,  ERGO_WORD_DATE_NAME,  ERGO_WORD_DATE_PART,   ERGO_WORD_LENGTH_NAME,
        ERGO_WORD_WEIGHT_NAME, ERGO_WORD_PEOPLE,     ERGO_WORD_ROLE,        ERGO_WORD_PERSONAL,
        ERGO_WORD_CLOCK_NAME,  ERGO_WORD_SPAN_NAME,  ERGO_WORD_VERSION_NAME};
    ergo_arena arena = {0};
    const char *label = strnlen(cell, ERGO_VALUE_BYTES) < ERGO_VALUE_BYTES && !strchr(cell, '@')
                            ? ergo_english_name(&arena, cell)
                            : "";
    const char *last = ergo_last_word(label), *singular = ergo_singular(&arena, last);
    bool known = false;
    for (size_t i = 0; i < ERGO_COUNT(classes); i++)
        known |= ergo_word_is(last, classes[i]) || ergo_word_is(singular, classes[i]);
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return known;
}

/* Text in lower case, with a capital, or all in capitals; or an address on the internet. */
static char shape_of(const char *text)
{
    if (strchr(text, '@') || strstr(text, "://"))
        return '@';
    if (!isupper((unsigned char)*text))
        return islower((unsigned char)*text) ? 'a' : '?';
    return strpbrk(text, "abcdefghijklmnopqrstuvwxyz") ? 'B' : 'A';
}

typedef struct {
    size_t recurring, alike; /* Columns that have their first cell again, or mostly its shape. */
    size_t last_recurring;
    size_t known; /* Cells that are what a column is often called. */
    bool is_mixed, is_foreign, has_values;
} likeness;

static likeness compare_first_row(ergo_builder *builder, const ergo_table *table,
                                  const ergo_sheet *sheet, const ergo_block *block)
{
    const size_t top = block->header, end = ERGO_MIN(block->end, top + SAMPLE_ROWS);
    likeness found = {0};
    for (size_t c = 0; c < sheet->rows.items[top].width; c++) {
        const uint32_t cell = ergo_sheet_cell(sheet, top, c);
        const char shape = shape_of(TEXT(top, c));
        size_t same = 0, alike = 0;
        for (size_t row = top + 1; row < end && cell != ERGO_NONE; row++) {
            same +=
                ergo_sheet_cell(sheet, row, c) == cell && !ergo_sheet_same_rows(sheet, top, row);
            alike += shape_of(TEXT(row, c)) == shape;
        }
        found.recurring += same > 0;
        found.last_recurring = same ? c : found.last_recurring;
        found.alike += 5 * alike >= 4 * (end - top - 1);
        found.is_mixed |= shape != shape_of(TEXT(top, 0));
        found.has_values |= ergo_is_value(FORM(top + 1, c));
        found.is_foreign |= shape == '?';
        found.known +=
            ergo_is_heading(builder, TEXT(top, c)) ||
            ergo_names_table(&builder->table_arena,
                             ergo_english_name(&builder->table_arena, TEXT(top, c)), table);
    }
    return found;
}

static ergo_status check_header(ergo_builder *builder, ergo_table *table, const ergo_sheet *sheet,
                                const ergo_block *block, ergo_error *err)
{
    const size_t top = block->header, width = sheet->rows.items[top].width;
    const uint32_t line = sheet->rows.items[top].line;
    size_t column = 0;
    while (column < width && !is_like_below(builder, sheet, top, column))
        column++;
    const likeness it = compare_first_row(builder, table, sheet, block);
    const bool is_alike = 2 * it.known < width && !it.has_values && it.alike == width;
    const bool is_odd = is_alike && !it.known;
    if (column == width && width > 1 && (2 * it.recurring >= width || (is_odd && it.recurring)))
        column = it.last_recurring;
    if (column < width)
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%u: the row holds the value \"%.60s\", so it is no header; a table "
                         "needs one, and triples have 3 columns. In a manifest, \"columns\" gives "
                         "the names and \"header\" their line",
                         table->source.path, line, TEXT(top, column));
    if (is_alike && (it.is_mixed || (is_odd && width > 1)) && !it.is_foreign &&
        block->end - top > 2)
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%u: the row is written like those under it, so it may be data and not "
                         "a header. In a manifest, \"columns\" gives the names of a file with no "
                         "header, and \"header\": %u says that this is one",
                         table->source.path, line, line);
    if (is_alike && !it.is_foreign)
        table->remark = ergo_warn(builder,
                                  "%s:%u: read as the header, though it is like the rows under it; "
                                  "if it is data, give the names as \"columns\" in a manifest",
                                  table->source.name, line);
    return ERGO_OK;
}

/* A row under the header such as ",kg,$": it has no values, where the next row has some. */
static bool holds_units(ergo_builder *builder, const ergo_sheet *sheet, size_t row)
{
    bool over_value = false, all_units = true;
    for (size_t c = 0; c < sheet->rows.items[row].width; c++) {
        const char *text = TEXT(row, c);
        const bool is_over_value = *text && ergo_is_value(FORM(row + 1, c));
        if (strlen(text) > MAX_UNIT_BYTES || ergo_is_value(FORM(row, c)))
            return false;
        over_value |= is_over_value;
        all_units &= !is_over_value || ergo_unit_named(text, strlen(text));
    }
    return over_value && *TEXT(row + 1, 0) &&
           (strchr("([", *TEXT(row, 0)) || (all_units && sheet->rows.items[row].filled > 1));
}

static void read_units(ergo_builder *builder, ergo_table *table, const ergo_sheet *sheet,
                       size_t row)
{
    ergo_warn(builder, "%s:%u: read as the columns' units, and left out", table->source.name,
              sheet->rows.items[row].line);
    for (size_t c = 0; c < table->columns.count; c++) {
        const char *text = TEXT(row, c) + strspn(TEXT(row, c), "([");
        if (*text && !ergo_cell_is_absent(text, false))
            table->columns.items[c].unit =
                ergo_arena_text(&builder->table_arena, text, strcspn(text, ")]"));
    }
}

/* A column's name is its cells in the header's rows. A blank one takes the cell on its left, within
 * the group that the row above has. */
static void add_columns(ergo_builder *builder, ergo_table *table, const ergo_sheet *sheet,
                        const ergo_block *block, size_t width)
{
    uint32_t groups[MAX_HEADER_ROWS] = {ERGO_NONE, ERGO_NONE, ERGO_NONE};
    const size_t last = block->first - 1;
    ergo_chars name = {0};
    for (size_t c = 0; c < width; c++) {
        bool is_new = ergo_sheet_cell(sheet, last, c) == ERGO_NONE;
        name.count = 0;
        for (size_t row = block->header, level = 0; row <= last; row++, level++) {
            const uint32_t cell = ergo_sheet_cell(sheet, row, c);
            is_new |= row == last || (cell != ERGO_NONE && cell != groups[level]);
            groups[level] = is_new ? cell : groups[level];
            if (groups[level] == ERGO_NONE || (level && groups[level] == groups[level - 1]))
                continue;
            ergo_chars_put(&builder->table_arena, &name, name.count ? " " : "");
            ergo_chars_put(&builder->table_arena, &name, ergo_builder_text(builder, groups[level]));
        }
        ergo_table_add_column(builder, table, ergo_chars_text(&name));
        for (size_t level = 0;
             ergo_sheet_cell(sheet, last, c) == ergo_sheet_cell(sheet, block->header, c) &&
             level < MAX_HEADER_ROWS;
             level++)
            groups[level] = ERGO_NONE;
    }
}

/* A blank name at the end stands for a column only if that holds something. */
static size_t width_of(const ergo_sheet *sheet, const ergo_block *block)
{
    const size_t count = sheet->rows.items[block->first - 1].count;
    size_t width = 0;
    for (size_t row = block->header; row < block->end; row++)
        width = ERGO_MAX(
            width, ERGO_MIN(sheet->rows.items[row].width, row < block->first ? UINT16_MAX : count));
    return width;
}

ergo_status ergo_read_header(ergo_builder *builder, ergo_table *table, const ergo_sheet *sheet,
                             ergo_block *block, ergo_error *err)
{
    const ergo_source *source = &table->source;
    const size_t named = json_array_size(source->columns);
    block->first = block->header + (!named || source->header);
    if (named > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG, "%s: there are %zu columns; the limit is %d",
                         source->path, named, ERGO_MAX_RELATIONS);
    for (size_t c = 0; c < named; c++)
        ergo_table_add_column(builder, table,
                              json_string_value(json_array_get(source->columns, c)));
    while (!named && block->first - block->header < MAX_HEADER_ROWS &&
           ergo_is_upper_header(builder, sheet, block->first - 1, block->end))
        block->first++;
    if (block->first > block->header + 1)
        ergo_note(builder, "%s:%u: the header has %zu rows", source->name,
                  sheet->rows.items[block->header].line, block->first - block->header);
    else if (!named && !source->header && block->first < block->end)
        ERGO_TRY(check_header(builder, table, sheet, block, err));
    if (!named)
        add_columns(builder, table, sheet, block, width_of(sheet, block));
    if (block->first > block->header && block->first + 1 < block->end &&
        holds_units(builder, sheet, block->first))
        read_units(builder, table, sheet, block->first++);
    return ergo_builder_check(builder, err);
}
