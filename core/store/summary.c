#include "core/store/summary.h"

#include "core/store/glossary.h"
#include "core/store/samples.h"

/* A list that could not take an item becomes NULL, and so does whatever it is packed into. */
static void append(json_t **list, json_t *item)
{
    if (json_array_append_new(*list, item) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

static void put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

static json_t *relation_json(const ergo_relation *it)
{
    const ergo_term_kind kind = it->literal ? it->kind : ERGO_NODE;
    json_t *json =
        json_pack("{ss ss sI ss}", "id", it->caption.id, "label", it->caption.label, "triples",
                  (json_int_t)it->triples, "objects", ergo_datatype_name(kind));
    if (it->table)
        put(&json, "table", json_string(it->table));
    if (it->column)
        put(&json, "column", json_string(it->column));
    if (it->definition)
        put(&json, "definition", json_string(it->definition->text));
    if (it->unit)
        put(&json, "unit", json_string(it->unit));
    if (it->scale)
        put(&json, "scale", json_integer(it->scale));
    if (it->unread_amounts)
        put(&json, "unread_amounts", json_integer((json_int_t)it->unread_amounts));
    if (it->remark)
        put(&json, "remark", json_string(it->remark));
    return json;
}

static json_t *questions_json(const ergo_graph *graph)
{
    ergo_arena arena = {0};
    const char *questions[ERGO_MAX_SAMPLES];
    const size_t count = ergo_sample_questions(&arena, graph, questions);
    json_t *list = arena.failed ? NULL : json_array();
    for (size_t i = 0; i < count; i++)
        append(&list, json_string(questions[i]));
    ergo_arena_free(&arena);
    return list;
}

json_t *ergo_graph_summary(const ergo_graph *graph, size_t most, bool guesses)
{
    const ergo_graph_info *info = &graph->info;
    json_t *classes = json_array(), *relations = json_array();
    for (size_t c = 0; c < ERGO_MIN(info->classes, most); c++) {
        const ergo_class *it = &graph->classes.items[c];
        append(&classes, json_pack("{ss ss sI}", "id", it->caption.id, "label", it->caption.label,
                                   "members", (json_int_t)it->members.count));
    }
    for (uint32_t r = 0; r < graph->relations.count && json_array_size(relations) < most; r++)
        if (graph->relations.items[r].meaning == ERGO_FACT)
            append(&relations, relation_json(&graph->relations.items[r]));
    json_t *summary =
        json_pack("{ss s{sI sI sI sI} so so so}", "version", info->version, "sizes", "nodes",
                  (json_int_t)info->nodes, "triples", (json_int_t)info->triples, "relations",
                  (json_int_t)info->relations, "classes", (json_int_t)info->classes, "classes",
                  classes, "relations", relations, "sample_questions", questions_json(graph));
    if (graph->catalogue)
        put(&summary, "live", json_true());
    static const char *const about[] = {"files", "tables", "notes", "warnings"};
    for (size_t i = 0; guesses && i < ERGO_COUNT(about); i++)
        put(&summary, about[i], json_incref(json_object_get(graph->about, about[i])));
    return summary;
}
