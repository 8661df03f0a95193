/* The target for plans: each is read, run, written back, and written as SQL and as SPARQL. */
#include <sqlite3.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/plan/from_json.h"
#include "core/plan/reading.h"
#include "core/plan/run.h"
#include "core/plan/sparql.h"
#include "core/plan/sql.h"
#include "core/plan/to_json.h"
#include "core/store/sqlite_export.h"
#include "tests/fuzz/targets.h"

enum { EDGE_BUDGET = 100000 };

static bool is_sound(const char *text)
{
    return *text && ergo_utf8_valid_prefix(text, strlen(text)) == strlen(text);
}

/* It must be one statement that only reads, with the plan's columns, whatever names the plan has.
 */
static void check_sql(const ergo_graph *graph, const char *sql, size_t width)
{
    static sqlite3 *db; /* Only one of the graphs has tables. */
    ergo_error err;
    if (!db) {
        const char *path = fuzz_write("export.db", "", 0);
        REQUIRE(ergo_graph_export_sqlite(graph, NULL, path, &err) == ERGO_OK);
        REQUIRE(sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK);
    }
    sqlite3_stmt *statement;
    const char *rest;
    REQUIRE(is_sound(sql));
    if (sqlite3_prepare_v2(db, sql, -1, &statement, &rest) != SQLITE_OK) {
        const char *message = sqlite3_errmsg(db); /* docs/plans.md tells of these limits. */
        if (!strstr(message, "parser stack overflow") && !strstr(message, "tables in a join"))
            fuzz_fail(message, __FILE__, __LINE__);
        return;
    }
    REQUIRE(!*rest && sqlite3_stmt_readonly(statement));
    REQUIRE((size_t)sqlite3_column_count(statement) == width);
    sqlite3_finalize(statement);
}

static void check_plan(const ergo_planner *planner, const ergo_plan *plan)
{
    const ergo_operation *result = ergo_plan_result(plan);
    ergo_run run = {planner->arena, planner->graph, .edge_budget = EDGE_BUDGET};
    const ergo_rows *rows = ergo_run_operation(&run, result);
    REQUIRE(rows ? rows->width == result->width : run.edges_touched > EDGE_BUDGET);
    REQUIRE(!rows || !result->has_one_row || rows->count <= 1);

    ergo_plan again;
    json_t *json = ergo_plan_to_json(planner->graph, plan);
    REQUIRE(json && ergo_plan_from_json(planner, json, "", &again) == ERGO_OK);
    REQUIRE(ergo_plan_result(&again)->hash == result->hash);
    json_decref(json);

    const char *sql = ergo_plan_sql(planner->arena, planner->graph, plan);
    const char *sparql = ergo_plan_sparql(planner->arena, planner->graph, plan);
    REQUIRE(is_sound(ergo_plan_reading(planner->arena, planner->graph, result)));
    REQUIRE(!sparql || is_sound(sparql));
    if (sql)
        check_sql(planner->graph, sql, result->width);
}

bool fuzz_plan(char *bytes, size_t size)
{
    json_t *json = json_loadb(bytes, size, 0, NULL);
    bool accepted = false;
    for (size_t i = 0; json && i < fuzz_service.catalog.graphs.count; i++) {
        ergo_arena arena = {0};
        ergo_error err;
        const ergo_planner planner = {&arena, fuzz_service.catalog.graphs.items[i].graph, &err};
        ergo_plan plan;
        const bool fits = ergo_plan_from_json(&planner, json, "", &plan) == ERGO_OK;
        if (fits)
            check_plan(&planner, &plan);
        REQUIRE(fits || (err.status != ERGO_NO_MEMORY && is_sound(err.message)));
        accepted |= fits;
        ergo_arena_free(&arena);
    }
    json_decref(json);
    return accepted;
}
