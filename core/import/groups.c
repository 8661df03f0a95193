#include "core/import/groups.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/totals.h"

static bool is_heading(ergo_builder *builder, const ergo_sheet *sheet, const ergo_block *block,
                       size_t at)
{
    const ergo_row *row = &sheet->rows.items[at];
    return row->width == 1 && at + 1 < block->end && row[1].filled > 1 &&
           ergo_sheet_form(builder, sheet, at, 0) != ERGO_CELL_ABSENT;
}

/* Lone cells may also be rows that lack all their other values. Headings start at the top, and
 * something more marks them out: the header again, a total, a blank line, or a wide table. */
static bool has_sections(ergo_builder *builder, const ergo_sheet *sheet, const ergo_block *block,
                         const bool *dropped)
{
    size_t headings = 0, marked = 0, under_header = 0;
    for (size_t at = block->first; at < block->end; at++) {
        if (dropped[at - block->first] || !is_heading(builder, sheet, block, at))
            continue;
        const ergo_row *row = &sheet->rows.items[at];
        headings++;
        under_header += ergo_sheet_same_rows(sheet, block->header, at + 1);
        marked += at == block->first || row->after_blank || row->count == 1 || row[1].filled > 2 ||
                  ergo_sheet_cell(sheet, at + 1, 0) == ERGO_NONE ||
                  ergo_is_called_total(ergo_sheet_opening(builder, sheet, at - 1));
    }
    if (under_header)
        return under_header == headings;
    return headings >= 2 && marked == headings && 3 * headings <= block->end - block->first &&
           is_heading(builder, sheet, block, block->first);
}

const uint32_t *ergo_find_sections(ergo_builder *builder, const ergo_sheet *sheet,
                                   const ergo_block *block, bool *dropped)
{
    if (sheet->source.fill || block->first == block->header ||
        !has_sections(builder, sheet, block, dropped))
        return NULL;
    uint32_t *sections = ERGO_NEW(&builder->table_arena, uint32_t, block->end - block->first);
    uint32_t heading = block->title ? ergo_builder_cell(builder, block->title) : ERGO_NONE;
    bool is_told = false;
    for (size_t at = block->first; sections && at < block->end; at++) {
        if (!dropped[at - block->first] && is_heading(builder, sheet, block, at)) {
            heading = ergo_sheet_cell(sheet, at, 0);
            dropped[at - block->first] = true;
            if (!is_told)
                ergo_warn(builder,
                          "%s:%u: lines such as \"%.60s\" are read as headings, in the column "
                          "\"section\"; \"fill\": [] in a manifest keeps them as rows",
                          sheet->source.name, sheet->rows.items[at].line,
                          ergo_builder_text(builder, heading));
            is_told = true;
        }
        sections[at - block->first] = heading;
    }
    return sections;
}

static void fill_down(ergo_column *column)
{
    for (size_t row = 1; row < column->cells.count; row++)
        if (column->cells.items[row] == ERGO_NONE)
            column->cells.items[row] = column->cells.items[row - 1];
}

typedef struct {
    size_t labels, followed, blanks, first_blank;
    bool fits;
} pattern;

/* `starts` [rows] marks where the groups of the columns on its left start. A label that is written
 * once does not come again within such a group, and is there at its start. */
static pattern pattern_of(ergo_builder *builder, const ergo_column *column, const bool *starts)
{
    const ergo_table *table = column->table;
    const uint32_t *cells = column->cells.items;
    const bool is_first = column == table->columns.items;
    pattern p = {.fits = true};
    for (size_t row = 0; row < table->rows.count; row++)
        if (cells[row] == ERGO_NONE) {
            p.first_blank = p.blanks++ ? p.first_blank : row;
            p.fits &= !starts[row];
        }
    uint32_t *marks = p.blanks && p.fits ? ergo_builder_marks(builder) : NULL, group = 0;
    size_t row = 0;
    for (; marks && p.fits && row < table->rows.count; row++) {
        group += starts[row];
        if (cells[row] == ERGO_NONE)
            continue;
        const ergo_cell_form form = ergo_builder_form(builder, cells[row]);
        const bool is_amount = form == ERGO_CELL_NUMBER || form == ERGO_CELL_MEASURE;
        p.fits = marks[cells[row]] != group && form != ERGO_CELL_ABSENT &&
                 (!is_amount || (is_first && !strchr(ergo_cell_text(builder, column, row), '.')));
        marks[cells[row]] = group;
        p.labels++;
        p.followed += row + 1 < table->rows.count && cells[row + 1] == ERGO_NONE;
    }
    while (marks && row--)
        if (cells[row] != ERGO_NONE)
            marks[cells[row]] = 0;
    p.fits &= marks && !ergo_phrase_has(column->label, ERGO_WORD_OPTIONAL_NAME) &&
              !ergo_phrase_has(column->label, ERGO_WORD_MONEY_NAME) &&
              !ergo_phrase_has(column->label, ERGO_WORD_AMOUNT_NAME) &&
              !ergo_word_is(ergo_last_word(column->label), ERGO_WORD_REMARK_NAME);
    return p;
}

static ergo_status fill_named(ergo_table *table, ergo_error *err)
{
    for (size_t i = 0; i < json_array_size(table->source.fill); i++) {
        ergo_column *column;
        const char *name = json_string_value(json_array_get(table->source.fill, i));
        ERGO_TRY(ergo_named_column(table, "fill", name, &column, err));
        fill_down(column);
    }
    return ERGO_OK;
}

ergo_status ergo_fill_groups(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    if (table->source.fill || table->rows.count < 2)
        return fill_named(table, err);
    bool *starts = ERGO_NEW(&builder->table_arena, bool, table->rows.count);
    if (!starts)
        return ergo_fail_memory(err);
    starts[0] = true;
    for (size_t c = 0; c + 1 < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        const pattern p = pattern_of(builder, column, starts);
        const bool is_plain = p.blanks >= 2 && 2 * p.followed >= p.labels;
        if (!p.fits || (c && !is_plain && !p.followed))
            break;
        if (!c && !is_plain) {
            if (4 * p.followed >= p.labels)
                column->remark =
                    ergo_warn(builder,
                              "%s:%u: the %s is blank, and is read as absent; if it is "
                              "that of the row above, add it to \"fill\" in a manifest",
                              ERGO_ROW_NAME(table, p.first_blank), column->name);
            break;
        }
        for (size_t row = 0; row < table->rows.count; row++)
            starts[row] = column->cells.items[row] != ERGO_NONE;
        fill_down(column);
        column->remark = ergo_warn(builder,
                                   "%s:%u: a blank %s is read as that of the row above (%zu such "
                                   "cells in all); \"fill\": [] in a manifest leaves it blank",
                                   ERGO_ROW_NAME(table, p.first_blank), column->name, p.blanks);
    }
    return ergo_builder_check(builder, err);
}
