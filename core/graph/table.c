/* Reading one table: its header, and its rows less those that are not data. */
#include "core/graph/table.h"

#include <math.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/graph/english.h"
#include "core/graph/formats.h"
#include "core/graph/literal.h"

enum { MAX_NAME_BYTES = 256 };

ergo_column *ergo_table_column(const ergo_table *table, const char *name)
{
    for (size_t c = 0; c < table->columns.count; c++)
        if (strcasecmp(table->columns.items[c].name, name) == 0)
            return &table->columns.items[c];
    return NULL;
}

ergo_status ergo_named_column(const ergo_table *table, const char *setting, const char *name,
                              ergo_column **out, ergo_error *err)
{
    *out = ergo_table_column(table, name);
    if (*out)
        return ERGO_OK;
    ergo_arena arena = {0};
    ergo_chars list = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_chars_put(&arena, &list, c ? ", " : "");
        ergo_chars_put(&arena, &list, table->columns.items[c].name);
    }
    ergo_error_set(err, ERGO_INVALID, "",
                   "the manifest's \"%s\" names the column \"%.80s\", which %s lacks; it has %s",
                   setting, name, table->source.name, ergo_chars_text(&list));
    ergo_arena_free(&arena);
    return ERGO_INVALID;
}

/* Less Unicode's spaces, and the ="007" that keeps a spreadsheet from making a number. */
static const char *bare_text(const char *cell, size_t *size)
{
    const size_t all = strlen(cell);
    size_t start = all, end = 0;
    for (size_t at = 0; at < all;) {
        const size_t here = at;
        const int32_t c = ergo_utf8_next(cell, all, &at);
        if (!ergo_is_space(c) && c != 0xFEFF && c != 0x200B) {
            start = ERGO_MIN(start, here);
            end = at;
        }
    }
    const bool is_formula = end >= start + 3 && strncmp(cell + start, "=\"", 2) == 0 &&
                            strchr(cell + start + 2, '"') == cell + end - 1;
    *size = end > start ? end - start - (is_formula ? 3 : 0) : 0;
    return cell + start + (is_formula ? 2 : 0);
}

static void add_column(ergo_builder *builder, ergo_table *table, const char *cell)
{
    ergo_arena *arena = &builder->table_arena;
    size_t size;
    const char *text = bare_text(cell, &size);
    const size_t number = table->columns.count + 1;
    const char *name =
        size ? ergo_arena_text(arena, text, ERGO_MIN(size, ergo_utf8_clip(text, MAX_NAME_BYTES)))
             : ergo_arena_format(arena, "column %zu", number);
    while (ergo_table_column(table, name) && !arena->failed)
        name = ergo_arena_format(arena, "%s %zu", name, number);
    ERGO_PUSH(arena, &table->columns,
              (ergo_column){.table = table, .name = name, .label = ergo_english_name(arena, name)});
}

static ergo_term_kind kind_of(const char *cell, double *number)
{
    char value[ERGO_VALUE_BYTES];
    ergo_term_kind kind = ergo_cell_read(cell, (ergo_style){ERGO_POINT, ERGO_DAY_FIRST}, value);
    if (kind == ERGO_NODE)
        kind = ergo_cell_read(cell, (ergo_style){ERGO_COMMA, ERGO_MONTH_FIRST}, value);
    if (kind != ERGO_NUMBER || !ergo_parse_number(value, number))
        *number = 0;
    return kind;
}

static bool is_year(double value)
{
    return value >= 1800 && value <= 2100 && value == floor(value);
}

/* A header may hold years or dates over amounts, but not a value like the one under it. */
static const char *value_in_header(const ergo_record *header, const ergo_record *row)
{
    for (size_t i = 0; i < header->width; i++) {
        double above, below;
        const ergo_term_kind kind = kind_of(header->cells[i], &above);
        if (kind != ERGO_NODE && kind == kind_of(ergo_record_cell(row, i), &below) &&
            (!is_year(above) || is_year(below)))
            return header->cells[i];
    }
    return NULL;
}

/* *header is NULL if the manifest's names stand in for one. */
static ergo_status read_header(ergo_builder *builder, ergo_table *table, ergo_records *records,
                               const ergo_record **header, ergo_error *err)
{
    const ergo_source *source = &table->source;
    const ergo_record *first = &records->sample.items[records->taken];
    *header = source->columns && !source->header ? NULL : first;
    records->taken += *header != NULL;
    const char *value =
        !source->columns && !source->header && records->taken < records->sample.count
            ? value_in_header(first, first + 1)
            : NULL;
    if (value)
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%zu: the row holds the value \"%.60s\", so it is no header; a table "
                         "needs one, and triples have 3 columns. In a manifest, \"columns\" gives "
                         "the names and \"header\" their line",
                         source->path, first->line, value);
    const size_t count = source->columns ? json_array_size(source->columns) : first->count;
    if (ERGO_MIN(count, first->width) > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG, "%s:%zu: there are %zu columns; the limit is %d",
                         source->path, first->line, count, ERGO_MAX_RELATIONS);
    /* A blank name at the end stands for a column only if that holds something. */
    size_t width = source->columns ? count : first->width;
    for (size_t i = records->taken; i < records->sample.count; i++)
        width = ERGO_MAX(width, ERGO_MIN(records->sample.items[i].width, count));
    for (size_t c = 0; c < ERGO_MIN(width, ERGO_MAX_RELATIONS); c++)
        add_column(builder, table,
                   source->columns ? json_string_value(json_array_get(source->columns, c))
                                   : ergo_record_cell(first, c));
    return ergo_builder_check(builder, err);
}

static bool repeats_header(const ergo_record *header, const ergo_record *record)
{
    bool same = header && header->width == record->width && header->width > 1;
    for (size_t c = 0; same && c < record->width; c++) {
        size_t size;
        const char *text = bare_text(record->cells[c], &size);
        same = strncmp(header->cells[c], text, size) == 0 && !header->cells[c][size];
    }
    return same;
}

static void add_row(ergo_builder *builder, ergo_table *table, const ergo_record *record)
{
    ergo_arena *arena = &builder->table_arena;
    for (size_t c = 0; c < table->columns.count; c++) {
        size_t size;
        const char *text = bare_text(ergo_record_cell(record, c), &size);
        const bool absent = !size || strcasecmp(text, "NULL") == 0 || strcmp(text, "\\N") == 0;
        ERGO_PUSH(arena, &table->columns.items[c].cells,
                  absent ? ERGO_NONE : ergo_names_add(arena, &builder->cells, text, size));
    }
    ERGO_PUSH(arena, &table->lines, record->line);
    builder->cell_count += table->columns.count;
}

static bool holds_sum(const ergo_builder *builder, const ergo_column *column, size_t last)
{
    for (ergo_way way = ERGO_POINT; way <= ERGO_COMMA; way++) {
        double total, sum = 0, value;
        unsigned unit;
        if (!ergo_spelt_number(ergo_cell_text(builder, column, last), way, &total, &unit))
            continue;
        for (size_t row = 0; row < last; row++)
            sum += ergo_spelt_number(ergo_cell_text(builder, column, row), way, &value, &unit)
                       ? value
                       : 0;
        if (fabs(sum - total) <= 1e-3 * fabs(total))
            return true;
    }
    return false;
}

/* A last row that is called a total, and either sums a column or has no other words. */
static bool ends_in_total(const ergo_builder *builder, const ergo_table *table)
{
    const size_t last = table->lines.count - 1;
    size_t words = 0, blanks = 0;
    bool called = false, sums = false;
    for (size_t c = 0; c < table->columns.count; c++) {
        const char *text = ergo_cell_text(builder, &table->columns.items[c], last);
        const size_t size = strcspn(text, ":");
        double ignored;
        words += *text && kind_of(text, &ignored) == ERGO_NODE;
        blanks += !*text;
        called |= (size <= 6 && size >= 5 && strncasecmp(text, "totals", size) == 0) ||
                  strncasecmp(text, "grand total", 11) == 0 || strcasecmp(text, "sum") == 0;
    }
    for (size_t c = 0; called && c < table->columns.count; c++)
        sums |= holds_sum(builder, &table->columns.items[c], last);
    return called && words == 1 && (sums || blanks);
}

static void drop_last_row(ergo_builder *builder, ergo_table *table, const char *what)
{
    const size_t last = --table->lines.count;
    const char *text = "";
    for (size_t c = 0; c < table->columns.count; c++) {
        text = *text ? text : ergo_cell_text(builder, &table->columns.items[c], last);
        table->columns.items[c].cells.count--;
    }
    ergo_warn(builder, "%s:%zu: read as %s, and left out: %.60s", table->source.name,
              table->lines.items[last], what, text);
}

typedef struct {
    size_t count, first_line;
} tally;

static void count_line(tally *t, size_t line)
{
    t->first_line = t->count++ ? t->first_line : line;
}

/* One cell of words, in a table that is wider, and set apart by a blank line or its shortness. */
static bool could_be_footnote(const ergo_table *table, const ergo_record *record, bool after_one)
{
    return record->width == 1 && table->columns.count > 1 && strchr(record->cells[0], ' ') &&
           (record->after_blank || after_one || (record->count == 1 && table->columns.count > 2));
}

static ergo_status read_rows(ergo_builder *builder, ergo_table *table, ergo_records *records,
                             const ergo_record *header, ergo_error *err)
{
    enum { MAX_FOOTNOTES = 10 };
    const ergo_source *source = &table->source;
    tally skipped = {0}, short_rows = {0};
    size_t footnotes = 0;
    for (const ergo_record *record;;) {
        ERGO_TRY(ergo_records_next(records, &record, err));
        if (!record)
            break;
        if (record->width > table->columns.count)
            return ergo_fail(err, ERGO_INVALID,
                             "%s:%zu: the row has %zu cells, and the header %zu; put quotes around "
                             "a cell that holds a %s",
                             source->path, record->line, record->width, table->columns.count,
                             ergo_delimiter_name(source->delimiter));
        if (repeats_header(header, record) ||
            (ergo_is_comment(record) && record->count < table->columns.count)) {
            count_line(&skipped, record->line);
            continue;
        }
        footnotes = could_be_footnote(table, record, footnotes) ? footnotes + 1 : 0;
        if (record->count < table->columns.count && !footnotes)
            count_line(&short_rows, record->line);
        add_row(builder, table, record);
        if (ergo_builder_check(builder, err) != ERGO_OK) {
            ergo_locate_error(source->path, record->line, err);
            return err->status;
        }
    }
    for (size_t i = 0; footnotes <= MAX_FOOTNOTES && i < footnotes && table->lines.count > 1; i++)
        drop_last_row(builder, table, "a footnote");
    if (table->lines.count > 2 && ends_in_total(builder, table))
        drop_last_row(builder, table, "the total of the rows above");
    if (skipped.count)
        ergo_warn(builder,
                  "%s:%zu: a comment or the header again, left out (%zu such lines in all)",
                  source->name, skipped.first_line, skipped.count);
    if (short_rows.count)
        ergo_warn(builder,
                  "%s:%zu: the row has fewer cells than the header, so its last ones are read as "
                  "empty (%zu such rows in all)",
                  source->name, short_rows.first_line, short_rows.count);
    return ERGO_OK;
}

ergo_status ergo_read_table(ergo_builder *builder, const ergo_source *source, ergo_records *records,
                            size_t *rows, ergo_error *err)
{
    ergo_arena *arena = &builder->table_arena;
    ergo_table *table = ERGO_NEW(arena, ergo_table, 1);
    if (!table)
        return ergo_fail_memory(err);
    const char *stem = ergo_path_stem(arena, source->name);
    table->source = *source;
    table->name = source->table ? source->table : *stem && strcmp(stem, "-") != 0 ? stem : "row";
    table->label = ergo_singular(arena, ergo_english_name(arena, table->name));
    for (size_t t = 0; t < builder->tables.count; t++)
        if (strcmp(builder->tables.items[t]->name, table->name) == 0)
            return ergo_fail(err, ERGO_INVALID,
                             "%s and %s are both the table \"%s\"; rename one, or give it a "
                             "\"table\" in a manifest",
                             builder->tables.items[t]->source.path, source->path, table->name);
    const ergo_record *header;
    ERGO_TRY(read_header(builder, table, records, &header, err));
    ERGO_TRY(read_rows(builder, table, records, header, err));
    *rows = table->lines.count;
    ERGO_PUSH(arena, &builder->tables, table);
    return ERGO_OK;
}
