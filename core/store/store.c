#include "core/store/store.h"

#include <string.h>

ergo_term ergo_graph_term(const ergo_graph *graph, uint32_t term)
{
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    const char *text = ergo_names_text(&graph->terms, term) + 1;
    const uint32_t label = graph->labels[term];
    return (ergo_term){kind, kind == ERGO_NODE ? text : NULL,
                       label == ERGO_NONE ? text : ergo_names_text(&graph->texts, label),
                       graph->values[term]};
}

ergo_value ergo_graph_value(const ergo_graph *graph, uint32_t term)
{
    if (term == ERGO_NONE)
        return ergo_missing();
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    const char *text = kind == ERGO_NODE ? ergo_graph_term(graph, term).label
                                         : ergo_names_text(&graph->terms, term) + 1;
    ergo_value value;
    if (!ergo_value_parse(kind, text, &value))
        value = ergo_string(text); /* Such as a date of 31 February. */
    value.term = term;
    return value;
}

ergo_term ergo_caption_term(const ergo_caption *caption)
{
    return (ergo_term){ERGO_NODE, caption->id, caption->label, 0};
}

uint32_t ergo_graph_find(const ergo_graph *graph, ergo_arena *arena, ergo_term_kind kind,
                         const char *text)
{
    return ergo_graph_find_spelt(graph, ergo_arena_format(arena, "%d%s", (int)kind, text));
}

uint32_t ergo_graph_find_spelt(const ergo_graph *graph, const char *spelling)
{
    return ergo_names_find(&graph->terms, spelling, strlen(spelling));
}

const char *ergo_graph_spelling(const ergo_graph *graph, uint32_t term)
{
    return ergo_names_text(&graph->terms, term);
}

/* The first edge from `low` to `high` whose role is `role` or later. */
static size_t first_of_role(const ergo_edge *edges, size_t low, size_t high, uint32_t role)
{
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (edges[middle].role < role)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ergo_edges ergo_graph_next_edges(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_edge *edges = graph->edges;
    const size_t end = graph->first_edges[term + 1];
    const size_t first = first_of_role(edges, graph->first_edges[term], end, role);
    if (first == end)
        return (ergo_edges){0};
    role = edges[first].role;
    return (ergo_edges){first_of_role(edges, first + 1, end, role + 1) - first, role,
                        .offsets = &edges[first].term, .stride = 2};
}

ergo_edges ergo_graph_edges(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_edges edges = ergo_graph_next_edges(graph, term, role);
    return edges.role == role ? edges : (ergo_edges){.role = role};
}

bool ergo_edges_reach(ergo_edges edges, uint32_t term)
{
    size_t low = 0;
    for (size_t high = edges.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ergo_edges_end(edges, middle) < term)
            low = middle + 1;
        else
            high = middle;
    }
    return low < edges.count && ergo_edges_end(edges, low) == term;
}

bool ergo_graph_allows(const ergo_graph *graph, uint32_t role, uint32_t other_role)
{
    const size_t bit = (size_t)role * 2 * graph->relations.count + other_role;
    return graph->schema[bit / 8] >> bit % 8 & 1;
}

static bool is_row_of(const ergo_graph *graph, uint32_t term, const char *table)
{
    const char *id = ergo_graph_term(graph, term).id;
    return id && table && strncmp(id, table, strlen(table)) == 0 && id[strlen(table)] == '/';
}

uint32_t ergo_graph_table_of(const ergo_graph *graph, uint32_t term)
{
    const bool has_tables = json_array_size(json_object_get(graph->about, "tables")) > 0;
    for (uint32_t c = 0; has_tables && c < graph->classes.count; c++) {
        const ergo_class *class = &graph->classes.items[c];
        if (is_row_of(graph, term, class->caption.id) && ergo_u32s_has(&class->members, term))
            return c;
    }
    return ERGO_NONE;
}

uint32_t ergo_value_term(const ergo_graph *graph, ergo_arena *arena, ergo_value value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    if (value.term != ERGO_NONE || value.kind == ERGO_MISSING)
        return value.term;
    return ergo_graph_find(graph, arena, value.kind, ergo_value_format(value, buffer));
}

bool ergo_graph_one_thing(const ergo_graph *graph, const ergo_u32s *terms)
{
    const json_t *tables = json_object_get(graph->about, "tables");
    for (size_t t = 0; terms->count > 1 && t < json_array_size(tables); t++) {
        const json_t *table = json_array_get(tables, t);
        const char *name = json_string_value(json_object_get(table, "name"));
        bool same = json_is_null(json_object_get(table, "key"));
        for (size_t i = 0; same && i < terms->count; i++)
            same = is_row_of(graph, terms->items[i], name) &&
                   graph->labels[terms->items[i]] == graph->labels[terms->items[0]];
        if (same)
            return true;
    }
    return terms->count == 1;
}

void ergo_caption_set(ergo_arena *arena, ergo_caption *caption, const char *label)
{
    caption->label = ergo_arena_text(arena, label, strlen(label));
    caption->words = ergo_content_words(arena, label);
    caption->alias_words = (ergo_words){0};
}
