#include "core/source/defined_values.h"

#include <math.h>

#include "core/plan/reading.h"
#include "core/plan/run.h"
#include "core/plan/tuples.h"
#include "core/store/calendar.h"
#include "core/store/index.h"
#include "core/store/literal.h"
#include "core/store/number.h"

enum { SAMPLED_ROWS = 256, SAMPLE_EDGES = 50000 };

/* Note the constants and the columns whose values it gives as they are. */
static void note_results(ergo_graph *graph, const ergo_expr *expr, ergo_definition *definition)
{
    if (expr->form == ERGO_PATH && expr->n_hops)
        ERGO_PUSH(&graph->arena, &definition->sources, expr->hops[expr->n_hops - 1].role);
    if (expr->form == ERGO_CONSTANT && expr->constant.kind == ERGO_STRING) {
        const uint32_t term = ergo_value_term(graph, &graph->arena, expr->constant);
        if (term != ERGO_NONE)
            ERGO_PUSH(&graph->arena, &definition->values, term);
    }
    if (ergo_expr_is(expr, "if") || ergo_expr_is(expr, "otherwise"))
        for (size_t i = expr->n_args - 2; i < expr->n_args; i++)
            note_results(graph, expr->args[i], definition);
}

/* The values of some rows; NULL if they cost too much. */
static const ergo_rows *sample(ergo_arena *arena, const ergo_graph *graph, const ergo_u32s *members,
                               const ergo_expr *value)
{
    ergo_error ignored;
    const ergo_planner planner = {arena, graph, &ignored};
    const size_t count = ERGO_MIN(members->count, SAMPLED_ROWS);
    ergo_u32s chosen = {0};
    for (size_t i = 0; i < count; i++)
        ERGO_PUSH(arena, &chosen, members->items[i * members->count / count]);
    const ergo_operation *values = ergo_operation_make(
        &planner, (ergo_operation){.op = ERGO_PROJECT,
                                   .input = ergo_scan_terms(&planner, &chosen),
                                   .outputs = {&(ergo_spec){"value", .value = value}, 1}});
    return values
               ? ergo_run_operation(&(ergo_run){arena, graph, .edge_budget = SAMPLE_EDGES}, values)
               : NULL;
}

static double rough_number(ergo_value value)
{
    if (value.kind != ERGO_DATE)
        return ergo_number_to_double(ergo_amount_of(value));
    const ergo_date_parts parts = ergo_date_split(value);
    return ergo_date_value(parts.year, parts.month, parts.day);
}

static void describe_sample(ergo_arena *arena, const ergo_graph *graph, const ergo_rows *rows,
                            ergo_relation *it)
{
    ergo_tuples distinct = {.width = 1};
    size_t present = 0, ordered = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const ergo_value cell = ergo_rows_cell(graph, rows, row, 0);
        if (cell.kind == ERGO_MISSING)
            continue;
        present++;
        ergo_tuples_add(arena, &distinct, &cell);
        if (!(ERGO_KIND(cell.kind) & (ERGO_AMOUNTS | ERGO_DATES)))
            continue;
        const double number = rough_number(cell);
        it->least = ordered ? fmin(it->least, number) : number;
        it->most = ordered ? fmax(it->most, number) : number;
        ordered++;
    }
    if (!present)
        return;
    it->triples = it->holders[0] = it->triples * present / rows->count;
    it->holders[1] =
        2 * distinct.count <= present ? distinct.count : it->triples * distinct.count / present;
}

void ergo_describe_definition(ergo_graph *graph, ergo_glossary *glossary, uint32_t relation,
                              const ergo_expr *value, ergo_definition *definition)
{
    const ergo_u32s *members = &graph->classes.items[definition->table].members;
    ergo_relation *it = &graph->relations.items[relation];
    it->triples = it->holders[0] = it->holders[1] = members->count;
    it->offered[0] = it->literal = true;
    it->offered[1] = false;
    it->kinds = value->type.kinds;
    it->kind = value->type.kind;
    it->ordered = ERGO_KIND(it->kind) & ERGO_QUANTITIES;
    it->example = members->items[members->count / 2];

    ergo_arena scratch = {0};
    const ergo_rows *rows = sample(&scratch, graph, members, value);
    if (rows)
        describe_sample(&scratch, graph, rows, it);
    graph->arena.failed |= scratch.failed;
    ergo_arena_free(&scratch);
    it->temporal = it->ordered && ergo_type_is_time(graph, value->type) &&
                   (it->kind != ERGO_NUMBER || it->least >= 1000);
    if (it->kind == ERGO_BOOLEAN)
        it->holders[1] = ERGO_MIN(it->holders[1], 2);

    note_results(graph, value, definition);
    ergo_u32s_make_set(&definition->values);
    if (value->type.role != ERGO_NONE) {
        const ergo_relation *source = ergo_graph_relation(graph, value->type.role);
        it->unit = source->unit;
        it->scale = source->scale;
    }
    it->unread_amounts = 0;
    ERGO_EACH (role, definition->sources)
        it->unread_amounts += ergo_graph_relation(graph, *role)->unread_amounts;
    ERGO_EACH (term, definition->values) {
        const char *text = ergo_graph_term(graph, *term).label;
        ERGO_PUSH(&graph->arena, &glossary->value_names,
                  (ergo_value_name){text, ergo_words_split(&graph->arena, text, strlen(text)),
                                    *term, relation, false});
    }
}

static void allow(ergo_graph *graph, uint32_t role, uint32_t other)
{
    const size_t roles = 2 * graph->relations.count;
    const size_t bits[] = {role * roles + other, other * roles + role};
    for (size_t i = 0; i < ERGO_COUNT(bits); i++)
        graph->schema[bits[i] / 8] |= (uint8_t)(1u << bits[i] % 8);
}

void ergo_admit_definitions(ergo_graph *graph, const ergo_u32s *relations)
{
    uint8_t *schema =
        relations->count ? ERGO_NEW(&graph->arena, uint8_t, ergo_schema_bytes(graph)) : NULL;
    if (!schema)
        return;
    graph->schema =
        memcpy(schema, graph->schema, ergo_schema_bytes(graph)); /* A file's is read-only. */
    for (uint32_t role = 0; role < 2 * graph->relations.count; role++) {
        const uint32_t table = ergo_table_at_end(graph, ergo_role_reverse(role));
        ERGO_EACH (relation, *relations) {
            if (table == graph->relations.items[*relation].definition->table)
                allow(graph, ergo_role(*relation, false), role);
            allow(graph, ergo_role(*relation, true), ergo_role(*relation, true));
        }
    }
}
