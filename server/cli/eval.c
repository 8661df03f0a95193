/* ergo eval */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/names.h"
#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/local.h"
#include "server/cli/print.h"
#include "server/cli/report.h"
#include "server/cli/rows.h"
#include "server/log.h"

typedef struct {
    ergo_config config;
    ergo_row_file file;
    ergo_names graphs; /* Those that the rows name, with --graph-folder. */
    ergo_service service;
    ergo_marks marks[ERGO_ROW_TYPES];
    json_t *misses;

    bool on_terminal;
    size_t n_right, n_left_out;
    double started, shown_at;
} evaluation;

static ergo_row_type type_of(const json_t *row)
{
    return json_object_get(row, "options") ? ERGO_CHOICE_ROW : ERGO_GRAPH_ROW;
}

/* What is wrong with the row, or NULL. */
static const char *choice_row_fault(const json_t *row)
{
    const json_t *options = json_object_get(row, "options"), *label = json_object_get(row, "label");
    const json_t *context = json_object_get(row, "context");
    bool all_strings = json_is_array(options);
    for (size_t i = 0; i < json_array_size(options); i++)
        all_strings &= json_is_string(json_array_get(options, i));
    if (!all_strings)
        return "\"options\" must be an array of strings";
    if (context && !json_is_null(context) && !json_is_string(context))
        return "\"context\" must be a string";
    if (!json_is_integer(label) || (size_t)json_integer_value(label) >= json_array_size(options))
        return "\"label\" must be the right option's index, from 0";
    return NULL;
}

static bool are_cells(const json_t *list, bool may_be_null)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *cell = json_array_get(list, i);
        if (json_is_array(cell) || json_is_object(cell) || (json_is_null(cell) && !may_be_null))
            return false;
    }
    return true;
}

static const char *expected_fault(const json_t *row)
{
    const json_t *expected = ergo_expected_in(row);
    if (!json_is_array(expected) && !json_is_null(expected))
        return "a row needs \"options\" and \"label\", or the array \"answers\" or \"rows\"";
    if (json_object_get(row, "answers"))
        return are_cells(expected, false)
                   ? NULL
                   : "each of \"answers\" must be a string, a number or a boolean";
    const size_t width = json_array_size(json_array_get(expected, 0));
    for (size_t i = 0; i < json_array_size(expected); i++) {
        const json_t *cells = json_array_get(expected, i);
        if (!width || json_array_size(cells) != width || !are_cells(cells, true))
            return "\"rows\" must be lists of cells, all of one length";
    }
    return NULL;
}

static const char *row_fault(const ergo_config *config, const json_t *row)
{
    if (!json_is_string(json_object_get(row, "question")))
        return "a row must be an object with the string \"question\"";
    if (type_of(row) == ERGO_CHOICE_ROW)
        return choice_row_fault(row);
    if (config->graph_folder && !*ergo_json_string_at(row, "graph"))
        return "with --graph-folder, a row needs the string \"graph\"";
    return expected_fault(row);
}

/* Its expected result is in doubt, or depends on how a tie is cut. */
static bool is_left_out(const json_t *row)
{
    static const char *const marks[] = {"disputed", "cuts_tie"};
    bool is_marked = false;
    for (size_t i = 0; i < ERGO_COUNT(marks); i++) {
        const json_t *mark = json_object_get(row, marks[i]);
        is_marked |= mark && !json_is_null(mark) && !json_is_false(mark);
    }
    return is_marked;
}

/* The name under which the row's graph is loaded. The first call for it adds it to the settings. */
static const char *graph_name(evaluation *self, const json_t *row)
{
    ergo_arena *arena = &self->file.arena;
    const char *path = ergo_json_string_at(row, "graph");
    const uint32_t known = ergo_names_count(&self->graphs);
    const uint32_t index = ergo_names_add(arena, &self->graphs, path, strlen(path));
    const char *name =
        ergo_is_entry_name(path) ? path : ergo_arena_format(arena, "graph-%u", index + 1);
    if (index == known)
        ERGO_PUSH(arena, &self->config.graphs,
                  ergo_arena_format(arena, "%s=%s/%s", name, self->config.graph_folder, path));
    return name;
}

/* Check every row before anything is loaded, and find what they need. */
static ergo_status check_rows(evaluation *self, unsigned *needs, ergo_error *err)
{
    const ergo_row_file *file = &self->file;
    *needs = 0;
    for (size_t i = 0; i < file->rows.count; i++) {
        const ergo_eval_row *row = &file->rows.items[i];
        const char *fault = row_fault(&self->config, row->json);
        if (fault)
            return ergo_fail(err, ERGO_INVALID, "%s, line %zu: %s", file->name, row->line, fault);
        *needs |= type_of(row->json) == ERGO_CHOICE_ROW ? ERGO_NEEDS_CHOICE
                                                        : ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS;
        if (self->config.graph_folder && type_of(row->json) == ERGO_GRAPH_ROW)
            graph_name(self, row->json);
    }
    return ergo_arena_check(&self->file.arena, err);
}

static json_t *make_question(evaluation *self, const json_t *row)
{
    json_t *today = json_object_get(row, "today");
    json_t *request =
        json_pack("{sO si ss}", "question", json_object_get(row, "question"), "max_answers",
                  ERGO_MAX_ANSWERS, "explain", self->config.errors ? "answer" : "none");
    ergo_put_question_flags(&request, &self->config);
    if (json_is_object(json_object_get(row, "after")))
        ergo_json_put(&request, "after", json_incref(json_object_get(row, "after")));
    if (today && !json_is_null(today))
        ergo_json_put(&request, "today", json_incref(today));
    if (self->config.graph_folder)
        ergo_json_put(&request, "graph", json_string(graph_name(self, row)));
    return request;
}

/* Only what a user would send is copied, so that nothing else of a row can reach a model. */
static json_t *make_request(evaluation *self, const json_t *row)
{
    const ergo_config *config = &self->config;
    json_t *question = json_object_get(row, "question");
    if (type_of(row) == ERGO_GRAPH_ROW)
        return make_question(self, row);
    return json_pack("{ss sO sO sb sb ss}", "context", ergo_json_string_at(row, "context"),
                     "question", question, "options", json_object_get(row, "options"), "truncate",
                     config->truncate, "prove", !config->no_proofs, "explain", "none");
}

static void clear_progress(const evaluation *self)
{
    if (self->on_terminal)
        fputs("\r\033[K", stderr);
}

static void show_progress(evaluation *self, size_t done)
{
    const double now = ergo_now();
    if (!self->on_terminal || now - self->shown_at < 0.2)
        return;
    self->shown_at = now;
    const size_t total = self->file.rows.count;
    const long left = (long)((now - self->started) / (double)done * (double)(total - done));
    fprintf(stderr, "\r%zu of %zu rows, %.1f%% right, %ld:%02ld left\033[K", done, total,
            100 * (double)self->n_right / (double)done, left / 60, left % 60);
}

static void mark_reply(evaluation *self, const ergo_eval_row *row, const json_t *reply,
                       double seconds)
{
    const ergo_row_type type = type_of(row->json);
    ergo_mark mark = {ergo_json_string_at(row->json, "kind"), "answered", .seconds = seconds};
    mark.has_answers = ergo_is_answerable(row->json);
    mark.score = type == ERGO_CHOICE_ROW
                     ? ergo_score_choice(json_object_get(row->json, "label"), reply)
                     : ergo_score_question(row->json, reply);
    if (ergo_problem_in(reply)) {
        mark.status = "refused";
        clear_progress(self);
        ergo_log("%s, line %zu %s: %s", self->file.name, row->line,
                 type == ERGO_CHOICE_ROW ? "counts as wrong" : "was refused",
                 ergo_json_string_at(reply, "detail"));
    } else if (type == ERGO_CHOICE_ROW) {
        mark.proved = strcmp(ergo_json_string_at(reply, "method"), "proof") == 0;
    } else {
        const char *status = ergo_json_string_at(reply, "status");
        mark.status = ergo_arena_text(&self->file.arena, status, strlen(status));
        mark.confidence = ergo_json_number_at(reply, "confidence");
    }
    self->n_right += mark.score.grade == ERGO_RIGHT;
    ERGO_PUSH(&self->file.arena, &self->marks[type], mark);
    if (self->config.errors && mark.score.grade != ERGO_RIGHT)
        ergo_json_append(&self->misses, ergo_miss_json(type, row->line, row->json, reply, &mark));
}

static ergo_status run_row(evaluation *self, const ergo_eval_row *row, ergo_error *err)
{
    const ergo_endpoint *endpoint =
        type_of(row->json) == ERGO_CHOICE_ROW ? &ergo_choice_endpoint : &ergo_ask_endpoint;
    json_t *request = make_request(self, row->json), *reply;
    const double start = ergo_now();
    const ergo_status status = ergo_local_ask(&self->service, endpoint, request, &reply, err);
    if (status == ERGO_OK)
        mark_reply(self, row, reply, ergo_now() - start);
    json_decref(request);
    json_decref(reply);
    return status;
}

static ergo_status print_report(evaluation *self, ergo_error *err)
{
    ERGO_TRY(ergo_arena_check(&self->file.arena, err));
    json_t *report = ergo_report_json(self->marks);
    ergo_json_put(&report, "left_out", ergo_json_size(self->n_left_out));
    if (self->config.errors)
        ergo_json_put(&report, "errors", json_incref(self->misses));
    if (!report)
        return ergo_fail_memory(err);
    ergo_status status = ERGO_OK;
    if (self->config.json)
        status = ergo_print_json(report, err);
    else
        ergo_report_print(report);
    json_decref(report);
    return status;
}

static ergo_status evaluate(evaluation *self, ergo_error *err)
{
    unsigned needs;
    if (self->config.graph_folder && self->config.graphs.count)
        return ergo_fail(err, ERGO_INVALID, "give --graph or --graph-folder, not both");
    ERGO_TRY(ergo_row_file_read(self->config.operand, ERGO_JSON_LINES, &self->file, err));
    ERGO_TRY(check_rows(self, &needs, err));
    if (self->config.infer && !self->config.embeddings.count)
        return ergo_fail(err, ERGO_INVALID,
                         "--infer needs --embeddings DIR; run `ergo-train embeddings --graph PATH "
                         "--out DIR`");
    ERGO_TRY(ergo_local_start(&self->service, &self->config, needs, err));
    self->started = ergo_now();
    ergo_status status = ERGO_OK;
    for (size_t i = 0; status == ERGO_OK && i < self->file.rows.count; i++) {
        const ergo_eval_row *row = &self->file.rows.items[i];
        if (is_left_out(row->json))
            self->n_left_out++;
        else
            status = run_row(self, row, err);
        show_progress(self, i + 1);
    }
    clear_progress(self);
    return status == ERGO_OK ? print_report(self, err) : status;
}

ergo_status ergo_command_eval(const ergo_config *config, ergo_error *err)
{
    evaluation self = {
        .config = *config, .misses = json_array(), .on_terminal = isatty(STDERR_FILENO)};
    const ergo_status status = evaluate(&self, err);
    json_decref(self.misses);
    ergo_service_close(&self.service);
    ergo_row_file_free(&self.file);
    return status;
}
