/* POST /v1/split */
#include "server/api/split.h"

#include "core/choice/exam.h"
#include "server/api/endpoint.h"
#include "server/api/json.h"

ergo_status ergo_split_json(ergo_arena *arena, const char *text, json_t **out, ergo_error *err)
{
    ergo_exam exam;
    ERGO_TRY(ergo_exam_split(arena, text, &exam, err));
    json_t *options = json_array();
    for (size_t i = 0; i < exam.options.count; i++)
        ergo_json_append(&options, ergo_json_text(exam.options.items[i]));
    *out = json_pack("{so so so}", "context", ergo_json_text(exam.context), "question",
                     ergo_json_text(exam.question), "options", options);
    return *out ? ERGO_OK : ergo_fail_memory(err);
}

static bool read_split(ergo_request *request, const ergo_fields *fields)
{
    static const char *const known[] = {"text", "id", NULL};
    request->queue = request->service->analysis_queue;
    return ergo_fields_check(fields, known, NULL) &&
           ergo_field_text(fields, "text", ERGO_REQUIRED, request->state);
}

static json_t *answer_split(ergo_request *request)
{
    const char *const *text = request->state;
    ergo_error *err = &request->problem.error;
    json_t *reply = NULL;
    const ergo_status status = ergo_split_json(&request->arena, *text, &reply, err);
    if (status == ERGO_INVALID || status == ERGO_TOO_LONG)
        snprintf(err->pointer, sizeof err->pointer, "/text");
    return ergo_succeeded(status, &request->problem) ? reply : NULL;
}

const ergo_endpoint ergo_split_endpoint = {
    .state_size = sizeof(const char *),
    .read = read_split,
    .answer = answer_split,
};
