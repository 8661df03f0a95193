#include "core/import/finish.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/import/defined_columns.h"
#include "core/import/meanings.h"
#include "core/import/ontology.h"
#include "core/import/packing.h"
#include "core/import/tables.h"
#include "core/import/triples.h"
#include "core/store/index.h"

static int compare_edges(const void *a, const void *b)
{
    const ergo_edge *x = a, *y = b;
    return x->role != y->role ? (x->role > y->role) - (x->role < y->role)
                              : (x->term > y->term) - (x->term < y->term);
}

/* Sort each term's edges, which end at ends[term], and close the gaps that repeats leave. */
static void sort_edges(ergo_graph *graph, const uint32_t *ends)
{
    uint32_t kept = 0, first = 0;
    for (uint32_t term = 0; term < graph->edged_terms; first = ends[term++]) {
        qsort(graph->edges + first, ends[term] - first, sizeof *graph->edges, compare_edges);
        for (uint32_t i = first; i < ends[term]; i++)
            if (i == first || compare_edges(&graph->edges[i], &graph->edges[kept - 1]))
                graph->edges[kept++] = graph->edges[i];
        graph->first_edges[term + 1] = kept;
    }
}

static bool is_edge(const ergo_graph *graph, const ergo_triple *triple)
{
    const ergo_meaning meaning = graph->relations.items[triple->relation].meaning;
    return meaning != ERGO_LABEL && meaning != ERGO_ALIAS;
}

static uint32_t count_edged_terms(const ergo_builder *builder)
{
    uint32_t count = ergo_names_count(&builder->graph->terms);
    ERGO_EACH (t, builder->triples)
        count = ERGO_MAX(count, ERGO_MAX(t->subject, t->object) + 1);
    ERGO_EACH (t, builder->first_edges)
        count = ERGO_MAX(count, t->object + 1);
    return count;
}

static void link_edges(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const size_t terms = graph->edged_terms = count_edged_terms(builder);
    uint32_t *next = ERGO_NEW(&builder->scratch, uint32_t, terms + 1);
    graph->first_edges = ERGO_NEW(&graph->arena, uint32_t, terms + 1);
    if (!next || !graph->first_edges)
        return;
    const ergo_triple *triples = builder->triples.items;
    for (size_t i = 0; i < builder->triples.count; i++)
        if (is_edge(graph, &triples[i])) {
            next[triples[i].subject + 1]++;
            next[triples[i].object + 1]++;
        }
    ERGO_EACH (t, builder->first_edges)
        next[t->object + 1]++;
    for (size_t term = 0; term < terms; term++)
        next[term + 1] += next[term];
    graph->edges = ERGO_NEW(&graph->arena, ergo_edge, next[terms]);
    if (!graph->edges)
        return;
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *t = &triples[i];
        if (is_edge(graph, t)) {
            graph->edges[next[t->subject]++] = (ergo_edge){2u * t->relation, t->object};
            graph->edges[next[t->object]++] = (ergo_edge){2u * t->relation + 1, t->subject};
        }
    }
    ERGO_EACH (t, builder->first_edges)
        graph->edges[next[t->object]++] = (ergo_edge){2u * t->relation + 1, t->subject};
    sort_edges(graph, next);
}

/* Of the triples, and of the names that tables and manifests have given. */
static void stamp_version(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    uint64_t hash = ergo_hash(0, graph->terms.bytes.items, graph->terms.bytes.count);
    hash = ergo_hash(hash, builder->relations.bytes.items, builder->relations.bytes.count);
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *t = &builder->triples.items[i];
        const uint32_t parts[] = {t->subject, t->relation, t->object};
        hash = ergo_hash(hash, parts, sizeof parts);
    }
    if (graph->names.count) {
        hash = ergo_hash(hash, graph->texts.bytes.items, graph->texts.bytes.count);
        hash = ergo_hash(hash, graph->names.items, graph->names.count * sizeof(ergo_name));
    }
    hash = ergo_packing_hash(builder, hash);
    snprintf(graph->info.version, sizeof graph->info.version, "%016" PRIx64, hash);
}

static ergo_status finish(ergo_builder *builder, ergo_error *err)
{
    static void (*const stages[])(ergo_builder *) = {
        ergo_add_defined_columns, ergo_type_objects,  stamp_version, ergo_settle_meanings,
        ergo_derive_facts,        ergo_number_packed, link_edges};
    ERGO_TRY(ergo_builder_check(builder, err));
    ERGO_TRY(ergo_add_tables(builder, err));
    ergo_arena_free(&builder->table_arena);
    for (size_t i = 0; i < ERGO_COUNT(stages); i++) {
        stages[i](builder);
        ERGO_TRY(ergo_builder_check(builder, err));
    }
    ergo_arena_free(&builder->scratch);
    return ergo_graph_index(builder->graph, err);
}

ergo_status ergo_finish_graph(ergo_builder *builder, ergo_status status, ergo_graph **out,
                              ergo_error *err)
{
    if (status == ERGO_OK)
        status = finish(builder, err);
    free(builder->composed);
    ergo_arena_free(&builder->table_arena);
    ergo_arena_free(&builder->scratch);
    if (builder->late_rows)
        malloc_trim(0); /* Reading took several times what the graph keeps. */
    *out = status == ERGO_OK ? builder->graph : NULL;
    if (status != ERGO_OK)
        ergo_graph_free(builder->graph);
    return status;
}
