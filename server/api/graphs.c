#include "server/api/graphs.h"

#include "core/store/summary.h"
#include "server/api/files.h"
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

json_t *ergo_whole_graph_json(const ergo_entry *entry)
{
    return entry_json(entry, LABELS_ALONE, true);
}

json_t *ergo_graph_json(const ergo_service *service, const char *name, ergo_problem *problem)
{
    const ergo_entries *graphs = &service->catalog.graphs;
    ergo_cached *cached = ergo_file_cache_hold(service->file_cache, name);
    const ergo_entry *entry = cached ? &cached->entry : ergo_entries_find(graphs, name);
    json_t *json = entry ? ergo_whole_graph_json(entry) : NULL;
    ergo_arena arena = {0};
    if (!entry && ergo_why_not_cached(name))
        ergo_problem_set(problem, ERGO_PROBLEM_NOT_FOUND, "", "%s", ergo_why_not_cached(name));
    else if (!entry)
        ergo_problem_set(problem, ERGO_PROBLEM_NOT_FOUND, "", "there is no graph \"%.80s\"; %s",
                         name, ergo_suggest(&arena, name, ergo_entry_names(&arena, graphs)));
    else if (!json)
        ergo_problem_set(problem, ERGO_PROBLEM_OUT_OF_MEMORY, "", "out of memory");
    ergo_arena_free(&arena);
    ergo_file_cache_release(service->file_cache, cached);
    return json;
}
