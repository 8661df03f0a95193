#include "core/bind/graph.h"

#include "core/grammar/routes.h"
#include "core/plan/expression.h"
#include "core/store/store.h"
#include "core/store/summary.h"

char *ergo_bind_graph_dump(const ergo_graph *graph)
{
    json_t *terms = json_array(), *edges = json_array(), *aliases = json_array();
    json_t *relations = json_array(), *classes = json_array();
    for (uint32_t t = 0; t < ergo_graph_terms(graph); t++) {
        const ergo_term term = ergo_graph_term(graph, t);
        json_array_append_new(
            terms, json_pack("[is?sf]", (int)term.kind, term.id, term.label, term.number));
        ERGO_EACH_ROLE (own, graph, t)
            for (size_t e = 0; own.role % 2 == 0 && e < own.count; e++)
                json_array_append_new(
                    edges,
                    ergo_bind_u32s((uint32_t[]){t, own.role / 2, ergo_edges_end(own, e)}, 3));
    }
    for (size_t i = 0; i < graph->names.count; i++) {
        const ergo_name *name = &graph->names.items[i];
        if (name->alias)
            json_array_append_new(aliases, json_pack("[is]", (int)name->term,
                                                     ergo_names_text(&graph->texts, name->text)));
    }
    for (size_t i = 0; i < graph->relations.count; i++) {
        const ergo_relation *relation = &graph->relations.items[i];
        json_array_append_new(
            relations,
            json_pack("{sssssisbsbs[bb]s[ii]sisb}", "id", relation->caption.id, "label",
                      relation->caption.label, "twin", ergo_bind_index(relation->twin), "ordered",
                      relation->ordered, "temporal", relation->temporal, "offered",
                      relation->offered[0], relation->offered[1], "tables",
                      ergo_bind_index(ergo_table_at_end(graph, ergo_role((uint32_t)i, false))),
                      ergo_bind_index(ergo_table_at_end(graph, ergo_role((uint32_t)i, true))),
                      "kind", (int)relation->kind, "is_unique",
                      relation->holders[1] == relation->triples));
    }
    for (size_t i = 0; i < graph->classes.count; i++) {
        const ergo_class *class = &graph->classes.items[i];
        json_array_append_new(
            classes,
            json_pack("{ssssso}", "id", class->caption.id, "label", class->caption.label, "members",
                      ergo_bind_u32s(class->members.items, class->members.count)));
    }
    ergo_arena arena = {0};
    const ergo_error err = {.message = "out of memory"};
    return ergo_bind_reply(&arena,
                           json_pack("{sbsososososo}", "is_tables", ergo_graph_is_tables(graph),
                                     "terms", terms, "aliases", aliases, "edges", edges,
                                     "relations", relations, "classes", classes),
                           &err);
}

char *ergo_bind_graph_summary(const ergo_graph *graph)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "out of memory"};
    return ergo_bind_reply(&arena, ergo_graph_summary(graph, SIZE_MAX, true), &err);
}
