/* The values are replaced in the plan's JSON, so that reading it back checks the result. A slot's
 * value means one thing wherever the plan has it, or it would be no slot. */
#include "core/ask/example_plan.h"

#include "core/base/utf8.h"
#include "core/plan/reading.h"
#include "core/plan/to_json.h"

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    const ergo_example *example;
    const ergo_filler *fillers;
} filling;

static ergo_values replacements(const filling *f, const ergo_plan_value *it)
{
    return ergo_fill_value(f->arena, f->example, it, f->fillers[it->slot - 1]);
}

static void put(const filling *f, json_t *object, const char *key, json_t *value)
{
    f->arena->failed |= json_object_set_new(object, key, value) != 0;
}

/* The slot's value that is written so, or NULL. */
static const ergo_plan_value *value_written(const filling *f, const json_t *json, bool is_count)
{
    ERGO_EACH (it, f->example->values) {
        if (!it->slot || (it->use == ERGO_LIMIT_COUNT) != is_count)
            continue;
        json_t *own = ergo_value_to_json(f->graph, it->value);
        const bool is_same = json ? json_equal(own, json) : json_integer_value(own) == 1;
        f->arena->failed |= !own;
        json_decref(own);
        if (is_same)
            return it;
    }
    return NULL;
}

/* A column's name may quote a value: "total qty (where year is 2024)". */
static const char *renamed(const filling *f, const char *name)
{
    ergo_chars out = {0};
    for (const char *at = name; *at;) {
        size_t size = 0;
        ERGO_EACH (it, f->example->values) {
            const char *old = it->slot ? ergo_value_english(f->arena, it->value) : "";
            if (size || !*old || strncmp(at, old, strlen(old)) != 0 ||
                ergo_is_alnum((unsigned char)at[strlen(old)]) ||
                (at > name && ergo_is_alnum((unsigned char)at[-1])))
                continue;
            const ergo_values values = replacements(f, it);
            size = values.count ? strlen(old) : 0;
            ergo_chars_put(f->arena, &out,
                           size ? ergo_value_english(f->arena, values.items[0]) : "");
        }
        ergo_chars_add(f->arena, &out, at, !size);
        at += size + !size;
    }
    return ergo_chars_text(&out);
}

static void fill(const filling *f, json_t *json);

static void fill_list(const filling *f, json_t *list)
{
    for (size_t i = 0; i < json_array_size(list);) {
        const ergo_plan_value *it = value_written(f, json_array_get(list, i), false);
        if (!it) {
            fill(f, json_array_get(list, i++));
            continue;
        }
        const ergo_values values = replacements(f, it);
        json_array_remove(list, i);
        for (size_t v = 0; v < values.count && !f->arena->failed; v++)
            f->arena->failed |= json_array_insert_new(
                                    list, i++, ergo_value_to_json(f->graph, values.items[v])) != 0;
    }
}

static void fill(const filling *f, json_t *json)
{
    fill_list(f, json);
    for (void *it = json_object_iter(json); it; it = json_object_iter_next(json, it)) {
        const char *key = json_object_iter_key(it);
        json_t *member = json_object_iter_value(it);
        if (json_is_string(member) && ergo_word_in(key, "name column"))
            f->arena->failed |= json_string_set(member, renamed(f, json_string_value(member))) != 0;
        else if (strcmp(key, "path") != 0)
            fill(f, member);
    }
    const char *op = json_string_value(json_object_get(json, "op"));
    const ergo_plan_value *count = op && strcmp(op, "limit") == 0
                                       ? value_written(f, json_object_get(json, "count"), true)
                                       : NULL;
    const ergo_values values = count ? replacements(f, count) : (ergo_values){0};
    if (values.count)
        put(f, json, "count", ergo_value_to_json(f->graph, values.items[0]));
}

json_t *ergo_example_plan(ergo_arena *arena, const ergo_example *example, const ergo_plan *plan,
                          const ergo_filler *fillers)
{
    const ergo_graph *graph = example->gapped.question->graph;
    json_t *json = ergo_plan_to_json(graph, plan);
    fill(&(filling){arena, graph, example, fillers}, json);
    return json;
}
