#include "core/plan/definition_views.h"

#include "core/plan/sql.h"
#include "core/store/glossary.h"
#include "core/store/relational.h"

static const char *select_definition(const ergo_planner *planner, const ergo_db *db,
                                     uint32_t relation)
{
    const ergo_relation *it = &planner->graph->relations.items[relation];
    const ergo_db_table *table = ergo_db_table_of(db, it->definition->table);
    const ergo_operation *rows = ergo_scan_class(planner, it->definition->table);
    const ergo_expr *row = ergo_expr_column(planner, rows, 0);
    ergo_spec columns[] = {
        {.value = row},
        {it->column,
         .value = ergo_expr_hop(planner, row, (ergo_hop){ergo_role(relation, false), false})}};
    if (table && table->id->relation != ERGO_NONE)
        columns[0] = (ergo_spec){
            table->id->name,
            .value = ergo_expr_hop(planner, row,
                                   (ergo_hop){ergo_role(table->id->relation, false), false})};
    const bool is_measure = it->definition->measure;
    const ergo_operation *result = ergo_operation_make(
        planner, (ergo_operation){.op = is_measure ? ERGO_AGGREGATE : ERGO_PROJECT,
                                  .input = rows,
                                  .outputs = {columns + is_measure, is_measure ? 1 : 2}});
    return result ? ergo_plan_sql(planner->arena, planner->graph, &(ergo_plan){{rows, result}, 2})
                  : NULL;
}

const char *const *ergo_definition_views(ergo_arena *arena, const ergo_graph *graph)
{
    ergo_error ignored;
    const ergo_planner planner = {arena, graph, &ignored};
    const char **views = ERGO_NEW(arena, const char *, graph->relations.count + 1), **next = views;
    ergo_db db;
    if (!views || !ergo_db_describe(arena, graph, &db))
        return NULL;
    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *it = &graph->relations.items[r];
        const char *select = it->definition ? select_definition(&planner, &db, r) : NULL;
        if (select)
            *next++ = ergo_arena_format(
                arena, "CREATE VIEW %s AS\n%s",
                ergo_db_quote(arena, ergo_db_unique(arena, &db.taken, it->caption.id)), select);
    }
    return arena->failed ? NULL : views;
}
