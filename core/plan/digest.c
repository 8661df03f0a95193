#include "core/plan/digest.h"

#include <string.h>

#include "core/plan/functions.h"

static uint64_t hash_of(const ergo_graph *graph, const ergo_rows *rows, size_t row, size_t column)
{
    const uint32_t term = ergo_rows_term(rows, row, column);
    const ergo_packed_table *table = ergo_packed_table_of(&graph->packed, term);
    if (table && !table->is_named) /* Its name is its own, and need not be spelt. */
        return ergo_hash(1, &term, sizeof term);
    const ergo_value cell = ergo_rows_cell(graph, rows, row, column);
    char buffer[ERGO_FORMATTED_BYTES];
    const bool is_named = cell.term != ERGO_NONE && ERGO_KIND(cell.kind) & ERGO_TEXTS;
    const char *text =
        is_named ? ergo_graph_term(graph, cell.term).label : ergo_value_format(cell, buffer);
    return ergo_hash(0, text, strlen(text));
}

bool ergo_is_nothing(ergo_value cell)
{
    return cell.kind == ERGO_MISSING || ergo_value_same(cell, ergo_value_of(ERGO_NUMBER, 0));
}

static bool measures_nothing(const ergo_graph *graph, const ergo_rows *rows, size_t row)
{
    return ergo_is_nothing(ergo_rows_cell(graph, rows, row, rows->width - 1));
}

ergo_digest ergo_rows_digest(const ergo_graph *graph, const ergo_operation *of,
                             const ergo_rows *rows)
{
    size_t blanks = 0;
    for (size_t row = 0; of->op == ERGO_AGGREGATE && of->outputs.count == 1 && row < rows->count;
         row++)
        blanks += measures_nothing(graph, rows, row);
    blanks = blanks < rows->count ? blanks : 0;
    ergo_digest digest = {.count = rows->count - blanks, .width = rows->width, .blanks = blanks};
    const bool is_ranked = rows->ranks && digest.count > 1;
    for (size_t row = 0; row < rows->count; row++) {
        if (blanks && measures_nothing(graph, rows, row))
            continue;
        uint64_t own = 0;
        for (size_t c = 0; c < rows->width; c++) {
            const uint64_t cell = hash_of(graph, rows, row, c);
            digest.columns[c] += cell;
            digest.ranked[c] +=
                is_ranked ? ergo_hash(cell, &rows->ranks[row], sizeof *rows->ranks) : 0;
            own += cell;
        }
        digest.whole += ergo_hash(0, &own, sizeof own);
    }
    return digest;
}

bool ergo_digest_covers(const ergo_digest *a, const ergo_digest *b)
{
    if (a->count != b->count || (a->width <= b->width && a->whole != b->whole))
        return false;
    size_t found = 0;
    for (size_t wanted = 0; wanted < b->width; wanted++) {
        size_t own = 0;
        while (own < a->width && (a->columns[own] != b->columns[wanted] ||
                                  (b->ranked[wanted] && a->ranked[own] != b->ranked[wanted])))
            own++;
        found += own < a->width;
    }
    return found == b->width;
}
