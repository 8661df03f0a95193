/* ergo ask */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/utf8.h"
#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/local.h"
#include "server/cli/print.h"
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

static json_t *make_request(const ergo_config *config, const char *question)
{
    json_t *pins = json_array();
    for (size_t i = 0; i < config->pins.count; i++) {
        const char *pin = config->pins.items[i];
        const size_t size = strcspn(pin, "=");
        ergo_json_append(&pins, json_pack("{ss% ss}", "text", pin, size, "id", pin + size + 1));
    }
    return json_pack("{ss so so sb}", "question", question, "pins", pins, "max_answers",
                     ergo_json_size(config->max_answers), "infer", config->infer);
}

static ergo_status show(const ergo_config *config, json_t *reply, ergo_error *err)
{
    const json_t *problem = ergo_problem_in(reply);
    if (config->json)
        ERGO_TRY(ergo_print_json(reply, err));
    else if (!problem)
        ergo_print_ask(reply);
    return problem ? ergo_fail(err, ERGO_INVALID, "%s", ergo_json_string_at(problem, "detail"))
                   : ERGO_OK;
}

static ergo_status ask(const ergo_service *service, const ergo_config *config, const char *question,
                       ergo_error *err)
{
    if (!is_utf8(question))
        return ergo_fail(err, ERGO_INVALID, "the question is not UTF-8");
    json_t *request = make_request(config, question), *reply;
    ergo_status status = ergo_local_ask(service, &ergo_ask_endpoint, request, &reply, err);
    if (status == ERGO_OK)
        status = show(config, reply, err);
    json_decref(request);
    json_decref(reply);
    return status;
}

/* A question on each line of standard input. A refused one ends nothing, but fails a script. */
static ergo_status converse(const ergo_service *service, const ergo_config *config, ergo_error *err)
{
    const bool prompts = isatty(STDIN_FILENO);
    fputs(prompts ? "Ask a question on each line. Ctrl-D ends.\n" : "", stderr);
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
        fputs(asked++ && !prompts && !config->json ? "\n" : "", stdout);
        status = ask(service, config, question, err);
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
    ERGO_TRY(check_pins(config, err));
    ergo_service service;
    ergo_status status =
        ergo_local_start(&service, config, ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, err);
    if (status == ERGO_OK)
        status = config->operand ? ask(&service, config, config->operand, err)
                                 : converse(&service, config, err);
    ergo_service_close(&service);
    return status;
}
