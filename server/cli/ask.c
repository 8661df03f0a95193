/* ergo ask */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/utf8.h"
#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/csv.h"
#include "server/cli/local.h"
#include "server/cli/print.h"
#include "server/cli/rows.h"
#include "server/log.h"

static bool is_utf8(const char *text)
{
    return ergo_utf8_valid_prefix(text, strlen(text)) == strlen(text);
}

static ergo_status check_pins(const ergo_config *config, ergo_error *err)
{
    for (size_t i = 0; i < config->pins.count; i++)
        if (!strchr(config->pins.items[i], '=') || !is_utf8(config->pins.items[i]))
            return ergo_fail(err, ERGO_INVALID, "--pin is \"%s\"; it must be TEXT=ID, in UTF-8",
                             config->pins.items[i]);
    return ERGO_OK;
}

static ergo_status check_flags(const ergo_config *config, ergo_error *err)
{
    const char *fault =
        config->plan && config->operand ? "give a QUESTION or --plan, not both"
        : config->plan && config->after ? "--after is for a QUESTION; a plan stands alone"
        : !config->csv                  ? NULL
        : config->json                  ? "give --csv or --json, not both"
        : config->infer ? "--csv cannot mark inferred answers; use --json with --infer"
        : !config->plan && !config->operand ? "--csv needs a QUESTION or --plan"
                                            : NULL;
    return fault ? ergo_fail(err, ERGO_INVALID, "%s", fault) : check_pins(config, err);
}

typedef struct {
    const ergo_config *config;
    ergo_service service;
    bool prompts;
    json_t *reply; /* The latest. */
    json_t *after; /* The plan that the next question may follow up, or NULL. */
} asker;

static json_t *pins_json(const ergo_config *config)
{
    json_t *pins = json_array();
    for (size_t i = 0; i < config->pins.count; i++) {
        const char *pin = config->pins.items[i];
        const size_t size = strcspn(pin, "=");
        ergo_json_append(&pins, json_pack("{ss% ss}", "text", pin, size, "id", pin + size + 1));
    }
    return pins;
}

/* An empty file would pass for an answer with no rows, so having no answer is a failure here. */
static ergo_status show_csv(const asker *self, ergo_error *err)
{
    const char *status = ergo_json_string_at(self->reply, "status");
    const json_t *warnings = json_object_get(self->reply, "warnings");
    if (strcmp(status, "answered") != 0 && strcmp(status, "empty") != 0)
        return ergo_fail(err, ERGO_INVALID, "no answer (%s): %s", status,
                         ergo_json_string_at(self->reply, "detail"));
    if (!self->config->plan)
        ergo_log("read as: %s", ergo_json_string_at(self->reply, "reading"));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        ergo_log("warning: %s", json_string_value(json_array_get(warnings, i)));
    return ergo_print_csv(self->service.catalog.graphs.items->graph,
                          json_object_get(self->reply, "plan"), err);
}

static ergo_status show(const asker *self, ergo_error *err)
{
    const json_t *problem = ergo_problem_in(self->reply);
    if (self->config->json)
        ERGO_TRY(ergo_print_json(self->reply, err));
    else if (!problem && self->config->csv)
        ERGO_TRY(show_csv(self, err));
    else if (!problem)
        ergo_print_ask(self->reply, self->prompts);
    if (!problem)
        return ERGO_OK;
    const char *detail = ergo_json_string_at(problem, "detail");
    const char *pointer = ergo_json_string_at(problem, "pointer");
    return strncmp(pointer, "/plan/", strlen("/plan/")) == 0
               ? ergo_fail(err, ERGO_INVALID, "the plan, at %s: %s", pointer + strlen("/plan"),
                           detail)
               : ergo_fail(err, ERGO_INVALID, "%s", detail);
}

/* Takes `request` over. */
static ergo_status send_request(asker *self, json_t *request, ergo_error *err)
{
    ergo_json_put(&request, "max_answers", ergo_json_size(self->config->max_answers));
    ergo_put_question_flags(&request, self->config);
    json_decref(self->reply);
    const ergo_status status =
        ergo_local_ask(&self->service, &ergo_ask_endpoint, request, &self->reply, err);
    json_decref(request);
    return status == ERGO_OK ? show(self, err) : status;
}

/* The plan of the last reply's reading that `line` picks by its number, or NULL. */
static json_t *chosen_plan(const asker *self, const char *line)
{
    char *end;
    const size_t number = strtoul(line, &end, 10);
    const json_t *readings = ergo_readings_to_choose(self->reply);
    return self->prompts && ergo_is_blank(end)
               ? json_object_get(json_array_get(readings, number - 1), "plan")
               : NULL;
}

static ergo_status ask(asker *self, const char *question, ergo_error *err)
{
    if (!is_utf8(question))
        return ergo_fail(err, ERGO_INVALID, "the question is not UTF-8");
    json_t *plan = chosen_plan(self, question);
    return send_request(self,
                        plan ? json_pack("{sO}", "plan", plan)
                             : json_pack("{ss so sO*}", "question", question, "pins",
                                         pins_json(self->config), "after", self->after),
                        err);
}

/* At the prompt, each question may follow up the last that was answered. */
static ergo_status take_turn(asker *self, const char *line, ergo_error *err)
{
    const bool starts_afresh = self->prompts && strcmp(line, "new") == 0;
    if (!starts_afresh)
        ERGO_TRY(ask(self, line, err));
    json_t *plan = starts_afresh ? NULL : json_object_get(self->reply, "plan");
    if (starts_afresh || (self->prompts && json_is_object(plan))) {
        json_decref(self->after);
        self->after = json_incref(plan);
    }
    return ERGO_OK;
}

/* The file holds a plan, or a reply that has one. */
static ergo_status read_plan(const char *path, ergo_row_file *file, json_t **plan, ergo_error *err)
{
    ERGO_TRY(ergo_row_file_read(path, ERGO_JSON_DOCUMENT, file, err));
    json_t *json = file->rows.items->json;
    *plan = json_object_get(json, "plan") ? json_object_get(json, "plan") : json;
    return file->rows.count == 1 && json_is_object(*plan)
               ? ERGO_OK
               : ergo_fail(err, ERGO_INVALID, "%s must hold one plan, as a JSON object",
                           file->name);
}

/* A question on each line of standard input. A refused one ends nothing, but fails a script. */
static ergo_status converse(asker *self, ergo_error *err)
{
    const bool prompts = self->prompts = isatty(STDIN_FILENO);
    fputs(prompts ? "Ask a question on each line. It may follow up the last; `new' starts afresh. "
                    "Ctrl-D ends.\n"
                  : "",
          stderr);
    char *line = NULL;
    size_t room = 0, asked = 0, refused = 0;
    ergo_status status = ERGO_OK;
    while (status == ERGO_OK && fflush(stdout) == 0) {
        fputs(prompts ? "\n? " : "", stderr);
        if (getline(&line, &room, stdin) < 0)
            break;
        line[strcspn(line, "\r\n")] = '\0';
        const char *question = line + ergo_utf8_bom(line, strlen(line));
        if (ergo_is_blank(question))
            continue;
        fputs(asked++ && !prompts && !self->config->json ? "\n" : "", stdout);
        status = take_turn(self, question, err);
        if (status == ERGO_INVALID) {
            ergo_log("question %zu: %s", asked, err->message);
            refused++;
            status = ERGO_OK;
        }
    }
    free(line);
    fputs(prompts ? "\n" : "", stderr);
    if (status != ERGO_OK || prompts)
        return status;
    if (!asked)
        return ergo_fail(err, ERGO_INVALID, "ask needs a QUESTION, and standard input holds none");
    return refused
               ? ergo_fail(err, ERGO_INVALID, "%zu of %zu questions were refused", refused, asked)
               : ERGO_OK;
}

ergo_status ergo_command_ask(const ergo_config *config, ergo_error *err)
{
    ERGO_TRY(check_flags(config, err));
    asker self = {.config = config};
    ergo_row_file file = {0};
    json_t *plan = NULL;
    const char *path = config->plan ? config->plan : config->after;
    ergo_status status = path ? read_plan(path, &file, &plan, err) : ERGO_OK;
    self.after = json_incref(config->after ? plan : NULL);
    if (status == ERGO_OK)
        status =
            ergo_local_start(&self.service, config, ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, err);
    if (status == ERGO_OK && config->plan)
        status =
            send_request(&self, json_pack("{sO so}", "plan", plan, "pins", pins_json(config)), err);
    else if (status == ERGO_OK)
        status = config->operand ? ask(&self, config->operand, err) : converse(&self, err);
    json_decref(self.reply);
    json_decref(self.after);
    ergo_service_close(&self.service);
    ergo_row_file_free(&file);
    return status;
}
