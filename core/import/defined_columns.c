#include "core/import/defined_columns.h"

#include "core/english/nouns.h"

/* The size of the longest table's name that `id` starts with, before a point; or 0. */
static size_t table_part(const json_t *tables, const char *id)
{
    size_t longest = 0;
    for (size_t t = 0; t < json_array_size(tables); t++) {
        const json_t *name = json_object_get(json_array_get(tables, t), "name");
        const size_t size = json_string_length(name);
        if (size > longest && strncmp(id, json_string_value(name), size) == 0 && id[size] == '.' &&
            id[size + 1])
            longest = size;
    }
    return longest;
}

void ergo_add_defined_columns(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    json_t *all = json_object_get(graph->about, "define");
    for (void *it = json_object_iter(all); it; it = json_object_iter_next(all, it)) {
        const char *id = json_object_iter_key(it);
        const size_t size = table_part(json_object_get(graph->about, "tables"), id);
        if (!size || ergo_names_find(&builder->relations, id, strlen(id)) != ERGO_NONE)
            continue;
        const uint32_t index = ergo_builder_relation(builder, id);
        if (index == ERGO_NONE)
            return;
        ergo_relation *relation = &graph->relations.items[index];
        relation->table = ergo_arena_text(&graph->arena, id, size);
        relation->column = ergo_arena_format(&graph->arena, "%s", id + size + 1);
        ergo_builder_name(builder,
                          (ergo_name){.term = ergo_builder_term(builder, ERGO_NODE, id),
                                      .found_by = ERGO_BY_NONE},
                          ergo_english_name(&builder->scratch, relation->column));
    }
}
