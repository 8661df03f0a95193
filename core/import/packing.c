#include "core/import/packing.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/import/links.h"
#include "core/store/number.h"

size_t ergo_least_packed_rows = 16384;

/* Whether a manifest or a file of triples speaks of the table's rows, or gives its class others. */
static bool is_spoken_of(const ergo_builder *builder, const ergo_table *table, uint32_t class)
{
    const ergo_names *terms = &builder->graph->terms;
    const size_t size = strlen(table->name);
    for (uint32_t term = 0; term < builder->terms_before_tables; term++) {
        const char *text = ergo_names_text(terms, term);
        if (*text == '0' + ERGO_NODE && strncmp(text + 1, table->name, size) == 0 &&
            text[1 + size] == '/')
            return true;
    }
    ERGO_EACH (triple, builder->triples)
        if (triple->object == class)
            return true;
    return false;
}

/* A stray cell can be spelt as another is once it has been read. One code cannot stand for both. */
static bool has_two_readings(const ergo_column *column)
{
    for (size_t row = 0; row < column->kinds.count; row++) {
        const uint8_t kind = column->kinds.items[row];
        if (kind == column->kind || column->cells.items[row] == ERGO_NONE)
            continue;
        for (row = 0; row < column->kinds.count; row++) {
            const uint32_t first = ergo_column_row(column, column->cells.items[row]);
            if (first != ERGO_NONE && column->kinds.items[first] != column->kinds.items[row])
                return true;
        }
    }
    return false;
}

/* Why the table must stay as triples, or NULL. */
static const char *obstacle(const ergo_builder *builder, const ergo_table *table, uint32_t class)
{
    if (is_spoken_of(builder, table, class))
        return "a manifest or a file of triples names some of its rows";
    if (table->key && table->key->hidden)
        return "its key is hidden";
    for (size_t i = 0; table->key && !table->key->whole && i < table->key->values.count; i++)
        if (strlen(ergo_value_text(builder, table->key, i)) > ERGO_MAX_PACKED_KEY_BYTES)
            return "a key is very long";
    ERGO_EACH (column, table->columns)
        if (has_two_readings(column))
            return "the same cell is text in one row and a value in another";
    return NULL;
}

/* Whether every cell is a whole number from 0, spelt as the store spells those. */
static bool holds_plain_numbers(const ergo_builder *builder, const ergo_column *column)
{
    int64_t number;
    bool holds = column->whole;
    for (size_t i = 0; holds && i < column->values.count; i++)
        holds = column->kinds.items[column->values.items[i].row] == ERGO_NUMBER &&
                ergo_whole_parse(ergo_value_text(builder, column, i), &number);
    return holds;
}

bool ergo_rows_need_names(const ergo_builder *builder, const ergo_table *table)
{
    return table->packed == ERGO_NONE ||
           builder->graph->packed.tables.items[table->packed].is_named;
}

void ergo_pack_rows(ergo_builder *builder, ergo_table *table, uint32_t type, uint32_t class)
{
    ergo_graph *graph = builder->graph;
    const uint32_t rows = (uint32_t)table->rows.count, index = (uint32_t)graph->packed.tables.count;
    if (rows < ergo_least_packed_rows || !table->nodes)
        return;
    const char *reason = obstacle(builder, table, class);
    if (reason) {
        ergo_note(builder,
                  "%s: %s is kept as triples, which is slower and takes more memory, since %s",
                  table->source.name, table->name, reason);
        return;
    }
    const bool is_named = table->naming.count || ergo_table_column(table, "alias") ||
                          (table->key && !holds_plain_numbers(builder, table->key));
    ERGO_PUSH(&graph->arena, &graph->packed.tables,
              (ergo_packed_table){ergo_arena_format(&graph->arena, "%s", table->name),
                                  ergo_arena_format(&graph->arena, "%s", table->label), is_named,
                                  rows, type, class, .key = ERGO_NONE});
    if (graph->arena.failed)
        return;
    table->packed = index;
    for (uint32_t row = 0; row < rows; row++)
        table->nodes[row] = ERGO_LATE_TERM | builder->late_rows++;
    ERGO_PUSH(&builder->scratch, &builder->first_edges,
              (ergo_triple){table->nodes[0], class, .relation = (uint16_t)type});
}

/* Add the codes `of_cells` [cells], or if that is NULL `cells` + 1. Returns their number. */
static uint32_t add_codes(ergo_builder *builder, const ergo_table *table, const uint32_t *cells,
                          const uint32_t *of_cells, uint32_t count)
{
    ergo_graph *graph = builder->graph;
    const size_t rows = table->rows.count;
#define CODE(row) (of_cells && cells[row] != ERGO_NONE ? of_cells[cells[row]] : cells[row] + 1)
    size_t in_order = 0;
    while (count == rows + 1 && in_order < rows && CODE(in_order) == in_order + 1)
        in_order++;
    const uint32_t width = in_order == rows ? 0 : count <= 1 << 8 ? 1 : count <= 1 << 16 ? 2 : 4;
    void *codes = ergo_arena_array(&graph->arena, rows, width);
    for (size_t row = 0; codes && width == 1 && row < rows; row++)
        ((uint8_t *)codes)[row] = (uint8_t)CODE(row);
    for (size_t row = 0; codes && width == 2 && row < rows; row++)
        ((uint16_t *)codes)[row] = (uint16_t)CODE(row);
    for (size_t row = 0; codes && width == 4 && row < rows; row++)
        ((uint32_t *)codes)[row] = CODE(row);
#undef CODE
    ERGO_PUSH(&graph->arena, &graph->packed.codes,
              (ergo_codes){table->packed, count, width, .of_rows = codes});
    return (uint32_t)graph->packed.codes.count - 1;
}

/* A column of many whole numbers with few gaps needs no dictionary. */
static bool counts(const ergo_builder *builder, const ergo_column *column)
{
    return column->values.count >= ergo_least_packed_rows && !column->hidden &&
           column->most - column->least < 2 * (double)column->values.count &&
           holds_plain_numbers(builder, column);
}

/* The first row that has each value, rising. Codes follow this order, and not that of the cells'
 * numbers, so that a table has the same version whatever format it came in. */
static ergo_u32s first_rows(ergo_arena *arena, const ergo_column *column)
{
    ergo_u32s rows = {0};
    ERGO_EACH (value, column->values)
        ERGO_PUSH(arena, &rows, value->row);
    ergo_u32s_make_set(&rows);
    return rows;
}

static void mark_codes(ergo_builder *builder, ergo_column *column, uint32_t *marks)
{
    int64_t number;
    for (size_t i = 0; column->is_counted && i < column->values.count; i++)
        if (ergo_whole_parse(ergo_value_text(builder, column, i), &number))
            marks[column->values.items[i].cell] = (uint32_t)(number - (int64_t)column->least) + 1;
    if (!column->is_counted)
        column->first_rows = first_rows(&builder->table_arena, column);
    for (uint32_t i = 0; i < column->first_rows.count; i++)
        marks[column->cells.items[column->first_rows.items[i]]] = i + 1;
}

/* The column's codes, which are made the first time. NULL when memory runs out. */
static const ergo_codes *codes_of(ergo_builder *builder, ergo_column *column)
{
    uint32_t *marks = column->has_codes ? NULL : ergo_builder_marks(builder);
    if (marks) {
        column->has_codes = true;
        column->is_counted = counts(builder, column);
        mark_codes(builder, column, marks);
        column->codes = add_codes(builder, column->table, column->cells.items, marks,
                                  column->is_counted ? (uint32_t)(column->most - column->least) + 2
                                                     : (uint32_t)column->values.count + 1);
        ERGO_EACH (value, column->values)
            marks[value->cell] = 0;
    }
    return column->has_codes && !builder->graph->arena.failed
               ? &builder->graph->packed.codes.items[column->codes]
               : NULL;
}

/* Add a column with a dictionary in which no code has a term yet. NULL when memory runs out. */
static uint32_t *add_dictionary(ergo_graph *graph, uint32_t relation, uint32_t codes)
{
    const uint32_t count = graph->arena.failed ? 0 : graph->packed.codes.items[codes].count;
    uint32_t *terms = ERGO_NEW(&graph->arena, uint32_t, count);
    ERGO_PUSH(&graph->arena, &graph->packed.columns,
              (ergo_packed_column){relation, codes, .terms = terms});
    return graph->arena.failed || !terms ? NULL : memset(terms, 0xFF, count * sizeof *terms);
}

static void add_first_edge(ergo_builder *builder, const ergo_table *table, size_t row,
                           uint32_t relation, uint32_t term)
{
    ERGO_PUSH(&builder->scratch, &builder->first_edges,
              (ergo_triple){table->nodes[row], term, .relation = (uint16_t)relation});
}

void ergo_pack_values(ergo_builder *builder, ergo_column *column, uint32_t relation)
{
    ergo_graph *graph = builder->graph;
    if (!codes_of(builder, column))
        return;
    if (column == column->table->key)
        graph->packed.tables.items[column->table->packed].key =
            (uint32_t)graph->packed.columns.count;
    if (column->is_counted) {
        ERGO_PUSH(&graph->arena, &graph->packed.columns,
                  (ergo_packed_column){relation, column->codes, .least = (int64_t)column->least});
        return;
    }
    uint32_t *terms = add_dictionary(graph, relation, column->codes);
    for (size_t i = 0; terms && i < column->first_rows.count; i++) {
        const uint32_t row = column->first_rows.items[i];
        terms[i + 1] = ergo_builder_term(builder, (ergo_term_kind)column->kinds.items[row],
                                         ergo_cell_text(builder, column, row));
        add_first_edge(builder, column->table, row, relation, terms[i + 1]);
    }
}

/* Its codes are the rows that it leads to, plus 1. */
static void pack_joint_links(ergo_builder *builder, const ergo_column *column, uint32_t relation)
{
    const ergo_table *table = column->table, *other = column->target->table;
    uint32_t *terms = add_dictionary(
        builder->graph, relation,
        add_codes(builder, table, column->joint_rows, NULL, (uint32_t)other->rows.count + 1));
    for (size_t row = 0; terms && row < table->rows.count; row++) {
        const uint32_t found = column->joint_rows[row];
        if (found != ERGO_NONE && terms[found + 1] == ERGO_NONE)
            add_first_edge(builder, table, row, relation, terms[found + 1] = other->nodes[found]);
    }
}

void ergo_pack_links(ergo_builder *builder, ergo_column *column, uint32_t relation)
{
    if (column->joint_rows) {
        pack_joint_links(builder, column, relation);
        return;
    }
    const ergo_codes *codes = codes_of(builder, column);
    uint32_t *terms = codes ? add_dictionary(builder->graph, relation, column->codes) : NULL;
    for (size_t i = 0; terms && i < column->values.count; i++) {
        const ergo_occurrence *value = &column->values.items[i];
        const uint32_t found = ergo_column_row(column->target, value->cell);
        if (found != ERGO_NONE)
            add_first_edge(builder, column->table, value->row, relation,
                           terms[ergo_code_at(codes, value->row)] =
                               column->target->table->nodes[found]);
    }
}

/* Several times as fast as ergo_hash(). */
static uint64_t hash_array(uint64_t seed, const void *bytes, size_t size)
{
    const uint64_t parts[] = {size, size ? crc32_z(0, bytes, size) : 0};
    return ergo_hash(seed, parts, sizeof parts);
}

uint64_t ergo_packing_hash(const ergo_builder *builder, uint64_t seed)
{
    const ergo_packed *packed = &builder->graph->packed;
    ERGO_EACH (codes, packed->codes)
        seed = hash_array(seed + codes->count, codes->of_rows,
                          (size_t)codes->width * packed->tables.items[codes->table].rows);
    ERGO_EACH (column, packed->columns)
        seed = hash_array(
            seed + (uint64_t)column->least, column->terms,
            column->terms ? packed->codes.items[column->codes].count * sizeof(uint32_t) : 0);
    ERGO_EACH (t, builder->late_triples)
        seed =
            ergo_hash(seed, (uint32_t[]){t->subject, t->relation, t->object}, 3 * sizeof(uint32_t));
    ERGO_EACH (name, builder->late_names)
        seed = ergo_hash(seed, name, sizeof *name);
    return seed + builder->late_rows;
}

static int compare_ranges(const void *a, const void *b)
{
    const ergo_number_range *x = a, *y = b;
    return (x->least > y->least) - (x->least < y->least);
}

/* A number is one term, however many columns count it. */
static void gather_ranges(ergo_graph *graph)
{
    ergo_packed *packed = &graph->packed;
    ERGO_EACH (column, packed->columns)
        if (!column->terms)
            ERGO_PUSH(&graph->arena, &packed->ranges,
                      (ergo_number_range){column->least,
                                          .count = packed->codes.items[column->codes].count - 1});
    if (!packed->ranges.count)
        return;
    qsort(packed->ranges.items, packed->ranges.count, sizeof(ergo_number_range), compare_ranges);
    ergo_number_range *last = packed->ranges.items;
    ERGO_EACH (range, packed->ranges)
        if (range->least > last->least + last->count)
            *++last = *range;
        else
            last->count =
                ERGO_MAX(last->count, (uint32_t)(range->least - last->least) + range->count);
    packed->ranges.count = (size_t)(last - packed->ranges.items) + 1;
}

/* `moved` [listed terms] has the final number of each. */
static uint32_t final_term(const ergo_graph *graph, const uint32_t *moved, uint32_t term)
{
    if (term == ERGO_NONE)
        return term;
    return term & ERGO_LATE_TERM ? graph->packed.tables.items->first + (term & ~ERGO_LATE_TERM)
                                 : moved[term];
}

static void renumber(const ergo_graph *graph, const uint32_t *moved, ergo_triples *triples)
{
    ERGO_EACH (triple, *triples) {
        triple->subject = final_term(graph, moved, triple->subject);
        triple->object = final_term(graph, moved, triple->object);
    }
}

void ergo_number_packed(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const uint32_t listed = ergo_names_count(&graph->terms);
    uint32_t *moved =
        graph->packed.tables.count ? ERGO_NEW(&builder->scratch, uint32_t, listed) : NULL;
    if (!moved)
        return;
    gather_ranges(graph);
    if (graph->arena.failed || !ergo_packed_number(&graph->packed, listed)) {
        graph->arena.failed = true;
        return;
    }
    /* A listed number that a range has too is left with no edges, and is never found. */
    for (uint32_t term = 0; term < listed; term++) {
        int64_t number;
        const bool is_whole = ergo_graph_kind(graph, term) == ERGO_NUMBER &&
                              ergo_whole_parse(ergo_names_text(&graph->terms, term) + 1, &number);
        moved[term] = is_whole ? ergo_packed_number_term(&graph->packed, number) : ERGO_NONE;
        moved[term] = moved[term] == ERGO_NONE ? term : moved[term];
    }
    ERGO_EACH (triple, builder->late_triples)
        ERGO_PUSH(&builder->scratch, &builder->triples, *triple);
    builder->late_triples.count = 0;
    renumber(graph, moved, &builder->triples);
    renumber(graph, moved, &builder->first_edges);
    ERGO_EACH (column, graph->packed.columns)
        for (uint32_t code = 0;
             column->terms && code < graph->packed.codes.items[column->codes].count; code++)
            column->terms[code] = final_term(graph, moved, column->terms[code]);
    ERGO_EACH (name, builder->late_names) {
        name->term = final_term(graph, moved, name->term);
        ERGO_PUSH(&graph->arena, &graph->names, *name);
    }
    graph->stated_names = graph->names.count;
}
