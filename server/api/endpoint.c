#include "server/api/endpoint.h"

#include "core/base/clock.h"
#include "server/api/json.h"

const char *const ergo_row_fields[] = {"label", "kind", "hints", NULL};

bool ergo_read_explain(const ergo_fields *fields, size_t *out)
{
    static const char *const words[] = {"none", "answer", "all", NULL};
    *out = ERGO_EXPLAIN_ANSWER;
    return ergo_field_word(fields, "explain", words, out);
}

ergo_name_list ergo_entry_names(ergo_arena *arena, const ergo_entries *entries)
{
    static const char *const none[] = {NULL};
    const char **names = ERGO_NEW(arena, const char *, entries->count + 1);
    for (size_t i = 0; names && i < entries->count; i++)
        names[i] = entries->items[i].name;
    return names ? names : none;
}

bool ergo_read_entry(const ergo_fields *fields, const char *name, const ergo_entries *entries,
                     ergo_problem_code unknown, const ergo_entry **out)
{
    const char *wanted = NULL;
    if (!ergo_field_text(fields, name, ERGO_OPTIONAL, &wanted))
        return false;
    if (!wanted || (*out = ergo_entries_find(entries, wanted)))
        return true;
    ergo_arena *arena = fields->arena;
    return ergo_refuse(fields->problem, unknown, ergo_arena_format(arena, "/%s", name),
                       "there is no %s \"%.80s\"; %s", name, wanted,
                       ergo_suggest(arena, wanted, ergo_entry_names(arena, entries)));
}

json_t *ergo_timing_json(const ergo_request *request, double host_seconds)
{
    const double waited = request->held_seconds + request->work.queue_seconds;
    return json_pack("{so so so}", "queue", ergo_json_milliseconds(waited), "compute",
                     ergo_json_milliseconds(request->work.compute_seconds + host_seconds), "total",
                     ergo_json_milliseconds(ergo_now() - request->started));
}
