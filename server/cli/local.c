#include "server/cli/local.h"

#include <stdlib.h>
#include <string.h>

#include "server/api/call.h"
#include "server/api/json.h"
#include "server/cli/terminal.h"
#include "server/log.h"

static ergo_status load(ergo_service *service, const ergo_config *config, unsigned needs,
                        ergo_error *err)
{
    ERGO_TRY(ergo_service_open(service, config, needs, err));
    if (service->catalog.graphs.count > 1 && !config->graph_folder)
        return ergo_fail(err, ERGO_INVALID,
                         "%zu graphs are given; give one --graph, with commas between its files",
                         service->catalog.graphs.count);
    return ergo_service_load(service, err);
}

ergo_status ergo_local_start(ergo_service *service, const ergo_config *config, unsigned needs,
                             ergo_error *err)
{
    ergo_progress_show("Loading");
    const ergo_status status = load(service, config, needs, err);
    ergo_progress_end();
    ERGO_TRY(status);
    /* Where the CUDA back end is not even installed, nobody expects a GPU. */
    const ergo_error *no_gpu = ergo_device_why_no_gpu(service->devices[0]);
    if (no_gpu && no_gpu->status != ERGO_IO)
        ergo_log("no GPU is used: %s", no_gpu->message);
    return ERGO_OK;
}

ergo_status ergo_local_ask(const ergo_service *service, const ergo_endpoint *endpoint,
                           const json_t *request, json_t **reply, ergo_error *err)
{
    *reply = NULL;
    char *body = request ? json_dumps(request, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    if (!body)
        return ergo_fail_memory(err);
    ergo_call call = {
        .service = service, .endpoint = endpoint, .body = body, .body_size = strlen(body)};
    ergo_call_run(&call);
    *reply = call.reply ? json_loads(call.reply, 0, NULL) : NULL;
    free(call.reply);
    free(body);
    return *reply ? ergo_scheduler_check(service->scheduler, err) : ergo_fail_memory(err);
}

const json_t *ergo_problem_in(const json_t *reply)
{
    return json_object_get(reply, "code") ? reply : json_object_get(reply, "error");
}

void ergo_put_question_flags(json_t **request, const ergo_config *config)
{
    ergo_json_put(request, "infer", json_boolean(config->infer));
    if (config->today)
        ergo_json_put(request, "today", ergo_json_text(config->today));
    if (config->min_confidence >= 0)
        ergo_json_put(request, "min_confidence", json_real(config->min_confidence));
}
