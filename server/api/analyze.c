/* POST /v1/analyze */
#include <string.h>

#include "core/base/utf8.h"
#include "server/api/endpoint.h"
#include "server/api/units.h"

/* Algorithm 1's threshold, as in the paper. */
static const float delta = 0.5f;

/* Edges can grow as the square of the text. This holds many times the most that are allowed. */
enum { ARENA_BYTES = 32 << 20 };

typedef struct {
    const char *text;
} analyze_state;

static bool read_analyze(ergo_request *request, const ergo_fields *fields)
{
    static const char *const known[] = {"text", "id", NULL};
    analyze_state *state = request->state;
    if (!ergo_fields_check(fields, known, ergo_row_fields) ||
        !ergo_field_text(fields, "text", ERGO_REQUIRED, &state->text))
        return false;
    const size_t size = strlen(state->text);
    if (size > ERGO_MAX_ANALYZE_BYTES)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_TOO_LONG, "/text",
                           "text has %zu bytes; the limit is %d", size, ERGO_MAX_ANALYZE_BYTES);
    if (ergo_is_blank(state->text))
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/text",
                           "text is blank; it needs some text");
    request->queue = request->service->analysis_queue;
    return true;
}

static json_t *answer_analyze(ergo_request *request)
{
    const analyze_state *state = request->state;
    ergo_analysis analysis = {0};
    request->arena.budget = ARENA_BYTES;
    const ergo_status status = ergo_analyze(&request->arena, state->text, strlen(state->text),
                                            delta, &analysis, &request->problem.error);
    if (analysis.syntax.edges.count > ERGO_MAX_ANALYZE_EDGES) {
        ergo_problem_set(&request->problem, ERGO_PROBLEM_TOO_LONG, "/text",
                         "text has %zu syntax units that share words in more than %d pairs, which "
                         "is the limit; send it in parts",
                         analysis.syntax.units.count, ERGO_MAX_ANALYZE_EDGES);
        return NULL;
    }
    if (!ergo_succeeded(status, &request->problem))
        return NULL;
    return json_pack("{so so}", "logical", ergo_logical_json(&request->arena, &analysis.logical),
                     "syntax", ergo_syntax_json(&analysis.syntax));
}

const ergo_endpoint ergo_analyze_endpoint = {
    .state_size = sizeof(analyze_state),
    .read = read_analyze,
    .answer = answer_analyze,
};
