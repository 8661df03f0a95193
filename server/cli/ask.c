/* ergo ask */
#include <string.h>

#include "core/base/utf8.h"
#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/local.h"
#include "server/cli/print.h"

static bool is_utf8(const char *text)
{
    return ergo_utf8_valid_prefix(text, strlen(text)) == strlen(text);
}

static ergo_status check_arguments(const ergo_config *config, ergo_error *err)
{
    if (!is_utf8(config->operand))
        return ergo_fail(err, ERGO_INVALID, "the question is not UTF-8");
    for (size_t i = 0; i < config->pins.count; i++)
        if (!strchr(config->pins.items[i], '=') || !is_utf8(config->pins.items[i]))
            return ergo_fail(err, ERGO_INVALID, "--pin is \"%s\"; it must be TEXT=ID, in UTF-8",
                             config->pins.items[i]);
    return ERGO_OK;
}

static json_t *make_request(const ergo_config *config)
{
    json_t *pins = json_array();
    for (size_t i = 0; i < config->pins.count; i++) {
        const char *pin = config->pins.items[i];
        const size_t size = strcspn(pin, "=");
        ergo_json_append(&pins, json_pack("{ss% ss}", "text", pin, size, "id", pin + size + 1));
    }
    return json_pack("{ss so so sb}", "question", config->operand, "pins", pins, "max_answers",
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

ergo_status ergo_command_ask(const ergo_config *config, ergo_error *err)
{
    ERGO_TRY(check_arguments(config, err));
    ergo_service service;
    json_t *request = make_request(config), *reply = NULL;
    ergo_status status =
        ergo_local_start(&service, config, ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, err);
    if (status == ERGO_OK)
        status = ergo_local_ask(&service, &ergo_ask_endpoint, request, &reply, err);
    if (status == ERGO_OK)
        status = show(config, reply, err);
    json_decref(request);
    json_decref(reply);
    ergo_service_close(&service);
    return status;
}
