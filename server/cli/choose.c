/* ergo choose */
#include <stdio.h>
#include <unistd.h>

#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/local.h"
#include "server/cli/print.h"
#include "server/cli/rows.h"
#include "server/cli/terminal.h"
#include "server/log.h"

typedef struct {
    const ergo_config *config;
    ergo_row_file file;
    ergo_service service;
    size_t n_shown, n_refused;
    ergo_error refusal; /* The latest. main() prints the last one; we print those before it. */
} chooser;

static void set_flag(json_t *body, const char *name, bool value)
{
    for (size_t i = 0; i < json_array_size(body); i++)
        json_object_set_new(json_array_get(body, i), name, json_boolean(value));
    if (json_is_object(body))
        json_object_set_new(body, name, json_boolean(value));
}

static void show(chooser *self, size_t line, const json_t *request, const json_t *reply)
{
    const json_t *problem = ergo_problem_in(reply);
    if (problem) {
        if (self->n_refused++)
            ergo_log("%s", self->refusal.message);
        const char *pointer = ergo_json_string_at(problem, "pointer");
        ergo_error_set(&self->refusal, ERGO_INVALID, "", "%s, line %zu%s%s: %s", self->file.name,
                       line, *pointer ? ", at " : "", pointer,
                       ergo_json_string_at(problem, "detail"));
    } else if (!self->config->json) {
        fputs(self->n_shown++ ? "\n\n" : "", stdout);
        ergo_print_choice(request, reply);
    }
}

static ergo_status answer_row(chooser *self, const ergo_eval_row *row, ergo_error *err)
{
    if (self->config->truncate)
        set_flag(row->json, "truncate", true);
    if (self->config->no_proofs)
        set_flag(row->json, "prove", false);
    json_t *reply;
    ergo_progress_show("Question %zu of %zu", (size_t)(row - self->file.rows.items) + 1,
                       self->file.rows.count);
    ergo_status status =
        ergo_local_ask(&self->service, &ergo_choice_endpoint, row->json, &reply, err);
    if (isatty(STDOUT_FILENO))
        ergo_progress_end();
    if (status == ERGO_OK && self->config->json)
        status = ergo_print_json(reply, err);
    for (size_t i = 0; status == ERGO_OK && i < json_array_size(reply); i++)
        show(self, row->line, json_array_get(row->json, i), json_array_get(reply, i));
    if (status == ERGO_OK && !json_is_array(reply))
        show(self, row->line, row->json, reply);
    json_decref(reply);
    fflush(stdout);
    return status;
}

ergo_status ergo_command_choose(const ergo_config *config, ergo_error *err)
{
    chooser self = {.config = config};
    ergo_status status =
        ergo_row_file_read(config->operand, ERGO_PRINTED_QUESTION, &self.file, err);
    if (status == ERGO_OK)
        status = ergo_local_start(&self.service, config, ERGO_NEEDS_CHOICE, err);
    for (size_t i = 0; status == ERGO_OK && i < self.file.rows.count; i++)
        status = answer_row(&self, &self.file.rows.items[i], err);
    ergo_progress_end();
    if (status == ERGO_OK && self.n_refused) {
        *err = self.refusal;
        status = err->status;
    }
    ergo_service_close(&self.service);
    ergo_row_file_free(&self.file);
    return status;
}
