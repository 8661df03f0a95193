#include "server/api/problem.h"

#define TYPE_PREFIX "urn:ergo:problem:"

static const struct {
    unsigned status;
    const char *code, *title;
} problems[] = {
    [ERGO_NO_PROBLEM] = {200, "", ""},
    [ERGO_PROBLEM_INVALID_JSON] = {400, "invalid_json", "The body is not JSON"},
    [ERGO_PROBLEM_UNAUTHORIZED] = {401, "unauthorized", "A key is needed"},
    [ERGO_PROBLEM_NOT_FOUND] = {404, "not_found", "No such route"},
    [ERGO_PROBLEM_METHOD_NOT_ALLOWED] = {405, "method_not_allowed", "Wrong method"},
    [ERGO_PROBLEM_BODY_TOO_LARGE] = {413, "body_too_large", "The body is too large"},
    [ERGO_PROBLEM_UNKNOWN_HOST] = {421, "unknown_host", "Unknown host"},
    [ERGO_PROBLEM_WRONG_TYPE] = {422, "wrong_type", "Wrong type"},
    [ERGO_PROBLEM_MISSING_FIELD] = {422, "missing_field", "A field is missing"},
    [ERGO_PROBLEM_UNKNOWN_FIELD] = {422, "unknown_field", "Unknown field"},
    [ERGO_PROBLEM_INVALID_VALUE] = {422, "invalid_value", "Invalid value"},
    [ERGO_PROBLEM_TOO_LONG] = {422, "too_long", "Past a limit"},
    [ERGO_PROBLEM_UNKNOWN_MODEL] = {422, "unknown_model", "Unknown model"},
    [ERGO_PROBLEM_UNKNOWN_GRAPH] = {422, "unknown_graph", "Unknown graph"},
    [ERGO_PROBLEM_NO_EMBEDDINGS] = {422, "no_embeddings", "The graph has no embeddings"},
    [ERGO_PROBLEM_REPLY_TOO_LARGE] = {422, "reply_too_large", "The reply would be too large"},
    [ERGO_PROBLEM_QUEUE_FULL] = {429, "queue_full", "The server is busy"},
    [ERGO_PROBLEM_CLIENT_CLOSED] = {499, "client_closed", "The client closed the connection"},
    [ERGO_PROBLEM_OUT_OF_MEMORY] = {500, "out_of_memory", "Out of memory"},
    [ERGO_PROBLEM_DEVICE_FAULT] = {500, "device_fault", "The forward pass failed"},
    [ERGO_PROBLEM_INTERNAL] = {500, "internal", "Internal error"},
    [ERGO_PROBLEM_LOADING] = {503, "loading", "The server is loading"},
    [ERGO_PROBLEM_DRAINING] = {503, "draining", "The server is shutting down"},
    [ERGO_PROBLEM_DEVICE_LOST] = {503, "device_lost", "The device has failed"},
    [ERGO_PROBLEM_DATABASE_UNAVAILABLE] = {503, "database_unavailable",
                                           "The database cannot answer"},
    [ERGO_PROBLEM_DEADLINE_EXCEEDED] = {504, "deadline_exceeded", "The deadline passed"},
};

const char ergo_out_of_memory_json[] =
    "{\"type\":\"" TYPE_PREFIX "out_of_memory\","
    "\"status\":500,\"title\":\"Out of memory\",\"code\":\"out_of_memory\","
    "\"detail\":\"out of memory\",\"pointer\":\"\"}\n";

bool ergo_succeeded(ergo_status status, ergo_problem *problem)
{
    static const ergo_problem_code codes[] = {
        [ERGO_OK] = ERGO_NO_PROBLEM,
        [ERGO_INVALID] = ERGO_PROBLEM_INVALID_VALUE,
        [ERGO_TOO_LONG] = ERGO_PROBLEM_TOO_LONG,
        [ERGO_IO] = ERGO_PROBLEM_INTERNAL,
        [ERGO_NO_MEMORY] = ERGO_PROBLEM_OUT_OF_MEMORY,
        [ERGO_DEVICE] = ERGO_PROBLEM_DEVICE_FAULT,
        [ERGO_UNAVAILABLE] = ERGO_PROBLEM_DATABASE_UNAVAILABLE,
        [ERGO_TIMED_OUT] = ERGO_PROBLEM_DEADLINE_EXCEEDED,
    };
    problem->code = codes[status];
    return status == ERGO_OK;
}

unsigned ergo_problem_status(ergo_problem_code code)
{
    return problems[code].status;
}

json_t *ergo_problem_json(const ergo_problem *problem, const char *prefix)
{
    return json_pack("{ss+ si ss ss ss ss+}", "type", TYPE_PREFIX, problems[problem->code].code,
                     "status", (int)problems[problem->code].status, "title",
                     problems[problem->code].title, "code", problems[problem->code].code, "detail",
                     problem->error.message, "pointer", prefix, problem->error.pointer);
}
