/* POST /v1/multiple-choice */
#include "core/base/clock.h"
#include "core/choice/influence.h"
#include "server/api/endpoint.h"
#include "server/api/json.h"
#include "server/api/proof.h"
#include "server/api/units.h"

#include <float.h>

#define NO_TARGET SIZE_MAX

typedef struct {
    const ergo_entry *model;
    ergo_choice_request question;
    size_t explain, target;
    bool wants_influence, wants_proof;
    ergo_choice_job job;
    ergo_influence *influence;             /* NULL unless it is wanted. */
    double queue_seconds, compute_seconds; /* Over all passes so far. */
    ergo_prove_request to_prove;
    ergo_proved proved;
    size_t answer;
} choice_state;

static bool read_options(const ergo_fields *fields, ergo_choice_request *out)
{
    json_t *options;
    if (!ergo_field_array(fields, "options", ERGO_REQUIRED, ERGO_MIN_OPTIONS, ERGO_MAX_OPTIONS,
                          &options))
        return false;
    out->n_options = json_array_size(options);
    for (size_t i = 0; i < out->n_options; i++) {
        const json_t *option = json_array_get(options, i);
        out->options[i] = json_string_value(option);
        if (!out->options[i])
            return ergo_refuse_type(fields->problem,
                                    ergo_arena_format(fields->arena, "/options/%zu", i), option,
                                    "a string");
    }
    return true;
}

static bool read_choice(ergo_request *request, const ergo_fields *fields)
{
    static const char *const known[] = {"context", "question", "options",  "explain",
                                        "target",  "model",    "truncate", "influence",
                                        "prove",   "id",       NULL};
    const ergo_entries *models = &request->service->catalog.models;
    choice_state *state = request->state;
    ergo_choice_request *question = &state->question;
    state->model = &models->items[0];
    state->target = NO_TARGET;
    state->wants_proof = true;
    question->context = "";
    if (!ergo_fields_check(fields, known, ergo_row_fields) ||
        !ergo_field_text(fields, "context", ERGO_OPTIONAL, &question->context) ||
        !ergo_field_text(fields, "question", ERGO_REQUIRED, &question->question) ||
        !read_options(fields, question) ||
        !ergo_field_flag(fields, "truncate", &question->truncate) ||
        !ergo_field_flag(fields, "influence", &state->wants_influence) ||
        !ergo_field_flag(fields, "prove", &state->wants_proof) ||
        !ergo_read_explain(fields, &state->explain) ||
        !ergo_field_size(fields, "target", 0, question->n_options - 1, &state->target) ||
        !ergo_read_entry(fields, "model", models, ERGO_PROBLEM_UNKNOWN_MODEL, &state->model))
        return false;
    if (state->wants_influence && state->explain == ERGO_EXPLAIN_NONE)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, "/influence",
                           "influence is part of an explanation, and explain is \"none\"");
    request->queue = &request->service->model_queues[state->model - models->items];
    return true;
}

static bool set_job(ergo_request *request, ergo_choice_job *job, ergo_status status)
{
    request->work.job = job;
    request->work.cost = job->cost;
    return ergo_succeeded(status, &request->problem);
}

static bool prepare_choice(ergo_request *request)
{
    choice_state *state = request->state;
    ergo_error *err = &request->problem.error;
    state->question.is_exact = state->wants_influence;
    ergo_status status = ergo_choice_prepare(state->model->model, &request->arena, &state->question,
                                             &state->job, err);
    if (status == ERGO_OK && state->wants_influence)
        status = ergo_influence_begin(&request->arena, &state->question, &state->job,
                                      &state->influence, err);
    return set_job(request, &state->job, status);
}

/* Ask the question again without each unit in turn. */
static bool measure_influence(ergo_request *request)
{
    choice_state *state = request->state;
    ergo_influence *influence = state->influence;
    if (!influence)
        return false;
    ergo_work *work = &request->work;
    work->queue_seconds = state->queue_seconds += work->queue_seconds;
    work->compute_seconds = state->compute_seconds += work->compute_seconds;
    if (work->job == &influence->job)
        ergo_influence_record(influence);
    return influence->n_done < influence->n_units &&
           set_job(request, &influence->job,
                   ergo_influence_prepare(state->model->model, influence, &request->problem.error));
}

static void release_choice(ergo_request *request)
{
    const choice_state *state = request->state;
    ergo_influence_end(state->influence);
}

static json_t *square_json(const float *values, size_t side)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < side; i++)
        ergo_json_append(&rows, ergo_json_floats(values + i * side, side));
    return rows;
}

static void add_influence(json_t **logical, const ergo_influence *influence, size_t option)
{
    const json_t *units = json_object_get(*logical, "units");
    for (size_t u = 0; *logical && influence && u < influence->n_units; u++)
        if (json_object_set_new(json_array_get(units, u), "influence",
                                ergo_json_float(influence->falls[u][option])) != 0) {
            json_decref(*logical);
            *logical = NULL;
        }
}

static json_t *explanation_json(ergo_arena *arena, const choice_state *state, size_t option)
{
    const ergo_choice_job *job = &state->job;
    const ergo_analysis *analysis = &job->layout.options[option].analysis;
    const ergo_option_result *result = &job->options[option];
    json_t *graphs[ERGO_BRANCHES] = {
        [ERGO_LOGICAL] = ergo_logical_json(arena, &analysis->logical),
        [ERGO_SYNTAX] = ergo_syntax_json(&analysis->syntax),
    };
    add_influence(&graphs[ERGO_LOGICAL], state->influence, option);
    for (int branch = 0; branch < ERGO_BRANCHES; branch++)
        ergo_json_put(&graphs[branch], "attention",
                      square_json(result->attention[branch],
                                  ergo_branch_graph(analysis, branch)->units.count));
    return json_pack("{so so so so}", "logical", graphs[ERGO_LOGICAL], "syntax",
                     graphs[ERGO_SYNTAX], "gate", ergo_json_float(result->gate),
                     "question_attention",
                     ergo_json_floats(result->question_attention, analysis->logical.units.count));
}

static bool is_proved(const choice_state *state)
{
    return state->wants_proof && state->proved.answer != ERGO_NO_ANSWER;
}

static bool is_ruled_out(const choice_state *state, size_t option)
{
    return is_proved(state) ? option != state->proved.answer
                            : state->wants_proof && state->proved.ruled_out[option];
}

/* Proofs are wrong now and then, so the options that one rules out share a little, equally. The
 * rest keep the proportions that the network gave them. */
static float probability_of(const choice_state *state, size_t option)
{
    const ergo_option_result *results = state->job.options;
    size_t n_out = 0;
    double left = 0;
    for (size_t i = 0; i < state->question.n_options; i++) {
        n_out += is_ruled_out(state, i);
        left += is_ruled_out(state, i) ? 0 : (double)results[i].probability + DBL_MIN;
    }
    if (!n_out)
        return results[option].probability;
    return is_ruled_out(state, option)
               ? (1 - ERGO_PROOF_PROBABILITY) / (float)n_out
               : ERGO_PROOF_PROBABILITY *
                     (float)(((double)results[option].probability + DBL_MIN) / left);
}

static size_t likeliest(const choice_state *state)
{
    size_t best = state->job.answer;
    for (size_t i = 0; i < state->question.n_options; i++)
        best = probability_of(state, i) > probability_of(state, best) ? i : best;
    return best;
}

static json_t *options_json(ergo_arena *arena, const choice_state *state)
{
    const size_t target = state->target == NO_TARGET ? state->answer : state->target;
    json_t *options = json_array();
    for (size_t i = 0; i < state->question.n_options; i++) {
        const ergo_option_result *result = &state->job.options[i];
        json_t *option = json_pack("{si so so}", "index", (int)i, "probability",
                                   ergo_json_float(probability_of(state, i)), "logit",
                                   ergo_json_float(result->logit));
        if (state->wants_proof)
            ergo_json_put(&option, "verdict",
                          json_string(ergo_verdict_name(state->proved.verdicts[i])));
        if (state->explain == ERGO_EXPLAIN_ALL ||
            (state->explain == ERGO_EXPLAIN_ANSWER && i == target))
            ergo_json_put(&option, "explanation", explanation_json(arena, state, i));
        ergo_json_append(&options, option);
    }
    return options;
}

static bool prove(ergo_request *request)
{
    choice_state *state = request->state;
    const ergo_choice_request *question = &state->question;
    state->to_prove = (ergo_prove_request){question->context, question->question, question->options,
                                           question->n_options, request->work.cancelled};
    return ergo_succeeded(
        ergo_prove(&request->arena, &state->to_prove, &state->proved, &request->problem.error),
        &request->problem);
}

static json_t *answer_choice(ergo_request *request)
{
    choice_state *state = request->state;
    const ergo_choice_job *job = &state->job;
    const double start = ergo_now();
    if (state->wants_proof && !prove(request))
        return NULL;
    const double proving_seconds = ergo_now() - start;
    state->answer = likeliest(state);
    json_t *answer = json_pack("{si ss so}", "index", (int)state->answer, "text",
                               state->question.options[state->answer], "probability",
                               ergo_json_float(probability_of(state, state->answer)));
    json_t *reply =
        json_pack("{so ss so}", "answer", answer, "method", is_proved(state) ? "proof" : "model",
                  "options", options_json(&request->arena, state));
    if (is_proved(state))
        ergo_json_put(&reply, "proof",
                      ergo_proof_json(&request->arena, &state->to_prove, &state->proved));
    if (state->wants_proof)
        ergo_json_put(&reply, "logic", ergo_logic_json(&state->to_prove, &state->proved));
    json_t *usage = json_pack("{so sb}", "tokens", ergo_json_size(job->layout.ids.count),
                              "truncated", job->layout.truncated);
    ergo_json_merge(&reply, json_pack("{ss so so}", "model", state->model->name, "usage", usage,
                                      "timing_ms", ergo_timing_json(request, proving_seconds)));
    return reply;
}

const ergo_endpoint ergo_choice_endpoint = {
    .state_size = sizeof(choice_state),
    .read = read_choice,
    .prepare = prepare_choice,
    .again = measure_influence,
    .answer = answer_choice,
    .release = release_choice,
};
