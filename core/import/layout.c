#include "core/import/layout.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/blocks.h"
#include "core/import/groups.h"
#include "core/import/records.h"
#include "core/import/totals.h"

enum { MAX_FOOTNOTES = 10, MAX_TITLE_BYTES = 60, MAX_SIDE_BY_SIDE = 16 };

typedef struct {
    size_t count;
    uint32_t first_line;
} tally;

static void count_line(tally *t, uint32_t line)
{
    t->first_line = t->count++ ? t->first_line : line;
}

static bool repeats_header(const ergo_sheet *sheet, const ergo_block *block, size_t row)
{
    for (size_t header = block->header; header < block->first; header++)
        if (sheet->rows.items[row].width > 1 && ergo_sheet_same_rows(sheet, header, row))
            return true;
    return false;
}

/* One cell of words, in a table that is wider, and set apart by a blank line or its shortness. */
static size_t first_footnote(const ergo_builder *builder, const ergo_sheet *sheet,
                             const ergo_block *block, size_t columns)
{
    size_t found = block->end;
    for (size_t at = block->end;
         columns > 1 && at > block->first + 1 && block->end - at < MAX_FOOTNOTES;) {
        const ergo_row *row = &sheet->rows.items[--at];
        const char *text = ergo_sheet_text(builder, sheet, at, 0);
        if (row->width != 1 || !strchr(text, ' '))
            break;
        const bool is_marked = *text == '*' || strstr(text, ": ");
        found = row->after_blank || is_marked || (row->count == 1 && columns > 2) ? at : found;
    }
    return found;
}

/* Mark in `dropped` the block's rows that are not data. */
static ergo_status sift_rows(ergo_builder *builder, const ergo_table *table,
                             const ergo_sheet *sheet, const ergo_block *block, bool *dropped,
                             ergo_error *err)
{
    const ergo_source *source = &table->source;
    const size_t columns = table->columns.count;
    const size_t footnotes = first_footnote(builder, sheet, block, columns);
    tally skipped = {0}, short_rows = {0};
    for (size_t at = block->first; at < block->end; at++) {
        const ergo_row *row = &sheet->rows.items[at];
        bool *drop = &dropped[at - block->first];
        if (row->width > columns)
            return ergo_fail(err, ERGO_INVALID,
                             "%s:%u: the row has %u cells, and the header %zu; put quotes around "
                             "a cell that holds a %s",
                             source->path, row->line, row->width, columns,
                             ergo_delimiter_name(source->delimiter));
        *drop = repeats_header(sheet, block, at) ||
                (row->count < columns && ergo_sheet_is_comment(builder, sheet, at));
        if (*drop)
            count_line(&skipped, row->line);
        else if (at >= footnotes)
            ergo_warn(builder, "%s:%u: read as a footnote, and left out: %.60s", source->name,
                      row->line, ergo_sheet_opening(builder, sheet, at));
        else if (row->count < columns && row->filled > 1)
            count_line(&short_rows, row->line);
        *drop |= at >= footnotes;
    }
    if (skipped.count)
        ergo_warn(builder, "%s:%u: a comment or the header again, left out (%zu such lines in all)",
                  source->name, skipped.first_line, skipped.count);
    if (short_rows.count)
        ergo_warn(builder,
                  "%s:%u: the row has fewer cells than the header, so its last ones are read as "
                  "empty (%zu such rows in all)",
                  source->name, short_rows.first_line, short_rows.count);
    return ERGO_OK;
}

static ergo_status fill_table(ergo_builder *builder, ergo_table *table, ergo_sheet *sheet,
                              ergo_block *block, ergo_error *err)
{
    ERGO_TRY(ergo_read_header(builder, table, sheet, block, err));
    bool *dropped = ERGO_NEW(&builder->table_arena, bool, block->end - block->first);
    if (!dropped)
        return ergo_fail_memory(err);
    ERGO_TRY(sift_rows(builder, table, sheet, block, dropped, err));
    if (block->title &&
        ergo_measure_in_name(block->title, ergo_english_name(&builder->table_arena, block->title))
            .scale)
        table->remark = ergo_note(builder, "%s: numbers are as written, under the title \"%.100s\"",
                                  table->source.name, block->title);
    const uint32_t *sections = ergo_find_sections(builder, sheet, block, dropped);
    ergo_table_take_rows(builder, table, sheet, block->first, block->end);
    ergo_column *section = sections ? ergo_table_add_column(builder, table, "section") : NULL;
    ERGO_TRY(ergo_builder_check(builder, err));
    if (section)
        memcpy(section->cells.items, sections, table->rows.count * sizeof *sections);
    ergo_table_drop_rows(builder, table, dropped);
    ERGO_TRY(ergo_drop_totals(builder, table, err));
    return ergo_fill_groups(builder, table, err);
}

/* A further table is called by its title, else by its first column. */
static const char *further_name(ergo_builder *builder, const ergo_sheet *sheet,
                                const ergo_block *block)
{
    const bool has_title = block->title && strlen(block->title) <= MAX_TITLE_BYTES;
    return ergo_table_free_name(
        builder, has_title ? block->title : ergo_sheet_opening(builder, sheet, block->header));
}

static ergo_status add_block(ergo_builder *builder, ergo_sheet *sheet, size_t start,
                             ergo_block *block, bool is_further, size_t *rows, ergo_error *err)
{
    ergo_source source = sheet->source;
    if (is_further)
        source = (ergo_source){.path = source.path,
                               .name = source.name,
                               .delimiter = source.delimiter,
                               .style = source.style,
                               .years_from = source.years_from};
    ERGO_TRY(ergo_skip_titles(builder, sheet, start, block, true, err));
    ergo_table *table = ergo_table_add(
        builder, &source, is_further ? further_name(builder, sheet, block) : sheet->name);
    if (!table)
        return ergo_fail_memory(err);
    const ergo_status status = fill_table(builder, table, sheet, block, err);
    const uint32_t line = sheet->rows.items[block->header].line;
    builder->tables.count -= status != ERGO_OK;
    *rows += status == ERGO_OK ? table->rows.count : 0;
    if (is_further && status == ERGO_OK)
        ergo_warn(builder, "%s:%u: another table starts here, and is read as \"%.60s\"",
                  source.name, line, table->name);
    if (!is_further || status != ERGO_INVALID || start)
        return status;
    ergo_warn(builder, "%s:%u: the cells beside the table have no header, and are left out",
              source.name, line);
    return ERGO_OK;
}

ergo_status ergo_add_sheet(ergo_builder *builder, ergo_sheet *sheet, size_t *rows, ergo_error *err)
{
    ergo_sheet right;
    for (size_t band = 0, has_more = 1; has_more; band++, *sheet = has_more ? right : *sheet) {
        has_more = band < MAX_SIDE_BY_SIDE && ergo_split_sideways(builder, sheet, &right);
        ERGO_TRY(ergo_builder_check(builder, err));
        for (size_t start = 0; start < sheet->rows.count;) {
            ergo_block block = {.end = ergo_block_end(builder, sheet, start)};
            ERGO_TRY(add_block(builder, sheet, start, &block, band || start, rows, err));
            start = block.end;
        }
    }
    return ERGO_OK;
}
