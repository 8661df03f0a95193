#include "server/api/graphs.h"

#include "core/store/summary.h"
#include "server/api/endpoint.h"
#include "server/api/json.h"

enum { LABELS_IN_A_LIST = 50, LABELS_ALONE = 1000 };

static json_t *entry_json(const ergo_entry *entry, size_t most, bool guesses)
{
    json_t *json = json_pack("{ss sb}", "name", entry->name, "can_infer", entry->fits_embeddings);
    ergo_json_merge(&json, ergo_graph_summary(entry->graph, most, guesses));
    return json;
}

json_t *ergo_graph_list_json(const ergo_entries *graphs)
{
    json_t *list = json_array();
    for (size_t i = 0; i < graphs->count; i++)
        ergo_json_append(&list, entry_json(&graphs->items[i], LABELS_IN_A_LIST, false));
    return json_pack("{so}", "graphs", list);
}

json_t *ergo_graph_json(const ergo_entries *graphs, const char *name, ergo_problem *problem)
{
    const ergo_entry *entry = ergo_entries_find(graphs, name);
    json_t *json = entry ? entry_json(entry, LABELS_ALONE, true) : NULL;
    ergo_arena arena = {0};
    if (!entry)
        ergo_problem_set(problem, ERGO_PROBLEM_NOT_FOUND, "", "there is no graph \"%.80s\"; %s",
                         name, ergo_suggest(&arena, name, ergo_entry_names(&arena, graphs)));
    else if (!json)
        ergo_problem_set(problem, ERGO_PROBLEM_OUT_OF_MEMORY, "", "out of memory");
    ergo_arena_free(&arena);
    return json;
}
