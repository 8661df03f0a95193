#include "core/graph/builder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/graph/literal.h"

uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text)
{
    const char digit = (char)('0' + kind);
    builder->key.count = 0;
    ergo_chars_add(&builder->scratch, &builder->key, &digit, 1);
    ergo_chars_put(&builder->scratch, &builder->key, text);
    return ergo_names_add(&builder->graph->arena, &builder->graph->terms,
                          ergo_chars_text(&builder->key), builder->key.count);
}

uint32_t ergo_builder_number(ergo_builder *builder, double value)
{
    char text[ERGO_NUMBER_BYTES];
    ergo_format_number(value, text);
    return ergo_builder_term(builder, ERGO_NUMBER, text);
}

void ergo_builder_add(ergo_builder *builder, const char *relation, ergo_triple triple)
{
    triple.relation =
        ergo_names_add(&builder->scratch, &builder->relations, relation, strlen(relation));
    ERGO_PUSH(&builder->scratch, &builder->triples, triple);
}

static void read_values(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    graph->values = ERGO_NEW(&graph->arena, double, ergo_names_count(&graph->terms));
    for (uint32_t term = 0; graph->values && term < ergo_names_count(&graph->terms); term++) {
        const char *text = ergo_names_text(&graph->terms, term) + 1;
        const ergo_term_kind kind = ergo_graph_kind(graph, term);
        if (kind == ERGO_NUMBER)
            ergo_parse_number(text, &graph->values[term]);
        else if (kind == ERGO_DATE)
            ergo_parse_date(text, &graph->values[term]);
        else if (kind == ERGO_BOOLEAN)
            graph->values[term] = strcmp(text, "yes") == 0;
    }
}

static int compare_edges(const void *a, const void *b)
{
    const ergo_edge *x = a, *y = b;
    return x->role != y->role ? (x->role > y->role) - (x->role < y->role)
                              : (x->term > y->term) - (x->term < y->term);
}

/* Sort each term's edges, which end at ends[term], and close the gaps that repeats leave. */
static void sort_edges(ergo_graph *graph, const size_t *ends)
{
    size_t kept = 0, first = 0;
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); first = ends[term++]) {
        qsort(graph->edges + first, ends[term] - first, sizeof *graph->edges, compare_edges);
        graph->first_edges[term] = kept;
        for (size_t i = first; i < ends[term]; i++)
            if (i == first || compare_edges(&graph->edges[i], &graph->edges[kept - 1]))
                graph->edges[kept++] = graph->edges[i];
        graph->info.nodes += ends[term] > first && ergo_graph_kind(graph, term) == ERGO_NODE;
        graph->first_edges[term + 1] = kept;
    }
    graph->info.triples = kept / 2;
}

static bool is_edge(const ergo_builder *builder, const ergo_triple *triple)
{
    const ergo_meaning meaning = builder->meanings[triple->relation];
    return meaning != ERGO_LABEL && meaning != ERGO_ALIAS;
}

static void link_edges(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const size_t terms = ergo_names_count(&graph->terms);
    size_t *next = ERGO_NEW(&builder->scratch, size_t, terms + 1);
    graph->first_edges = ERGO_NEW(&graph->arena, size_t, terms + 1);
    if (!next || !graph->first_edges)
        return;
    const ergo_triple *triples = builder->triples.items;
    for (size_t i = 0; i < builder->triples.count; i++)
        if (is_edge(builder, &triples[i])) {
            next[triples[i].subject + 1]++;
            next[triples[i].object + 1]++;
        }
    for (size_t term = 0; term < terms; term++)
        next[term + 1] += next[term];
    graph->edges = ERGO_NEW(&graph->arena, ergo_edge, next[terms]);
    if (!graph->edges)
        return;
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *t = &triples[i];
        if (is_edge(builder, t)) {
            graph->edges[next[t->subject]++] = (ergo_edge){2 * t->relation, t->object};
            graph->edges[next[t->object]++] = (ergo_edge){2 * t->relation + 1, t->subject};
        }
    }
    sort_edges(graph, next);
}

static void stamp_version(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    uint64_t hash = ergo_hash(0, graph->terms.bytes.items, graph->terms.bytes.count);
    hash = ergo_hash(hash, builder->relations.bytes.items, builder->relations.bytes.count);
    for (size_t i = 0; i < builder->triples.count; i++)
        hash = ergo_hash(hash, &builder->triples.items[i], offsetof(ergo_triple, untyped));
    snprintf(graph->info.version, sizeof graph->info.version, "%016" PRIx64, hash);
}

ergo_status ergo_builder_finish(ergo_builder *builder, ergo_error *err)
{
    static void (*const stages[])(ergo_builder *) = {
        ergo_type_cells,         read_values,          ergo_assign_labels, link_edges,
        ergo_describe_relations, ergo_collect_classes, ergo_index_names,   stamp_version,
    };
    if (ergo_names_count(&builder->relations) > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "there are %u distinct relations; the limit is %d. The columns must be "
                         "subject, relation, object",
                         ergo_names_count(&builder->relations), ERGO_MAX_RELATIONS);
    for (size_t i = 0;; i++) {
        ERGO_TRY(ergo_arena_check(&builder->scratch, err));
        ERGO_TRY(ergo_arena_check(&builder->graph->arena, err));
        if (ergo_classes_too_deep(builder))
            return ergo_fail(
                err, ERGO_TOO_LONG,
                "subclasses nest too deeply: with them, a thing has over 64 classes on average");
        if (i == ERGO_COUNT(stages))
            return ERGO_OK;
        stages[i](builder);
    }
}
