#include "server/api/units.h"

#include "core/base/utf8.h"
#include "core/choice/expression.h"
#include "server/api/json.h"

/* Turns byte offsets into code points. Units are in reading order, so it seldom starts again. */
typedef struct {
    const char *source;
    size_t bytes, code_points;
} cursor;

static json_t *offset_json(cursor *at, const char *source, size_t bytes)
{
    if (at->source != source || bytes < at->bytes)
        *at = (cursor){.source = source};
    at->code_points += ergo_utf8_length(source + at->bytes, bytes - at->bytes);
    at->bytes = bytes;
    return ergo_json_size(at->code_points);
}

static json_t *units_json(ergo_arena *arena, const ergo_unit_graph *graph, bool logical)
{
    json_t *units = json_array();
    cursor at = {0};
    for (size_t i = 0; i < graph->units.count; i++) {
        const ergo_unit *unit = &graph->units.items[i];
        json_t *json =
            json_pack("{so ss% ss}", "name", json_sprintf("%s%zu", logical ? "U" : "S", i + 1),
                      "text", unit->source + unit->start, (size_t)(unit->end - unit->start),
                      "source", unit->in_option ? "option" : "context");
        ergo_json_put(&json, "start", offset_json(&at, unit->source, unit->start));
        ergo_json_put(&json, "end", offset_json(&at, unit->source, unit->end));
        if (logical) {
            ergo_json_put(&json, "role", json_string(unit->condition ? "condition" : "result"));
            ergo_json_put(&json, "negated", json_boolean(unit->negated));
            if (ergo_unit_is_as_written(arena, unit))
                ergo_json_put(&json, "as_written", json_true());
        }
        ergo_json_append(&units, json);
    }
    return units;
}

static json_t *logical_edge_json(ergo_arena *arena, const ergo_unit_graph *graph,
                                 const ergo_unit_edge *edge)
{
    const ergo_implication it = ergo_edge_implication(arena, graph, edge);
    json_t *implies =
        json_pack("{si si sb sb}", "if", (int)it.premise, "then", (int)it.conclusion, "if_negated",
                  it.premise_negated, "then_negated", it.conclusion_negated);
    return json_pack("{si si ss ss so}", "from", (int)edge->from, "to", (int)edge->to, "connective",
                     edge->connective->text, "kind", ergo_link_kind_name(edge->connective->kind),
                     "implies", implies);
}

json_t *ergo_logical_json(ergo_arena *arena, const ergo_unit_graph *graph)
{
    json_t *edges = json_array();
    for (size_t i = 0; i < graph->edges.count; i++)
        ergo_json_append(&edges, logical_edge_json(arena, graph, &graph->edges.items[i]));
    return json_pack("{so so ss}", "units", units_json(arena, graph, true), "edges", edges,
                     "expression", ergo_logical_expression(arena, graph));
}

json_t *ergo_syntax_json(const ergo_unit_graph *graph)
{
    json_t *edges = json_array();
    for (size_t i = 0; i < graph->edges.count; i++) {
        const ergo_unit_edge *edge = &graph->edges.items[i];
        ergo_json_append(&edges,
                         json_pack("{si si so}", "from", (int)edge->from, "to", (int)edge->to,
                                   "overlap", ergo_json_float(edge->overlap)));
    }
    return json_pack("{so so}", "units", units_json(NULL, graph, false), "edges", edges);
}
