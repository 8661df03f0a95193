#include "core/store/packed_index.h"

#include <math.h>

#include "core/store/number.h"
#include "core/store/spelt_terms.h"

/* A counting sort. */
static void sort_rows(ergo_arena *arena, ergo_codes *codes, uint32_t rows)
{
    uint32_t *ends = ERGO_NEW(arena, uint32_t, (size_t)codes->count + 2);
    uint32_t *sorted = ERGO_NEW(arena, uint32_t, rows);
    if (!ends || !sorted)
        return;
    const ergo_codes own = *codes; /* So that no store below can be taken to change it. */
    for (uint32_t row = 0; row < rows; row++)
        ends[(size_t)ergo_code_at(&own, row) + 2]++;
    for (size_t code = 0; code < own.count; code++)
        ends[code + 2] += ends[code + 1];
    for (uint32_t row = 0; row < rows; row++)
        sorted[ends[(size_t)ergo_code_at(&own, row) + 1]++] = row;
    codes->starts = ends;
    codes->rows = sorted;
}

static ergo_value number_at(const ergo_graph *graph, uint32_t term)
{
    return term != ERGO_NONE && ergo_graph_kind(graph, term) == ERGO_NUMBER
               ? ergo_graph_value(graph, term)
               : ergo_missing();
}

/* For a dictionary of numbers, which may hold stray texts too. */
static void read_digits(ergo_graph *graph, ergo_packed_column *column)
{
    const uint32_t count = graph->packed.codes.items[column->codes].count;
    bool has_numbers = false;
    for (uint32_t code = 0; code < count; code++) {
        const uint32_t term = column->terms[code];
        if (term == ERGO_NONE || ergo_graph_kind(graph, term) == ERGO_STRING)
            continue;
        const ergo_value number = number_at(graph, term);
        if (number.kind != ERGO_NUMBER || number.scale == ERGO_INEXACT)
            return;
        column->scale = ERGO_MAX(column->scale, number.scale);
        has_numbers = true;
    }
    int64_t *digits = has_numbers ? ERGO_NEW(&graph->arena, int64_t, count) : NULL;
    for (uint32_t code = 0; digits && code < count; code++) {
        const ergo_value number = number_at(graph, column->terms[code]);
        digits[code] = ERGO_NO_DIGITS;
        if (number.kind != ERGO_NUMBER)
            continue;
        if (!ergo_number_digits(number, column->scale, &digits[code]))
            return;
        column->largest = ERGO_MAX(column->largest, fabs((double)digits[code]));
    }
    column->digits = digits;
}

static void gather_labels(ergo_graph *graph)
{
    ERGO_EACH (table, graph->packed.tables) {
        table->labels = table->is_named ? ERGO_NEW(&graph->arena, uint32_t, table->rows) : NULL;
        for (size_t i = 0; table->labels && i < graph->stated_names; i++) {
            const ergo_name *name = &graph->names.items[i];
            if (!name->alias && name->term - table->first < table->rows)
                table->labels[name->term - table->first] = name->text;
        }
    }
}

void ergo_index_packed(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    ergo_packed *packed = &graph->packed;
    if (!packed->tables.count)
        return;
    ERGO_EACH (codes, packed->codes)
        if (codes->width)
            sort_rows(&graph->arena, codes, packed->tables.items[codes->table].rows);
    ERGO_EACH (column, packed->columns) {
        graph->relations.items[column->relation].packed = column;
        if (column->terms)
            read_digits(graph, column);
    }
    gather_labels(graph);
    graph->arena.failed |= !ergo_reserve_spellings(graph);
}

size_t ergo_count_packed_edges(const ergo_graph *graph, const ergo_packed_column *column)
{
    const ergo_codes *codes = &graph->packed.codes.items[column->codes];
    size_t count = graph->packed.tables.items[codes->table].rows - ergo_code_rows(codes, 0);
    for (uint32_t code = 1; column->terms && code < codes->count; code++)
        count -= column->terms[code] == ERGO_NONE ? ergo_code_rows(codes, code) : 0;
    return count;
}

/* The rows that have a role. */
typedef struct {
    uint32_t role;
    uint64_t *rows; /* A bit for each; or NULL for all. */
} holding;

typedef ERGO_VEC(holding) holdings;

static void add_columns(const ergo_graph *graph, ergo_arena *arena, const ergo_packed_table *table,
                        holdings *out)
{
    ERGO_EACH (column, graph->packed.columns) {
        const ergo_codes *codes = &graph->packed.codes.items[column->codes];
        const size_t triples = graph->relations.items[column->relation].triples;
        if (&graph->packed.tables.items[codes->table] != table || !triples)
            continue;
        uint64_t *rows =
            triples < table->rows ? ERGO_NEW(arena, uint64_t, table->rows / 64 + 1) : NULL;
        for (uint32_t row = 0; rows && row < table->rows; row++)
            if (ergo_code_term(column, ergo_code_at(codes, row)) != ERGO_NONE)
                rows[row / 64] |= UINT64_C(1) << row % 64;
        ERGO_PUSH(arena, out, (holding){ergo_role(column->relation, false), rows});
    }
}

static void add_listed(const ergo_graph *graph, ergo_arena *arena, const ergo_packed_table *table,
                       holdings *out)
{
    uint64_t **of_role = ERGO_NEW(arena, uint64_t *, 2 * graph->relations.count);
    for (uint32_t row = 0; of_role && row < table->rows && table->first + row < graph->edged_terms;
         row++) {
        const uint32_t *firsts = &graph->first_edges[table->first + row];
        for (const ergo_edge *it = graph->edges + firsts[0]; it < graph->edges + firsts[1]; it++) {
            if (!of_role[it->role]) {
                if (!(of_role[it->role] = ERGO_NEW(arena, uint64_t, table->rows / 64 + 1)))
                    return;
                ERGO_PUSH(arena, out, (holding){it->role, of_role[it->role]});
            }
            of_role[it->role][row / 64] |= UINT64_C(1) << row % 64;
        }
    }
}

static bool meet(const holding *a, const holding *b, size_t rows)
{
    bool found = !a->rows || !b->rows;
    for (size_t word = 0; !found && word <= rows / 64; word++)
        found = a->rows[word] & b->rows[word];
    return found;
}

void ergo_pair_row_roles(ergo_indexer *indexer, const ergo_packed_table *table)
{
    ergo_arena arena = {0};
    holdings all = {0};
    ERGO_PUSH(&arena, &all, (holding){ergo_role(table->type, false), NULL});
    add_columns(indexer->graph, &arena, table, &all);
    add_listed(indexer->graph, &arena, table, &all);
    ERGO_EACH (a, all)
        ERGO_EACH (b, all)
            if (meet(a, b, table->rows))
                ergo_schema_allow(indexer->graph, a->role, b->role);
    indexer->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}
