#include "server/cli/csv.h"

#include <csv.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/ask/ask.h"
#include "core/ask/report.h"
#include "core/base/utf8.h"
#include "core/plan/formula.h"
#include "core/plan/from_json.h"
#include "core/plan/to_json.h"
#include "core/store/number.h"

typedef struct {
    ergo_arena arena;
    ergo_chars text; /* Of one cell. */
    bool on_terminal;
} writer;

/* Some spreadsheets skip spaces first, and take the full-width signs too. */
static bool is_formula(const char *text)
{
    static const int32_t signs[] = {'=', '+', '-', '@', 0xFF1D, 0xFF0B, 0xFF0D, 0xFF20};
    int32_t first = ' ';
    for (size_t at = 0, size = strlen(text); at < size && ergo_is_space(first);)
        first = ergo_utf8_next(text, size, &at);
    for (size_t i = 0; i < ERGO_COUNT(signs); i++)
        if (first == signs[i])
            return true;
    return false;
}

static void write_text(writer *w, const char *text)
{
    w->text.count = 0;
    ergo_chars_put(&w->arena, &w->text, is_formula(text) ? "'" : "");
    ergo_chars_put(&w->arena, &w->text, text);
    if (w->on_terminal && w->text.count)
        ergo_utf8_defuse(w->text.items);
    const char *cell = w->text.count ? w->text.items : "";
    csv_fwrite(stdout, cell, strlen(cell));
}

static void write_cell(writer *w, const ergo_graph *graph, ergo_value cell)
{
    char buffer[ERGO_FORMATTED_BYTES];
    switch ((ergo_term_kind)cell.kind) {
    case ERGO_NUMBER:
    case ERGO_DURATION:
        fputs(ergo_value_format(ergo_number_tidy(ergo_amount_of(cell)), buffer), stdout);
        break;
    case ERGO_BOOLEAN:
        fputs(cell.truth ? "true" : "false", stdout);
        break;
    case ERGO_NODE:
    case ERGO_DATE:
    case ERGO_STRING:
    case ERGO_TIME:
        write_text(w, ergo_cell_string(graph, cell, buffer));
        break;
    case ERGO_MISSING:
        break;
    }
}

static ergo_status write_table(writer *w, const ergo_graph *graph, json_t *json, ergo_error *err)
{
    ergo_plan plan;
    ERGO_TRY(ergo_plan_from_json(&(ergo_planner){&w->arena, graph, err}, json, "", &plan));
    ergo_run run = {&w->arena, graph, .edge_budget = ergo_plan_edge_budget(graph)};
    const ergo_operation *result = ergo_plan_result(&plan);
    const ergo_rows *rows = ergo_run_operation(&run, result);
    const ergo_u32s order =
        rows ? ergo_rows_in_order(&w->arena, graph, rows, ergo_count_answers(&run, result, rows))
             : (ergo_u32s){0};
    ERGO_TRY(ergo_arena_check(&w->arena, err));
    if (!rows)
        return ergo_fail(err, ERGO_TOO_LONG, "the plan does not fit the budget of %d edges",
                         ERGO_PLAN_EDGE_BUDGET);
    for (size_t c = 0; c < result->width; c++) {
        write_text(w, result->columns[c].name);
        putchar(c + 1 < result->width ? ',' : '\n');
    }
    for (size_t i = 0; i < order.count; i++)
        for (size_t c = 0; c < result->width; c++) {
            const ergo_value cell = ergo_rows_cell(graph, rows, order.items[i], c);
            const bool is_blank_line = result->width == 1 && cell.kind == ERGO_MISSING;
            write_cell(w, graph, is_blank_line ? ergo_string("") : cell);
            putchar(c + 1 < result->width ? ',' : '\n');
        }
    return ergo_arena_check(&w->arena, err);
}

ergo_status ergo_print_csv(const ergo_graph *graph, json_t *plan, ergo_error *err)
{
    writer w = {.on_terminal = isatty(STDOUT_FILENO)};
    const ergo_status status = write_table(&w, graph, plan, err);
    ergo_arena_free(&w.arena);
    return status;
}
