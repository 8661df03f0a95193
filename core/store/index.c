#include "core/store/index.h"

#include <string.h>

#include "core/store/literal.h"

typedef void (*stage)(ergo_indexer *indexer);

static void read_values(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    graph->values = ERGO_NEW(&graph->arena, double, ergo_names_count(&graph->terms));
    for (uint32_t term = 0; graph->values && term < ergo_names_count(&graph->terms); term++) {
        const char *text = ergo_names_text(&graph->terms, term) + 1;
        const ergo_term_kind kind = ergo_graph_kind(graph, term);
        double value = kind == ERGO_BOOLEAN && strcmp(text, "yes") == 0;
        if (kind == ERGO_BOOLEAN || (kind == ERGO_NUMBER && ergo_parse_number(text, &value)) ||
            (kind == ERGO_DATE && ergo_parse_date(text, &value)))
            graph->values[term] = value;
    }
}

static void count_facts(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    const uint32_t terms = ergo_names_count(&graph->terms);
    graph->info.triples = graph->first_edges[terms] / 2;
    for (uint32_t term = 0; term < terms; term++)
        graph->info.nodes +=
            ergo_graph_all_edges(graph, term).count && ergo_graph_kind(graph, term) == ERGO_NODE;
    for (size_t r = 0; r < graph->relations.count; r++)
        graph->info.relations += graph->relations.items[r].meaning == ERGO_FACT;
}

static ergo_status run_stages(ergo_graph *graph, const stage *stages, size_t count, ergo_error *err)
{
    ergo_indexer indexer = {.graph = graph};
    for (size_t i = 0; i < count; i++) {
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
        count_facts,          read_values,          ergo_caption_relations, ergo_describe_relations,
        ergo_collect_classes, ergo_caption_classes, ergo_assign_labels,     ergo_index_names,
    };
    return run_stages(graph, stages, ERGO_COUNT(stages), err);
}

ergo_status ergo_graph_caption(ergo_graph *graph, ergo_error *err)
{
    static const stage stages[] = {count_facts, ergo_caption_relations, ergo_caption_classes};
    return run_stages(graph, stages, ERGO_COUNT(stages), err);
}
