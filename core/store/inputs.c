#include "core/store/inputs.h"

#include <string.h>
#include <unistd.h>

#include "core/store/store.h"

void ergo_graph_add_input(ergo_graph *graph, const char *path)
{
    ergo_input input = {.path = ergo_arena_text(&graph->arena, path, strlen(path))};
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input.state) : stat(path, &input.state)))
        input.state = (struct stat){0}; /* Its reader will say what is wrong. */
    ERGO_PUSH(&graph->arena, &graph->inputs, input);
}

void ergo_graph_set_ending(ergo_graph *graph, ergo_ending ending)
{
    if (graph->inputs.count)
        graph->inputs.items[graph->inputs.count - 1].ending = ending;
}

const ergo_inputs *ergo_graph_inputs(const ergo_graph *graph)
{
    return &graph->inputs;
}

ergo_audience ergo_graph_audience(const ergo_graph *graph, const char *path)
{
    ergo_audience audience = ERGO_EVERYONE;
    for (size_t i = 0; i < graph->inputs.count; i++)
        ergo_audience_narrow(&audience, graph->inputs.items[i].path, &graph->inputs.items[i].state,
                             path);
    struct stat replaced;
    if (stat(path, &replaced) == 0)
        ergo_audience_narrow(&audience, path, &replaced, path);
    return audience;
}
