#include "server/cli/csv.h"

#include <csv.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/ask/ask.h"
#include "core/ask/report.h"
#include "core/base/clock.h"
#include "core/base/utf8.h"
#include "core/plan/formula.h"
#include "core/plan/from_json.h"
#include "core/plan/to_json.h"
#include "core/remote/results.h"
#include "core/source/live_graph.h"
#include "core/store/number.h"
#include "server/config.h"

typedef struct {
    ergo_arena arena;
    ergo_chars text; /* Of one cell. */
    bool on_terminal, has_headings;
    const ergo_graph *graph;
    ergo_graph *widened;
    const ergo_operation *result;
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

static void write_headings(writer *w)
{
    for (size_t c = 0; !w->has_headings && c < w->result->width; c++) {
        write_text(w, w->result->columns[c].name);
        putchar(c + 1 < w->result->width ? ',' : '\n');
    }
    w->has_headings = true;
}

/* A lone row with no value, such as the sum of nothing, is no answer. */
static void write_row(void *context, const ergo_value *cells)
{
    writer *w = context;
    const size_t width = w->result->width;
    bool is_blank = true;
    for (size_t c = 0; c < width; c++)
        is_blank &= cells[c].kind == ERGO_MISSING;
    write_headings(w);
    for (size_t c = 0; c < width && !(is_blank && w->result->has_one_row); c++) {
        write_cell(w, w->graph, is_blank && width == 1 ? ergo_string("") : cells[c]);
        putchar(c + 1 < width ? ',' : '\n');
    }
}

static ergo_status write_rows(writer *w, ergo_error *err)
{
    ergo_run run = {&w->arena, w->graph, .edge_budget = ergo_plan_edge_budget(w->graph)};
    const ergo_rows *rows = ergo_run_operation(&run, w->result);
    const ergo_u32s order =
        rows ? ergo_rows_in_order(&w->arena, w->graph, rows, rows->count) : (ergo_u32s){0};
    ERGO_TRY(ergo_arena_check(&w->arena, err));
    if (!rows)
        return ergo_fail(err, ERGO_TOO_LONG, "the plan does not fit the budget of %d edges",
                         ERGO_PLAN_EDGE_BUDGET);
    for (size_t i = 0; i < order.count; i++) {
        ergo_value cells[ERGO_MAX_TABLE_COLUMNS];
        for (size_t c = 0; c < w->result->width; c++)
            cells[c] = ergo_rows_cell(w->graph, rows, order.items[i], c);
        write_row(w, cells);
    }
    return ERGO_OK;
}

static ergo_status write_table(writer *w, json_t *json, ergo_error *err)
{
    const ergo_patience patience = {.deadline = ergo_now() + ERGO_COMMAND_SECONDS};
    if (w->graph->catalogue) {
        ergo_sought sought = {0};
        ergo_seek_things(&w->arena, json, &sought);
        ERGO_TRY(ergo_live_graph_widen(w->graph, patience, &sought, &w->widened, err));
        w->graph = w->widened ? w->widened : w->graph;
    }
    ergo_plan plan;
    ERGO_TRY(ergo_plan_from_json(&(ergo_planner){&w->arena, w->graph, err}, json, "", &plan));
    w->result = ergo_plan_result(&plan);
    ergo_remote_run remote = {w->graph, patience,        w->result,         0, SIZE_MAX, write_row,
                              w,        &(ergo_u32s){0}, .arena = &w->arena};
    ERGO_TRY(w->graph->catalogue ? ergo_run_remotely(&remote, err) : write_rows(w, err));
    write_headings(w);
    return ergo_arena_check(&w->arena, err);
}

ergo_status ergo_print_csv(const ergo_graph *graph, json_t *plan, ergo_error *err)
{
    writer w = {.on_terminal = isatty(STDOUT_FILENO), .graph = graph};
    const ergo_status status = write_table(&w, plan, err);
    ergo_graph_free(w.widened);
    ergo_arena_free(&w.arena);
    return status;
}
