#include "core/import/delimited.h"

#include <ctype.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/blocks.h"
#include "core/import/formats.h"
#include "core/import/layout.h"
#include "core/import/triples.h"

static bool is_value(const char *text)
{
    const ergo_cell_form form = ergo_cell_form_of(text);
    return form == ERGO_CELL_NUMBER || form == ERGO_CELL_CODE || form == ERGO_CELL_DATE;
}

static bool same_cell(const ergo_record *a, size_t i, const ergo_record *b, size_t j)
{
    return strcasecmp(ergo_record_cell(a, i), ergo_record_cell(b, j)) == 0;
}

/* Whether a later row has the first row's relation, subject or object; a header's cells do not
 * come again, unless it does as a whole. */
static bool recurs(const ergo_record *first, const ergo_record *row)
{
    if (same_cell(first, 0, row, 0) && same_cell(first, 1, row, 1) && same_cell(first, 2, row, 2))
        return false;
    return same_cell(first, 1, row, 1) || same_cell(first, 0, row, 0) ||
           same_cell(first, 0, row, 2) || same_cell(first, 2, row, 0) ||
           same_cell(first, 2, row, 2);
}

/* "Wren, Europe, 10": each row has a subject of its own, which is no row's object, and between them
 * stand names that no relation would have. */
static bool lacks_relations(ergo_builder *builder, const ergo_record *first, const ergo_record *end)
{
    bool varies = false;
    for (const ergo_record *row = first; row < end; row++) {
        const char *middle = ergo_record_cell(row, 1);
        if (!isupper((unsigned char)*middle) || strpbrk(middle, "_:") ||
            ergo_is_heading(builder, middle) ||
            ergo_phrase_has(ergo_english_name(&builder->scratch, middle),
                            ERGO_WORD_LABEL_PREPOSITION))
            return false;
        varies |= !same_cell(first, 1, row, 1);
        for (const ergo_record *other = first; other < row; other++)
            if (same_cell(row, 0, other, 0) || same_cell(row, 0, other, 2) ||
                same_cell(row, 2, other, 0))
                return false;
    }
    return varies && end - first >= 3;
}

/* For three columns: why they are triples or a table, with *format set. */
static const char *guess_format(ergo_builder *builder, const ergo_source *source,
                                const ergo_records *records, ergo_format *format)
{
    const ergo_record *first = &records->sample.items[records->taken];
    const ergo_record *end = records->sample.items + records->sample.count;
    size_t order[3] = {0, 1, 2}, values = 0, lower = 0, rows = (size_t)(end - first) - 1;
    const bool headed = ergo_is_triple_header(first, order);
    bool recurring = false;
    for (const ergo_record *row = first + 1; row < end; row++) {
        const char *middle = ergo_record_cell(row, order[1]);
        values += is_value(middle);
        lower += islower((unsigned char)*middle) != 0;
        recurring |= recurs(first, row);
    }
    const bool numeric = 2 * values > rows && !is_value(first->cells[1]);
    const bool in_csv = ergo_has_extension(source->path, "csv");
    *format = ERGO_TRIPLES;
    if (headed && (!numeric || (!in_csv && order[1] == 1)))
        return "its header names the parts of a triple";
    const bool is_like_rows = recurring || is_value(first->cells[2]);
    const bool is_plain_table = is_like_rows && lacks_relations(builder, first, end);
    if (recurring && !numeric && first->filled == 3 && !is_plain_table)
        return "its first row is like the others";
    *format = ERGO_TABLE;
    if (numeric || is_plain_table)
        return "its second column holds values, not relations";
    if (first->filled < 3 && in_csv)
        return "its first row has an empty cell";
    if (ergo_is_column_name(&builder->scratch, first->cells[0]))
        return "its first row names columns";
    const bool is_sentence = isupper((unsigned char)*first->cells[0]) &&
                             islower((unsigned char)*first->cells[1]) && 2 * lower >= rows;
    if (in_csv && !is_sentence && !is_value(first->cells[2]))
        return "nothing in its first row comes again";
    *format = ERGO_TRIPLES;
    return "its first row does not look like a header";
}

static ergo_format choose_format(ergo_builder *builder, const ergo_source *source,
                                 const ergo_records *records, size_t usual_width)
{
    const ergo_record *first = &records->sample.items[records->taken];
    if (ergo_is_comment(first) && records->taken + 1 == records->sample.count)
        return ERGO_TRIPLES;
    ergo_format format = source->format;
    if (format)
        return format;
    if (first->width == 3) {
        const char *reason = guess_format(builder, source, records, &format);
        ergo_note(builder, "%s: three columns, read as %s, since %s", source->name,
                  format == ERGO_TABLE ? "a table" : "triples", reason);
        return format;
    }
    size_t order[3];
    if (first->width > 3 && ergo_is_triple_header(first, order))
        ergo_warn(builder,
                  "%s: its header names the parts of a triple, but it has %zu columns, so it is "
                  "read as a table",
                  source->name, first->width);
    /* Outside a .csv file these are broken triples, or prose, and had better be refused. */
    const bool is_broken = first->width == 1 || (first->width == 2 && usual_width == 3);
    return is_broken && !ergo_has_extension(source->path, "csv") ? ERGO_TRIPLES : ERGO_TABLE;
}

/* Once all the records have been read. */
static ergo_ending ending_of(const ergo_records *records, size_t header_width)
{
    if (!records->stream->open_line)
        return ERGO_ENDS_WITH_LINE_END;
    return records->current.count < header_width ? ERGO_ENDS_IN_SHORT_ROW : ERGO_ENDS_IN_FULL_ROW;
}

static ergo_status add_record(ergo_builder *builder, ergo_sheet *sheet, const ergo_record *record,
                              ergo_error *err)
{
    for (size_t c = 0; c < record->width; c++) {
        size_t size;
        const char *text = ergo_cell_bare(record->cells[c], &size);
        if (size)
            ergo_sheet_put(builder, sheet, c, ergo_builder_sized_cell(builder, text, size));
    }
    sheet->open.after_blank = record->after_blank;
    return ergo_sheet_end_row(builder, sheet, record->line, record->count, err);
}

/* The sheet holds the sample. */
static ergo_status read_table(ergo_builder *builder, ergo_sheet *sheet, ergo_records *records,
                              size_t *rows, ergo_error *err)
{
    records->taken = records->sample.count;
    for (const ergo_record *record;;) {
        ERGO_TRY(ergo_records_next(records, &record, err));
        if (!record)
            return ergo_add_sheet(builder, sheet, rows, err);
        ERGO_TRY(add_record(builder, sheet, record, err));
    }
}

static ergo_status read_rows(ergo_builder *builder, const ergo_source *source,
                             ergo_records *records, ergo_error *err)
{
    ergo_sheet sheet = ergo_sheet_start(builder, source, NULL);
    const size_t cell_count = builder->cell_count;
    for (size_t i = 0; i < records->sample.count; i++)
        ERGO_TRY(add_record(builder, &sheet, &records->sample.items[i], err));
    ergo_format format = source->format;
    size_t rows = 0;
    if (sheet.rows.count) {
        ergo_block block = {.end = format == ERGO_TRIPLES ? sheet.rows.count
                                                          : ergo_block_end(builder, &sheet, 0)};
        ERGO_TRY(ergo_skip_titles(builder, &sheet, 0, &block, false, err));
        records->taken = block.header;
        format = choose_format(builder, source, records,
                               ergo_usual_width(builder, &sheet, 0, block.end));
        const size_t width = records->sample.items[block.header].width;
        if (format == ERGO_TRIPLES) {
            builder->cell_count = cell_count;
            ERGO_TRY(ergo_skip_titles(builder, &sheet, 0, &block, true, err));
        }
        ERGO_TRY(format == ERGO_TRIPLES ? ergo_read_triples(builder, source, records, &rows, err)
                                        : read_table(builder, &sheet, records, &rows, err));
        if (!source->bytes)
            ergo_graph_set_ending(builder->graph, ending_of(records, width));
    }
    ergo_source_record(builder, source, format == ERGO_TRIPLES ? "triples" : "table",
                       records->stream->encoding, rows);
    return ERGO_OK;
}

ergo_status ergo_read_delimited(ergo_builder *builder, const ergo_source *source,
                                ergo_stream *stream, ergo_error *err)
{
    ergo_source settled = *source;
    const char *text = stream->text.items + stream->at;
    const bool has_sep_line = strncmp(text, "sep=", 4) == 0 && text[4] &&
                              strchr("\t;|,", text[4]) &&
                              strchr("\r\n", text[5]); /* Excel's way to name the delimiter. */
    const char usual = ergo_has_extension(source->path, "csv") ? ',' : '\t';
    if (!settled.delimiter)
        settled.delimiter = (char)(has_sep_line ? text[4] : ergo_guess_delimiter(text, usual));
    const bool is_one_column = !source->delimiter && !has_sep_line && usual == ',' &&
                               ergo_is_one_column(text, settled.delimiter);
    char *line;
    if (has_sep_line)
        ERGO_TRY(ergo_stream_line(stream, &line, err));
    ergo_records records;
    ergo_status status = ergo_records_open(
        &records, stream, (char)(is_one_column ? ERGO_NO_DELIMITER : settled.delimiter), err);
    if (status == ERGO_OK)
        status = read_rows(builder, &settled, &records, err);
    ergo_records_close(&records);
    return status;
}
