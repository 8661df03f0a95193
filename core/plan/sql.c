#include "core/plan/sql.h"

#include <string.h>

#include "core/plan/catalogue.h"
#include "core/plan/sql_statement.h"
#include "core/plan/sql_steps.h"
#include "core/plan/sql_values.h"

static const ergo_dialect sqlite = {
    .language = ERGO_SQLITE,
    .missing = "NULL",
    .yes = "1",
    .no = "0",
    .only_if = "iif(%1, %2, NULL)",
    .tidy = "round(%1, 9)",
    .place_among = "instr(%2, %1)",
    .number_text = "iif(%1 = round(%1), CAST(CAST(%1 AS INTEGER) AS TEXT), CAST(%1 AS TEXT))",
    .duration_text =
        "substr('-', 1, %1 < 0) || 'P' || iif(%1 = 0, 'T0S', rtrim(replace(replace(replace(replace("
        "replace(replace(iif(%1 % 2629746 = 0 AND %1 = round(%1), "
        "printf(' %dY %dM', abs(%1) / 31556952, abs(%1) / 2629746 % 12), "
        "printf(' %dDT %dH %dM %gS', abs(%1) / 86400, abs(%1) / 3600 % 24, abs(%1) / 60 % 60, "
        "abs(%1) - 60 * CAST(abs(%1) / 60 AS INTEGER))), "
        "' 0Y', ''), ' 0D', ''), ' 0H', ''), ' 0M', ''), ' 0S', ''), ' ', ''), 'T'))",
    .ranked = "(%s1 + 200000000000) || %1",
    .rest = "substr(%1, 13)",
    .view = ergo_sql_view,
    .constant = ergo_sql_constant,
    .like = ergo_sql_like,
};

static const char *shown(ergo_scope *scope, const ergo_formula *column)
{
    ergo_formula_texts texts = {0};
    bool is_as_stored = true;
    for (size_t i = 0; i < column->cases.count; i++) {
        const ergo_case *it = &column->cases.items[i];
        is_as_stored &= !it->is_spaced;
        ergo_texts_add(scope, &texts,
                       it->label       ? it->label
                       : it->is_spaced ? ERGO_FILL(scope, "replace(%1, 'T', ' ')", it->text)
                                       : it->text);
    }
    return column->whole && is_as_stored ? column->whole : ergo_first_present(scope, &texts);
}

static bool has_own_name(const ergo_select *select, size_t column)
{
    size_t alike = 0;
    for (size_t c = 0; c < select->width; c++)
        alike += strcasecmp(select->names[c], select->names[column]) == 0;
    return alike == 1;
}

/* GROUP BY and ORDER BY then name a column that is worked out, and need not say it all again. */
static ergo_formula_texts show_columns(ergo_select *select)
{
    ergo_scope *scope = &select->scope;
    ergo_formula_texts columns = {0};
    for (size_t c = 0; c < select->width; c++) {
        const char *text = shown(scope, &select->columns[c]);
        const char *name = ergo_db_quote(scope->writer->arena, select->names[c]);
        ERGO_PUSH(scope->writer->arena, &columns, ERGO_TEXT(scope, "%s AS %s", text, name));
        if (!strchr(text, '('))
            continue;
        for (size_t i = 0; i < select->groups.count; i++)
            if (strcmp(select->groups.items[i], text) == 0)
                select->groups.items[i] = ERGO_TEXT(scope, "%zu", c + 1);
        for (size_t i = 0; i < select->order.count; i++)
            if (strcmp(select->order.items[i].text, text) == 0 && has_own_name(select, c))
                select->order.items[i].text = name;
    }
    return columns;
}

static const char *write_statement(ergo_writer *writer, const ergo_plan *plan)
{
    ergo_sql_writer *w = (ergo_sql_writer *)writer;
    if (!ergo_db_describe(writer->arena, writer->graph, &w->db))
        return "";
    ergo_select select;
    ergo_scope *scope = &select.scope;
    ergo_sql_rows(writer, ergo_plan_result(plan), true, &select);
    ergo_order_tidy(scope, &select.order, select.order.count - (select.order.count > 0));
    const ergo_formula_texts columns = show_columns(&select);
    return ergo_sql_statement(&select, &columns);
}

const char *ergo_plan_sql(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan)
{
    if (graph->catalogue)
        return ergo_statement_shown(arena, graph, ergo_plan_result(plan));
    const ergo_dialect dialect = ergo_sql_dialect(sqlite);
    ergo_sql_writer w = {.writer = {.graph = graph, .dialect = &dialect}};
    const bool has_tables = json_array_size(json_object_get(graph->about, "tables")) > 0;
    return has_tables ? ergo_write_query(arena, &w.writer, plan, write_statement) : NULL;
}

const char *ergo_sql_without_blanks(ergo_arena *arena, const ergo_graph *graph,
                                    const ergo_plan *plan, const char *sql)
{
    const ergo_operation *result = ergo_plan_result(plan);
    const char *(*quote)(ergo_arena *, const char *) =
        graph->catalogue ? ergo_live_quote : ergo_db_quote;
    ergo_db db = {0}; /* A live table's name has its schema, so no other hides it. */
    if (!graph->catalogue && !ergo_db_describe(arena, graph, &db))
        return NULL;
    const char *name = ergo_db_unique(arena, &db.taken, "result"), *cells = "", *columns = "",
               *tests = "";
    for (size_t c = 0; c < result->width; c++) {
        cells = ergo_arena_format(arena, "%s%scell_%zu", cells, c ? ", " : "", c + 1);
        tests = ergo_arena_format(arena, "%s%scell_%zu IS NOT NULL", tests, c ? " OR " : "", c + 1);
        columns = ergo_arena_format(arena, "%s%scell_%zu AS %s", columns, c ? ", " : "", c + 1,
                                    quote(arena, result->columns[c].name));
    }
    name = ergo_db_quote(arena, name);
    return ergo_arena_format(arena, "WITH %s(%s) AS (\n%s\n)\nSELECT %s\nFROM %s\nWHERE %s", name,
                             cells, sql, columns, name, tests);
}
