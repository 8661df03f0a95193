#include "core/store/schema.h"

#include <math.h>
#include <string.h>

#include "core/store/labels.h"
#include "core/store/packed_index.h"

typedef struct {
    size_t of_kind[ERGO_MISSING], ordered, temporal;
} tally;

static void note_period(ergo_relation *relation, ergo_value date)
{
    if (date.kind == ERGO_DATE)
        relation->periods |=
            (uint8_t)(1u << date.period | (date.offset == ERGO_NO_OFFSET ? 0 : ERGO_HAS_OFFSETS));
}

/* So many triples have this object. */
static void count_object(const ergo_graph *graph, ergo_relation *relation, tally *t,
                         uint32_t object, size_t times)
{
    const double value = ergo_graph_rough_number(graph, object);
    const ergo_term_kind kind = ergo_graph_kind(graph, object);
    const bool is_whole = !ergo_graph_lists(graph, object) || value == floor(value);
    relation->triples += times;
    relation->kinds |= ERGO_KIND(kind);
    if ((t->of_kind[kind] += times) > t->of_kind[relation->kind])
        relation->kind = kind;
    if (kind == ERGO_DATE)
        note_period(relation, ergo_graph_value(graph, object));
    else if (!is_whole)
        relation->periods |= ERGO_HAS_FRACTIONS;
    if (!ergo_graph_is_ordered(graph, object))
        return;
    relation->least = t->ordered ? ERGO_MIN(relation->least, value) : value;
    relation->most = t->ordered ? ERGO_MAX(relation->most, value) : value;
    t->ordered += times;
    if (kind == ERGO_DATE || kind == ERGO_TIME ||
        (kind == ERGO_NUMBER && value >= 1000 && value <= 2100 && is_whole))
        t->temporal += times;
}

/* The example is one from the later half of the subjects. */
static void count_subject(ergo_relation *relation, uint32_t term)
{
    relation->holders[0]++;
    if (!(relation->holders[0] & (relation->holders[0] - 1)))
        relation->example = term;
}

static void survey_column(ergo_graph *graph, tally *tallies, const ergo_packed_column *column)
{
    ergo_relation *relation = &graph->relations.items[column->relation];
    const ergo_codes *codes = &graph->packed.codes.items[column->codes];
    const ergo_packed_table *table = &graph->packed.tables.items[codes->table];
    relation->holders[1] = 0;
    for (uint32_t code = 0; code < codes->count; code++) {
        const uint32_t object = ergo_code_term(column, code), rows = ergo_code_rows(codes, code);
        if (object == ERGO_NONE || !rows)
            continue;
        count_object(graph, relation, &tallies[column->relation], object, rows);
        relation->holders[1]++;
    }
    if (relation->triples == table->rows) {
        relation->holders[0] = table->rows;
        relation->example = table->first + (1u << (31 - __builtin_clz(table->rows))) - 1;
    }
    for (uint32_t row = 0; relation->triples < table->rows && row < table->rows; row++)
        if (ergo_code_term(column, ergo_code_at(codes, row)) != ERGO_NONE)
            count_subject(relation, table->first + row);
    if (relation->triples)
        ergo_schema_allow(graph, ergo_role(column->relation, true),
                          ergo_role(column->relation, true));
}

static void survey_packed(ergo_indexer *indexer, tally *tallies)
{
    ergo_graph *graph = indexer->graph;
    ERGO_EACH (column, graph->packed.columns)
        survey_column(graph, tallies, column);
    ERGO_EACH (table, graph->packed.tables) {
        ergo_relation *type = &graph->relations.items[table->type];
        count_object(graph, type, &tallies[table->type], table->class, table->rows);
        type->holders[0] += table->rows;
        type->example = type->example == ERGO_NONE ? table->first : type->example;
        ergo_pair_row_roles(indexer, table);
    }
}

static void survey_term(ergo_indexer *indexer, tally *tallies, ergo_u32s *roles, uint32_t term)
{
    ergo_graph *graph = indexer->graph;
    roles->count = 0;
    for (ergo_edges edges = ergo_graph_listed_edges(graph, term, 0); edges.count;
         edges = ergo_graph_listed_edges(graph, term, edges.role + 1)) {
        const uint32_t r = ergo_role_relation(edges.role);
        ergo_relation *relation = &graph->relations.items[r];
        ERGO_PUSH(&indexer->scratch, roles, edges.role);
        if (ergo_role_is_inverse(edges.role)) {
            relation->holders[1]++;
            continue;
        }
        count_subject(relation, term);
        for (size_t i = 0; i < edges.count; i++)
            count_object(graph, relation, &tallies[r], ergo_edges_end(edges, i), 1);
    }
    /* That a year and a page count can both be 1984 says nothing about the schema. */
    const bool coincidental = ergo_graph_is_ordered(graph, term);
    for (size_t i = 0; i < roles->count; i++)
        for (size_t j = 0; j < roles->count; j++)
            if (i == j || !coincidental)
                ergo_schema_allow(graph, roles->items[i], roles->items[j]);
}

/* Whether `other` holds exactly the reverse of each triple of `relation`. */
static bool reverses(const ergo_graph *graph, uint32_t relation, uint32_t other)
{
    const ergo_relation *a = &graph->relations.items[relation], *b = &graph->relations.items[other];
    if (a->triples != b->triples || !a->triples)
        return false;
    const uint32_t object = ergo_edges_end(ergo_graph_edges(graph, a->example, 2 * relation), 0);
    if (!ergo_edges_reach(ergo_graph_edges(graph, object, 2 * other), a->example))
        return false;
    for (uint32_t term = 0; term < ergo_graph_terms(graph); term++) {
        const ergo_edges out = ergo_graph_edges(graph, term, 2 * relation);
        const ergo_edges in = ergo_graph_edges(graph, term, 2 * other + 1);
        if (out.count != in.count)
            return false;
        for (size_t i = 0; i < out.count; i++)
            if (ergo_edges_end(out, i) != ergo_edges_end(in, i))
                return false;
    }
    return true;
}

/* A symmetric relation needs one direction. So does "plays for inverse" beside "plays for"; but
 * twins with names of their own, "parent" and "child", both stay, as questions use either. */
static void hide_twins(ergo_graph *graph, uint32_t r)
{
    ergo_relation *relation = &graph->relations.items[r];
    for (uint32_t other = 0; other < graph->relations.count; other++) {
        const char *label = graph->relations.items[other].caption.label;
        const bool derived = strlen(label) < strlen(relation->caption.label) &&
                             strstr(relation->caption.label, label) &&
                             graph->relations.items[other].twin == ERGO_NONE;
        if ((other == r || derived) && reverses(graph, r, other)) {
            relation->twin = other;
            relation->offered[0] &= other == r;
            relation->offered[1] = false;
            return;
        }
    }
}

void ergo_describe_relations(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    const size_t count = graph->relations.count;
    tally *tallies = ERGO_NEW(&indexer->scratch, tally, count);
    graph->schema = ERGO_NEW(&graph->arena, uint8_t, ergo_schema_bytes(graph));
    if (!tallies || !graph->schema)
        return;
    for (size_t r = 0; r < count; r++)
        graph->relations.items[r].twin = graph->relations.items[r].example = ERGO_NONE;
    ergo_u32s roles = {0};
    for (uint32_t term = 0; term < graph->edged_terms; term++)
        survey_term(indexer, tallies, &roles, term);
    survey_packed(indexer, tallies);
    for (uint32_t r = 0; r < count; r++) {
        ergo_relation *relation = &graph->relations.items[r];
        const ergo_meaning meaning = relation->meaning;
        relation->literal = 2 * tallies[r].of_kind[ERGO_NODE] < relation->triples;
        relation->ordered = 2 * tallies[r].ordered > relation->triples;
        relation->temporal =
            relation->ordered && 10 * tallies[r].temporal >= 9 * tallies[r].ordered;
        /* Classes have operations of their own, so no walk starts from one. */
        relation->offered[0] = meaning == ERGO_FACT ||
                               (meaning == ERGO_TYPE && !ergo_is_schema_iri(relation->caption.id));
        relation->offered[1] = meaning == ERGO_FACT;
    }
    for (uint32_t r = 0; r < count; r++)
        hide_twins(graph, r);
}

/* Add the terms that point at `term` by a relation of this meaning. */
static void add_sources(const ergo_graph *graph, ergo_arena *arena, uint32_t term,
                        ergo_meaning meaning, ergo_u32s *out)
{
    ERGO_EACH_ROLE (edges, graph, term) {
        if (!ergo_role_is_inverse(edges.role) ||
            ergo_graph_relation(graph, edges.role)->meaning != meaning ||
            !ERGO_RESERVE(arena, out, edges.count))
            continue;
        for (size_t i = 0; out->items && i < edges.count; i++)
            out->items[out->count++] = ergo_edges_end(edges, i);
    }
}

static void add_class(ergo_indexer *indexer, uint32_t term, uint32_t *visited_by,
                      ergo_u32s *pending)
{
    ergo_graph *graph = indexer->graph;
    ergo_class class = {.term = term};
    ERGO_PUSH(&indexer->scratch, pending, term);
    while (pending->count) {
        const uint32_t next = pending->items[--pending->count];
        if (!ergo_graph_lists(graph, next) || visited_by[next] == term + 1)
            continue;
        visited_by[next] = term + 1;
        indexer->class_work++;
        add_sources(graph, &graph->arena, next, ERGO_TYPE, &class.members);
        add_sources(graph, &indexer->scratch, next, ERGO_SUBCLASS, pending);
    }
    indexer->class_work += class.members.count;
    if (!class.members.count)
        return;
    ergo_u32s_make_set(&class.members);
    ERGO_PUSH(&graph->arena, &graph->classes, class);
}

void ergo_collect_classes(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    const uint32_t terms = ergo_names_count(&graph->terms);
    uint32_t *visited_by = ERGO_NEW(&indexer->scratch, uint32_t, terms);
    ergo_u32s pending = {0};
    for (uint32_t term = 0; visited_by && term < terms && !ergo_classes_too_deep(indexer); term++)
        if (!ergo_is_schema_iri(ergo_names_text(&graph->terms, term) + 1))
            add_class(indexer, term, visited_by, &pending);
    if (graph->classes.count)
        return;
    ergo_class things = {.term = ERGO_NONE};
    for (uint32_t term = 0; term < terms; term++)
        if (ergo_graph_kind(graph, term) == ERGO_NODE && ergo_graph_has_edges(graph, term))
            ERGO_PUSH(&graph->arena, &things.members, term);
    ERGO_PUSH(&graph->arena, &graph->classes, things);
}
