#include "core/store/index.h"

#include <string.h>

#include "core/base/activity.h"
#include "core/store/calendar.h"
#include "core/store/labels.h"
#include "core/store/literal.h"
#include "core/store/name_index.h"
#include "core/store/number.h"
#include "core/store/packed_index.h"
#include "core/store/schema.h"

typedef void (*stage)(ergo_indexer *indexer);

/* A date's floor is its year. */
static double rough_number(ergo_term_kind kind, const char *text)
{
    ergo_value value;
    if (kind == ERGO_NODE || kind == ERGO_STRING || !ergo_value_parse(kind, text, &value))
        return 0;
    if (kind == ERGO_NUMBER)
        return ergo_number_to_double(value);
    if (kind != ERGO_DATE)
        return (double)value.digits / (kind == ERGO_DURATION ? 1000 : 1);
    const ergo_date_parts parts = ergo_date_split(value);
    return ergo_date_value(parts.year, value.period > ERGO_YEAR ? parts.month : 0,
                           value.period > ERGO_MONTH ? parts.day : 0);
}

static void read_values(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    graph->values = ERGO_NEW(&graph->arena, double, ergo_names_count(&graph->terms));
    for (uint32_t term = 0; graph->values && term < ergo_names_count(&graph->terms); term++)
        graph->values[term] =
            rough_number(ergo_graph_kind(graph, term), ergo_names_text(&graph->terms, term) + 1);
}

static void count_facts(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    const uint32_t terms = ergo_names_count(&graph->terms);
    graph->info.nodes = graph->info.triples = graph->packed.rows;
    for (size_t i = 0; i < graph->first_edges[graph->edged_terms]; i++)
        graph->info.triples += !ergo_role_is_inverse(graph->edges[i].role);
    ERGO_EACH (column, graph->packed.columns)
        graph->info.triples += ergo_count_packed_edges(graph, column);
    for (uint32_t term = 0; term < terms; term++)
        graph->info.nodes += graph->first_edges[term] < graph->first_edges[term + 1] &&
                             ergo_graph_kind(graph, term) == ERGO_NODE;
    for (size_t r = 0; r < graph->relations.count; r++)
        graph->info.relations += graph->relations.items[r].meaning == ERGO_FACT;
}

static void find_widest_fan(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    for (uint32_t term = 0; term < graph->edged_terms; term++) {
        if (graph->first_edges[term + 1] - graph->first_edges[term] <= graph->widest_fan)
            continue;
        ERGO_EACH_ROLE (edges, graph, term)
            if (ergo_graph_relation(graph, edges.role)->meaning == ERGO_FACT)
                graph->widest_fan = ERGO_MAX(graph->widest_fan, edges.count);
    }
}

static ergo_status run_stages(ergo_graph *graph, const stage *stages, size_t count, ergo_error *err)
{
    ergo_indexer indexer = {.graph = graph};
    for (size_t i = 0; i < count; i++) {
        ergo_activity_say("indexing, step %zu of %zu", i + 1, count);
        stages[i](&indexer);
        graph->arena.failed |= indexer.scratch.failed;
        ergo_arena_free(&indexer.scratch);
        ERGO_TRY(ergo_arena_check(&graph->arena, err));
        if (ergo_classes_too_deep(&indexer))
            return ergo_fail(
                err, ERGO_TOO_LONG,
                "subclasses nest too deeply: with them, a thing has over 64 classes on average");
    }
    return ERGO_OK;
}

ergo_status ergo_graph_index(ergo_graph *graph, ergo_error *err)
{
    static const stage stages[] = {
        ergo_index_packed,      count_facts,
        find_widest_fan,        read_values,
        ergo_caption_relations, ergo_describe_relations,
        ergo_collect_classes,   ergo_caption_classes,
        ergo_assign_labels,     ergo_index_names,
    };
    return run_stages(graph, stages, ERGO_COUNT(stages), err);
}

ergo_status ergo_graph_caption(ergo_graph *graph, ergo_error *err)
{
    static const stage stages[] = {ergo_index_packed, count_facts, find_widest_fan,
                                   ergo_caption_relations, ergo_caption_classes};
    return run_stages(graph, stages, ERGO_COUNT(stages), err);
}
