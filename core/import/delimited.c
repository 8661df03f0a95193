/* The layout of a delimited file: where its title ends, and whether it is triples or a table. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/formats.h"
#include "core/import/readers.h"

enum { MAX_TITLE_RECORDS = 20 };

static int compare_sizes(const void *a, const void *b)
{
    const size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

/* The median width of the sample's later half, which no title reaches. */
static size_t usual_width(const ergo_records *records)
{
    size_t widths[ERGO_SAMPLE_RECORDS] = {0}, count = 0;
    for (size_t i = records->sample.count / 2; i < records->sample.count; i++)
        if (!ergo_is_comment(&records->sample.items[i]))
            widths[count++] = records->sample.items[i].width;
    qsort(widths, count, sizeof *widths, compare_sizes);
    return widths[count / 2];
}

/* A title is much narrower than the rows, or narrower and set apart from them. */
static bool is_title(const ergo_record *record, size_t usual)
{
    const char *first = record->cells[0];
    const bool apart = record[1].after_blank || (*first && first[strlen(first) - 1] == ':');
    if (record->filled == 1 && record[1].filled > 1 && record[1].count == record->count)
        return record->width == 1 || record->count > 2;
    return 2 * record->filled <= usual || (apart && record->width < usual && usual > 3) ||
           (apart && record->width < record[1].filled);
}

static ergo_status skip_title(ergo_builder *builder, const ergo_source *source,
                              ergo_records *records, ergo_error *err)
{
    const size_t usual = usual_width(records);
    for (size_t titles = 0; records->taken + 1 < records->sample.count; records->taken++) {
        const ergo_record *record = &records->sample.items[records->taken];
        if (!source->header && ergo_is_comment(record) && (usual != 1 || record->cells[0][1]))
            continue;
        if (source->header ? record->line >= source->header
                           : titles++ == MAX_TITLE_RECORDS || !is_title(record, usual))
            break;
        if (!source->header)
            ergo_warn(builder, "%s:%zu: read as a title, and left out: %.60s", source->name,
                      record->line, record->cells[record->width - record->filled]);
    }
    if (source->header && records->sample.items[records->taken].line != source->header)
        return ergo_fail(err, ERGO_INVALID,
                         "%s: \"header\" is %zu in the manifest, but none of the first %d rows "
                         "starts on that line",
                         source->path, source->header, ERGO_SAMPLE_RECORDS);
    return ERGO_OK;
}

static bool is_value(const char *text)
{
    double ignored;
    return ergo_loose_kind(text, &ignored) != ERGO_NODE;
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

/* For three columns: why they are triples or a table, with *format set. */
static const char *guess_format(ergo_arena *arena, const ergo_source *source,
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
    if (recurring && !numeric && first->filled == 3)
        return "its first row is like the others";
    *format = ERGO_TABLE;
    if (numeric)
        return "its second column holds values, not relations";
    if (first->filled < 3 && in_csv)
        return "its first row has an empty cell";
    if (ergo_is_column_name(arena, first->cells[0]))
        return "its first row names columns";
    const bool is_sentence = isupper((unsigned char)*first->cells[0]) &&
                             islower((unsigned char)*first->cells[1]) && 2 * lower >= rows;
    if (in_csv && !is_sentence && !is_value(first->cells[2]))
        return "nothing in its first row comes again";
    *format = ERGO_TRIPLES;
    return "its first row does not look like a header";
}

static ergo_format choose_format(ergo_builder *builder, const ergo_source *source,
                                 const ergo_records *records)
{
    const ergo_record *first = &records->sample.items[records->taken];
    if (ergo_is_comment(first) && records->taken + 1 == records->sample.count)
        return ERGO_TRIPLES;
    ergo_format format = source->format;
    if (format)
        return format;
    if (first->width == 3) {
        const char *reason = guess_format(&builder->scratch, source, records, &format);
        ergo_note(builder, "%s: three columns, read as %s, since %s", source->name,
                  format == ERGO_TABLE ? "a table" : "triples", reason);
        return format;
    }
    /* Outside a .csv file these are broken triples, or prose, and had better be refused. */
    const bool is_broken = first->width == 1 || (first->width == 2 && usual_width(records) == 3);
    return is_broken && !ergo_has_extension(source->path, "csv") ? ERGO_TRIPLES : ERGO_TABLE;
}

/* Once all the records have been read. */
static ergo_ending ending_of(const ergo_records *records, size_t header_width)
{
    if (!records->stream->open_line)
        return ERGO_ENDS_WITH_LINE_END;
    return records->current.count < header_width ? ERGO_ENDS_IN_SHORT_ROW : ERGO_ENDS_IN_FULL_ROW;
}

static ergo_status read_rows(ergo_builder *builder, const ergo_source *source,
                             ergo_records *records, ergo_error *err)
{
    ergo_format format = source->format;
    size_t rows = 0;
    if (records->sample.count) {
        ERGO_TRY(skip_title(builder, source, records, err));
        format = choose_format(builder, source, records);
        const size_t width = records->sample.items[records->taken].width;
        ERGO_TRY(format == ERGO_TRIPLES ? ergo_read_triples(builder, source, records, &rows, err)
                                        : ergo_read_table(builder, source, records, &rows, err));
        ergo_graph_set_ending(builder->graph, ending_of(records, width));
    }
    if (!rows)
        ergo_warn(builder, "%s holds no rows", source->name);
    ergo_record_file(builder, source, records->stream, format == ERGO_TRIPLES ? "triples" : "table",
                     records->delimiter, rows);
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
    char *line;
    if (has_sep_line)
        ERGO_TRY(ergo_stream_line(stream, &line, err));
    ergo_records records;
    ergo_status status = ergo_records_open(&records, stream, settled.delimiter, err);
    if (status == ERGO_OK)
        status = read_rows(builder, &settled, &records, err);
    ergo_records_close(&records);
    return status;
}
