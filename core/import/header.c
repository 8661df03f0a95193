/* A table's header: the names of its columns, and whether its first row is one at all. */
#include <math.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/nouns.h"
#include "core/import/table.h"

enum { MAX_NAME_BYTES = 256 };

const char *ergo_bare_text(const char *cell, size_t *size)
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
    const char *text = ergo_bare_text(cell, &size);
    const size_t number = table->columns.count + 1;
    const char *name =
        size ? ergo_arena_text(arena, text, ERGO_MIN(size, ergo_utf8_clip(text, MAX_NAME_BYTES)))
             : ergo_arena_format(arena, "column %zu", number);
    while (ergo_table_column(table, name) && !arena->failed)
        name = ergo_arena_format(arena, "%s %zu", name, number);
    ERGO_PUSH(arena, &table->columns,
              (ergo_column){.table = table, .name = name, .label = ergo_english_name(arena, name)});
}

bool ergo_repeats_header(const ergo_record *header, const ergo_record *record)
{
    bool same = header && header->width == record->width && header->width > 1;
    for (size_t c = 0; same && c < record->width; c++) {
        size_t size;
        const char *text = ergo_bare_text(record->cells[c], &size);
        same = strncmp(header->cells[c], text, size) == 0 && !header->cells[c][size];
    }
    return same;
}

static bool is_year(double value)
{
    return value >= 1800 && value <= 2100 && value == floor(value);
}

/* A header may hold years or dates over amounts, but not a value like the one under it; and its
 * cells do not come again in their columns. */
static const char *value_in_header(const ergo_record *header, const ergo_record *end)
{
    const ergo_record *row = header + 1;
    for (size_t i = 0; i < header->width; i++) {
        double above, below;
        const ergo_term_kind kind = ergo_loose_kind(header->cells[i], &above);
        if (kind != ERGO_NODE && kind == ergo_loose_kind(ergo_record_cell(row, i), &below) &&
            (!is_year(above) || is_year(below)))
            return header->cells[i];
    }
    size_t recurring = 0, last = 0;
    for (size_t i = 0; i < header->width; i++)
        for (row = header + 1; row < end && *header->cells[i]; row++)
            if (strcmp(header->cells[i], ergo_record_cell(row, i)) == 0 &&
                !ergo_repeats_header(header, row)) {
                recurring++;
                last = i;
                break;
            }
    return 2 * recurring >= header->width && header->width > 1 ? header->cells[last] : NULL;
}

/* A row under the header such as ",kg,$": it has no values, where the next row has some. */
static bool holds_units(const ergo_record *record)
{
    enum { MAX_UNIT_BYTES = 12 };
    double ignored;
    bool over_value = false;
    for (size_t i = 0; i < record->width; i++) {
        const char *cell = record->cells[i];
        if (strlen(cell) > MAX_UNIT_BYTES || ergo_loose_kind(cell, &ignored) != ERGO_NODE)
            return false;
        over_value |=
            *cell && ergo_loose_kind(ergo_record_cell(record + 1, i), &ignored) != ERGO_NODE;
    }
    return over_value && strchr("([", *record->cells[0]) && *record[1].cells[0];
}

ergo_status ergo_read_header(ergo_builder *builder, ergo_table *table, ergo_records *records,
                             const ergo_record **header, ergo_error *err)
{
    const ergo_source *source = &table->source;
    const ergo_record *first = &records->sample.items[records->taken];
    const bool has_header = !source->columns || source->header;
    *header = has_header ? first : NULL;
    records->taken += has_header;
    const char *value =
        !source->columns && !source->header && records->taken < records->sample.count
            ? value_in_header(first, records->sample.items + records->sample.count)
            : NULL;
    if (value)
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%zu: the row holds the value \"%.60s\", so it is no header; a table "
                         "needs one, and triples have 3 columns. In a manifest, \"columns\" gives "
                         "the names and \"header\" their line",
                         source->path, first->line, value);
    size_t order[3];
    if (!source->format && first->width > 3 && ergo_is_triple_header(first, order))
        ergo_warn(builder,
                  "%s: its header names the parts of a triple, but it has %zu columns, so it is "
                  "read as a table",
                  source->name, first->width);
    if (has_header && records->taken + 1 < records->sample.count && holds_units(first + 1)) {
        ergo_warn(builder, "%s:%zu: read as the columns' units, and left out", source->name,
                  first[1].line);
        records->taken++;
    }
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
