#include "core/bind/plan.h"

#include <inttypes.h>

#include "core/plan/from_json.h"
#include "core/plan/reading.h"
#include "core/plan/run.h"
#include "core/plan/sparql.h"
#include "core/plan/sql.h"
#include "core/plan/to_json.h"

enum { EDGE_BUDGET = 100000000 };

static bool add_rows(const ergo_planner *planner, const ergo_plan *plan, json_t *reply)
{
    ergo_run run = {planner->arena, planner->graph, .edge_budget = EDGE_BUDGET};
    const ergo_rows *rows = ergo_run_operation(&run, ergo_plan_result(plan));
    if (!rows)
        return false;
    const ergo_u32s order = ergo_rows_in_order(run.arena, run.graph, rows, rows->count);
    json_t *table = json_array(), *ranks = rows->ranks ? json_array() : json_null();
    for (size_t i = 0; i < order.count; i++) {
        json_t *row = json_array();
        for (size_t c = 0; c < rows->width; c++)
            json_array_append_new(
                row, ergo_cell_json(run.graph, ergo_rows_cell(run.graph, rows, order.items[i], c)));
        json_array_append_new(table, row);
        if (rows->ranks)
            json_array_append_new(ranks, json_integer(rows->ranks[order.items[i]]));
    }
    json_object_set_new(reply, "rows", table);
    json_object_set_new(reply, "ranks", ranks);
    json_object_set_new(reply, "members", ergo_bind_u32s(rows->members.items, rows->members.count));
    return true;
}

static json_t *describe(const ergo_planner *planner, const ergo_plan *plan)
{
    const ergo_operation *result = ergo_plan_result(plan);
    return json_pack("{so ss ss so ss? ss?}", "plan", ergo_plan_to_json(planner->graph, plan),
                     "reading", ergo_plan_reading(planner->arena, planner->graph, result), "hash",
                     ergo_arena_format(planner->arena, "%016" PRIx64, result->hash), "columns",
                     ergo_headings_json(result), "sql",
                     ergo_plan_sql(planner->arena, planner->graph, plan), "sparql",
                     ergo_plan_sparql(planner->arena, planner->graph, plan));
}

char *ergo_bind_plan(const ergo_graph *graph, const char *text, bool run)
{
    ergo_arena arena = {0};
    ergo_error err = {.message = "the plan is too costly"};
    const ergo_planner planner = {&arena, graph, &err};
    ergo_plan plan;
    json_t *json = json_loads(text, 0, NULL), *reply = NULL;
    if (ergo_plan_from_json(&planner, json, "", &plan) == ERGO_OK)
        reply = describe(&planner, &plan);
    else
        ergo_error_prefix(&err, err.pointer);
    if (reply && run && !add_rows(&planner, &plan, reply)) {
        json_decref(reply);
        reply = NULL;
    }
    json_decref(json);
    return ergo_bind_reply(&arena, reply, &err);
}
