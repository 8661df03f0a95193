/* Reading one table: its rows, less those that are not data. */
#include "core/import/table.h"

#include <math.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/formats.h"
#include "core/store/number.h"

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

static void add_row(ergo_builder *builder, ergo_table *table, const ergo_record *record)
{
    ergo_arena *arena = &builder->table_arena;
    for (size_t c = 0; c < table->columns.count; c++) {
        size_t size;
        const char *text = ergo_bare_text(ergo_record_cell(record, c), &size);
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
        ergo_amount amount;
        if (!ergo_spelt_amount(ergo_cell_text(builder, column, last), way, &amount))
            continue;
        const double total = ergo_number_to_double(amount.number);
        double sum = 0;
        for (size_t row = 0; row < last; row++)
            if (ergo_spelt_amount(ergo_cell_text(builder, column, row), way, &amount))
                sum += ergo_number_to_double(amount.number);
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
        words += *text && ergo_loose_kind(text, &ignored) == ERGO_NODE;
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
        if (ergo_repeats_header(header, record) ||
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
    ERGO_TRY(ergo_read_header(builder, table, records, &header, err));
    ERGO_TRY(read_rows(builder, table, records, header, err));
    *rows = table->lines.count;
    ERGO_PUSH(arena, &builder->tables, table);
    return ERGO_OK;
}
