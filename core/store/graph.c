#include "core/store/graph.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/store/store.h"

void ergo_graph_free(ergo_graph *graph)
{
    if (!graph)
        return;
    if (graph->mapping)
        munmap(graph->mapping, graph->mapped_bytes);
    if (graph->packed.spellings)
        munmap(graph->packed.spellings, graph->packed.spelling_bytes);
    if (graph->let_go)
        graph->let_go(graph->catalogue);
    json_decref(graph->about);
    ergo_arena_free(&graph->arena);
    free(graph);
}

ergo_graph_info ergo_graph_describe(const ergo_graph *graph)
{
    return graph->info;
}

const char *ergo_graph_warning(const ergo_graph *graph, size_t index)
{
    return json_string_value(json_array_get(json_object_get(graph->about, "warnings"), index));
}
