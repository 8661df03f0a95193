#include "core/store/store.h"

#include <string.h>

#include "core/store/number.h"
#include "core/store/spelt_terms.h"

static const char *label_of(const ergo_graph *graph, uint32_t term)
{
    if (ergo_graph_lists(graph, term))
        return graph->labels[term] == ERGO_NONE
                   ? ergo_names_text(&graph->terms, term) + 1
                   : ergo_names_text(&graph->texts, graph->labels[term]);
    const ergo_packed_table *table = ergo_packed_table_of(&graph->packed, term);
    return table ? ergo_row_label(graph, table, term) : ergo_spell_term(graph, term) + 1;
}

double ergo_graph_rough_number(const ergo_graph *graph, uint32_t term)
{
    if (ergo_graph_lists(graph, term))
        return graph->values[term];
    return ergo_graph_kind(graph, term) == ERGO_NUMBER
               ? (double)ergo_packed_term_number(&graph->packed, term)
               : 0;
}

ergo_term ergo_graph_term(const ergo_graph *graph, uint32_t term)
{
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    return (ergo_term){kind, kind == ERGO_NODE ? ergo_graph_spelling(graph, term) + 1 : NULL,
                       label_of(graph, term), ergo_graph_rough_number(graph, term)};
}

ergo_value ergo_graph_value(const ergo_graph *graph, uint32_t term)
{
    if (term == ERGO_NONE)
        return ergo_missing();
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    ergo_value value;
    if (kind == ERGO_NUMBER && !ergo_graph_lists(graph, term)) {
        value = ergo_value_of(kind, ergo_packed_term_number(&graph->packed, term));
    } else {
        const char *text =
            kind == ERGO_NODE ? label_of(graph, term) : ergo_names_text(&graph->terms, term) + 1;
        if (!ergo_value_parse(kind, text, &value))
            value = ergo_string(text); /* Such as a date of 31 February. */
    }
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
    int64_t number;
    uint32_t term = ERGO_NONE;
    if (*spelling == '0' + ERGO_NODE && graph->packed.rows)
        term = ergo_find_row(graph, spelling + 1);
    else if (*spelling == '0' + ERGO_NUMBER && graph->packed.numbers &&
             ergo_whole_parse(spelling + 1, &number))
        term = ergo_packed_number_term(&graph->packed, number);
    return term == ERGO_NONE ? ergo_names_find(&graph->terms, spelling, strlen(spelling)) : term;
}

const char *ergo_graph_spelling(const ergo_graph *graph, uint32_t term)
{
    return ergo_graph_lists(graph, term) ? ergo_names_text(&graph->terms, term)
                                         : ergo_spell_term(graph, term);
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
                   strcmp(label_of(graph, terms->items[i]), label_of(graph, terms->items[0])) == 0;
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
