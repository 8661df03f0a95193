/* POST /v1/complex-question */
#include "core/base/clock.h"
#include "core/source/load.h"
#include "server/api/ask_reply.h"
#include "server/api/files.h"
#include "server/api/json.h"

typedef struct {
    const ergo_entry *served;   /* NULL when the request brings its own triples. */
    const ergo_entry *embedded; /* Its embeddings, if the request infers. */
    json_t *triples, *files;
    ergo_cached *cached; /* Held. `served` is then its entry. */
    ergo_graph *own_graph;
    const ergo_policy *policy;
    ergo_pin pins[ERGO_MAX_PINS];
    ergo_ask_request question;
    double min_confidence;
    size_t explain;
    ergo_ask_job job;
    double host_seconds; /* With the passes before the last. */
} ask_state;

static bool read_pins(const ergo_fields *fields, ask_state *state)
{
    static const char *const known[] = {"text", "id", NULL};
    json_t *pins = NULL;
    if (!ergo_field_array(fields, "pins", ERGO_OPTIONAL, 0, ERGO_MAX_PINS, &pins))
        return false;
    state->question.pins = state->pins;
    state->question.n_pins = json_array_size(pins);
    for (size_t i = 0; i < state->question.n_pins; i++) {
        const ergo_fields pin = {json_array_get(pins, i),
                                 ergo_arena_format(fields->arena, "/pins/%zu", i), fields->arena,
                                 fields->problem};
        if (!ergo_fields_check(&pin, known, NULL) ||
            !ergo_field_text(&pin, "text", ERGO_REQUIRED, &state->pins[i].text) ||
            !ergo_field_text(&pin, "id", ERGO_REQUIRED, &state->pins[i].id))
            return false;
    }
    return true;
}

static bool check_triple(const ergo_fields *fields, const json_t *triple, size_t row)
{
    if (!json_is_array(triple))
        return ergo_refuse_type(fields->problem,
                                ergo_arena_format(fields->arena, "/triples/%zu", row), triple,
                                "an array of subject, relation and object");
    if (json_array_size(triple) != 3)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE,
                           ergo_arena_format(fields->arena, "/triples/%zu", row),
                           "triples/%zu has %zu items; send 3: subject, relation and object", row,
                           json_array_size(triple));
    for (size_t column = 0; column < 3; column++) {
        const json_t *cell = json_array_get(triple, column);
        if (!json_is_string(cell) && !json_is_number(cell) && !json_is_boolean(cell))
            return ergo_refuse_type(
                fields->problem, ergo_arena_format(fields->arena, "/triples/%zu/%zu", row, column),
                cell, "a string, a number or a boolean");
    }
    return true;
}

static bool has_one_source(const ergo_fields *fields)
{
    static const char *const sources[] = {"graph", "triples", "files"};
    const char *first = NULL;
    for (size_t i = 0; i < ERGO_COUNT(sources); i++) {
        if (!ergo_field(fields, sources[i]))
            continue;
        if (first)
            return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE,
                               ergo_arena_format(fields->arena, "/%s", first),
                               "%s and %s are both given; send one of them", first, sources[i]);
        first = sources[i];
    }
    return true;
}

static bool read_cached(const ergo_fields *fields, ergo_file_cache *cache, const char *name,
                        ask_state *state)
{
    state->cached = ergo_file_cache_hold(cache, name);
    state->served = state->cached ? &state->cached->entry : NULL;
    return state->cached || ergo_refuse(fields->problem, ERGO_PROBLEM_UNKNOWN_GRAPH, "/graph", "%s",
                                        ergo_why_not_cached(name));
}

static bool read_graph(const ergo_fields *fields, const ergo_service *service, ask_state *state)
{
    if (!ergo_field_array(fields, "triples", ERGO_OPTIONAL, 1, ERGO_MAX_INLINE_TRIPLES,
                          &state->triples) ||
        !ergo_read_files(fields, ERGO_OPTIONAL, &state->files) || !has_one_source(fields))
        return false;
    for (size_t row = 0; row < json_array_size(state->triples); row++)
        if (!check_triple(fields, json_array_get(state->triples, row), row))
            return false;
    if (state->triples || state->files)
        return true;

    const ergo_entries *graphs = &service->catalog.graphs;
    const char *name = ergo_json_string_at(fields->object, "graph");
    if (ergo_why_not_cached(name) && !ergo_entries_find(graphs, name))
        return read_cached(fields, service->file_cache, name, state);
    state->served = graphs->count == 1 ? &graphs->items[0] : NULL;
    if (!ergo_read_entry(fields, "graph", graphs, ERGO_PROBLEM_UNKNOWN_GRAPH, &state->served))
        return false;
    if (!state->served)
        return ergo_refuse(
            fields->problem, ERGO_PROBLEM_MISSING_FIELD, "/graph",
            "graph is missing, and %zu are loaded; %s", graphs->count,
            ergo_suggest(fields->arena, "", ergo_entry_names(fields->arena, graphs)));
    return true;
}

static bool take_embeddings(const ergo_catalog *catalog, ergo_problem *problem, ask_state *state)
{
    const ergo_entry *graph = state->served;
    if (!graph || state->cached)
        return ergo_refuse(problem, ERGO_PROBLEM_NO_EMBEDDINGS, "/infer",
                           "inferring needs embeddings, and %s have none; serve them with --graph, "
                           "and run `ergo-train embeddings --graph PATH --out DIR`",
                           state->triples ? "inline triples" : "a request's files");
    state->embedded = ergo_entries_find(&catalog->embeddings, graph->name);
    if (!graph->fits_embeddings)
        return ergo_refuse(
            problem, ERGO_PROBLEM_NO_EMBEDDINGS, "/infer",
            "inferring needs embeddings of the graph \"%s\", and %s; run `ergo-train "
            "embeddings --graph PATH --out DIR`, and start with --embeddings %s=DIR",
            graph->name,
            state->embedded ? "it has changed since its own were made" : "none are loaded",
            graph->name);
    state->question.embeddings = state->embedded->embeddings;
    return true;
}

static bool read_question(const ergo_fields *fields, ergo_ask_request *request)
{
    request->plan = ergo_field(fields, "plan");
    request->after = ergo_field(fields, "after");
    if (!request->plan)
        return ergo_field_text(fields, "question", ERGO_REQUIRED, &request->question);
    if (ergo_field(fields, "question"))
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/plan",
                           "question and plan are both given; send one of them");
    if (request->after)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/after",
                           "after is for a question; a plan stands alone");
    return !json_array_size(ergo_field(fields, "pins")) ||
           ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/pins",
                       "pins are for a question; a plan names its things by id");
}

static bool read_today(const ergo_fields *fields, ergo_value *out)
{
    const char *text = NULL;
    if (!ergo_field_text(fields, "today", ERGO_OPTIONAL, &text))
        return false;
    return !text || (ergo_value_parse(ERGO_DATE, text, out) && out->period == ERGO_DAY) ||
           ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/today",
                       "today is \"%.40s\"; it must be a day, such as 2025-06-18", text);
}

static bool read_ask(ergo_request *request, const ergo_fields *fields)
{
    static const char *const known[] = {
        "question", "plan",    "graph", "triples",        "files", "pins", "max_answers", "offset",
        "infer",    "explain", "today", "min_confidence", "after", "id",   NULL};
    const ergo_catalog *catalog = &request->service->catalog;
    ask_state *state = request->state;
    ergo_ask_request *question = &state->question;
    bool infer = false;
    question->max_answers = ERGO_USUAL_ANSWERS;
    if (!ergo_fields_check(fields, known, ergo_row_fields) || !read_question(fields, question) ||
        !read_graph(fields, request->service, state) || !read_pins(fields, state) ||
        !ergo_field_size(fields, "max_answers", 1, ERGO_MAX_ANSWERS, &question->max_answers) ||
        !ergo_field_size(fields, "offset", 0, INT32_MAX, &question->offset) ||
        !ergo_field_share(fields, "min_confidence", &state->min_confidence) ||
        !read_today(fields, &question->today) || !ergo_field_flag(fields, "infer", &infer) ||
        !ergo_read_explain(fields, &state->explain))
        return false;
    question->min_confidence = ergo_field(fields, "min_confidence") ? &state->min_confidence : NULL;
    if (infer && !take_embeddings(catalog, fields->problem, state))
        return false;
    const ergo_entry *policy =
        ergo_catalog_policy(catalog, state->served ? state->served->name : "");
    state->policy = policy->policy;
    request->queue = &request->service->policy_queues[policy - catalog->policies.items];
    question->omits_steps = state->explain == ERGO_EXPLAIN_NONE;
    if (state->served && state->served->graph->catalogue) {
        const size_t index = (size_t)(state->served - catalog->graphs.items);
        request->pool = request->service->database_pools[index];
        request->detour = request->pool ? request->queue : NULL;
        request->queue = request->pool ? request->service->database_queues[index] : request->queue;
    }
    return true;
}

/* A cell as it would be written in a file of triples. */
static const char *cell_text(ergo_arena *arena, const json_t *cell)
{
    if (json_is_integer(cell))
        return ergo_arena_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(cell));
    if (json_is_real(cell))
        return ergo_arena_format(arena, "%.15g", json_real_value(cell));
    if (json_is_boolean(cell))
        return json_is_true(cell) ? "true" : "false";
    return json_string_value(cell);
}

static ergo_status build_own_graph(ergo_arena *arena, ask_state *state, ergo_error *err)
{
    const size_t count = json_array_size(state->triples);
    const char **cells = ERGO_NEW(arena, const char *, count * 3);
    for (size_t i = 0; cells && i < count * 3; i++)
        cells[i] = cell_text(arena, json_array_get(json_array_get(state->triples, i / 3), i % 3));
    ERGO_TRY(ergo_arena_check(arena, err));
    return ergo_graph_from_triples(cells, count, &state->own_graph, err);
}

static const ergo_graph *graph_of(const ask_state *state)
{
    return state->job.widened ? state->job.widened
           : state->served    ? state->served->graph
                              : state->own_graph;
}

/* When the server would give up on the request: see on_deadline() in server/http/exchange.c. */
static double deadline_of(const ergo_request *request, bool after_pass)
{
    const ergo_config *config = request->service->config;
    const double earned = after_pass ? ergo_now() + config->progress_timeout : 0;
    return request->has_deadline ? ERGO_MAX(request->started + config->request_timeout, earned)
                                 : ergo_now() + ERGO_COMMAND_SECONDS;
}

/* Set the request's work to the pass that the job waits for, if any. */
static bool set_work(ergo_request *request)
{
    ask_state *state = request->state;
    const ergo_service *service = request->service;
    request->work.job = state->job.encoding.n_tokens ? &state->job.encoding : NULL;
    request->work.cost = state->job.encoding.n_tokens;
    if (state->job.scoring) {
        request->detour =
            &service->scoring_queues[state->embedded - service->catalog.embeddings.items];
        request->work.job = state->job.scoring;
        request->work.cost = ERGO_SCORING_COST;
    }
    return request->work.job != NULL;
}

static bool prepare_ask(ergo_request *request)
{
    ask_state *state = request->state;
    ergo_error *err = &request->problem.error;
    if (state->files) {
        state->cached = ergo_load_files(request, state->files);
        if (!state->cached)
            return false;
        state->served = &state->cached->entry;
    }
    ergo_status status = state->triples ? build_own_graph(&request->arena, state, err) : ERGO_OK;
    const double start = ergo_now();
    state->question.cancelled = request->work.cancelled;
    state->question.deadline = deadline_of(request, false);
    if (status == ERGO_OK)
        status = ergo_ask_prepare(state->policy, graph_of(state), &request->arena, &state->question,
                                  &state->job, err);
    state->host_seconds = state->question.plan ? ergo_now() - start : 0;
    set_work(request);
    return ergo_succeeded(status, &request->problem);
}

static bool continue_ask(ergo_request *request)
{
    ask_state *state = request->state;
    if (!request->work.job)
        return false;
    const double start = ergo_now();
    state->job.request.deadline = deadline_of(request, true);
    const ergo_status status = ergo_ask_continue(&state->job, &request->problem.error);
    state->host_seconds += ergo_now() - start;
    if (!ergo_succeeded(status, &request->problem) || !set_work(request))
        return false;
    state->host_seconds += request->work.compute_seconds;
    request->held_seconds += request->work.queue_seconds;
    return true;
}

static json_t *answer_ask(ergo_request *request)
{
    const ask_state *state = request->state;
    const double start = ergo_now();
    ergo_ask_result result;
    if (!ergo_succeeded(ergo_ask_conclude(&state->job, &result, &request->problem.error),
                        &request->problem))
        return NULL;
    const double search_seconds = state->host_seconds + ergo_now() - start;
    ergo_metrics_record(
        request->service->metrics, ERGO_METRIC_OUTCOMES,
        ergo_arena_format(&request->arena, "status=\"%s\"", ergo_outcome_name(result.outcome)), 1);

    const ergo_graph_info graph = ergo_graph_describe(graph_of(state));
    json_t *json = ergo_ask_result_json(&request->arena, graph_of(state), state->question.question,
                                        &result, state->explain != ERGO_EXPLAIN_NONE);
    ergo_json_put(&json, "graph",
                  json_pack("{ss ss}", "name", state->served ? state->served->name : "inline",
                            "version", graph.version));
    ergo_json_put(&json, "usage",
                  json_pack("{so}", "edges_touched", ergo_json_size(result.edges_touched)));
    ergo_json_put(&json, "timing_ms", ergo_timing_json(request, search_seconds));
    return json;
}

static void release_ask(ergo_request *request)
{
    const ask_state *state = request->state;
    ergo_graph_free(state->own_graph);
    ergo_graph_free(state->job.widened);
    ergo_file_cache_release(request->service->file_cache, state->cached);
}

const ergo_endpoint ergo_ask_endpoint = {
    .state_size = sizeof(ask_state),
    .takes_files = true,
    .read = read_ask,
    .prepare = prepare_ask,
    .again = continue_ask,
    .answer = answer_ask,
    .release = release_ask,
};
