#include "core/bind/asker.h"

#include <math.h>
#include <stdlib.h>

#include "core/ask/findings.h"
#include "core/bind/outcome.h"

struct ergo_asker {
    ergo_policy *policy;
    ergo_device *device;
    ergo_reader *reader;
};

static ergo_status open_parts(ergo_asker *asker, const char *path, ergo_error *err)
{
    ERGO_TRY(ergo_policy_load(path, &(ergo_hub_options){0}, &asker->policy, err));
    ERGO_TRY(ergo_bind_open_device(&asker->device, err));
    return ergo_reader_create(asker->policy->model, asker->device, ERGO_MAX_READ_TOKENS,
                              &asker->reader, err);
}

ergo_status ergo_asker_load(const char *path, ergo_asker **out, ergo_error *err)
{
    ergo_asker *asker = calloc(1, sizeof *asker);
    const ergo_status status = asker ? open_parts(asker, path, err) : ergo_fail_memory(err);
    *out = status == ERGO_OK ? asker : NULL;
    if (!*out)
        ergo_asker_free(asker);
    return status;
}

void ergo_asker_free(ergo_asker *asker)
{
    if (!asker)
        return;
    ergo_reader_free(asker->reader);
    ergo_device_close(asker->device);
    ergo_policy_free(asker->policy);
    free(asker);
}

static json_t *terms_json(ergo_terms terms)
{
    json_t *named = json_object();
    for (size_t i = 0; i < ERGO_CONFIDENCE_TERMS; i++)
        json_object_set_new(named, ergo_term_name(i),
                            json_real(isnan(terms.of[i]) ? 0 : terms.of[i]));
    return named;
}

static json_t *contender_json(ergo_arena *arena, const ergo_ask_job *job, size_t i,
                              const ergo_guesser *guesser)
{
    const ergo_contender *contender = &job->findings->contenders.items[i];
    const ergo_subgraph *g = ergo_state_result(&contender->path->state);
    const ergo_question *q = &job->findings->question;
    json_t *relations = json_array(), *risks = json_array();
    for (size_t s = 0; s < contender->path->state.n_steps; s++) {
        const ergo_action *action = &contender->path->state.steps[s]->made_by;
        float features[ERGO_RISK_FEATURES];
        ergo_risk_features(&contender->path->state, contender->path->records, s, features);
        if (action->op != ERGO_OP_STOP && action->op != ERGO_OP_TAKE)
            json_array_append_new(risks, ergo_bind_floats(features, ERGO_RISK_FEATURES));
        if (ergo_action_has_role(action))
            json_array_append_new(relations, json_string(ergo_action_label(q, action)->caption.id));
    }
    json_t *reply = json_pack(
        "{so so so sf so sb}", "outcome",
        ergo_bind_outcome(&job->findings->env, &contender->path->state, guesser), "risk_features",
        risks, "relations", relations, "probability", (double)contender->probability, "terms",
        terms_json(ergo_contender_terms(job->findings, contender)), "is_yes_or_no",
        g->made_by.op == ERGO_OP_VERIFY);
    json_object_update_new(reply,
                           ergo_bind_reading(arena, q, &contender->path->state, &job->encoding, i));
    return reply;
}

static ergo_status contend(ergo_asker *asker, ergo_arena *arena, const ergo_graph *graph,
                           const ergo_guesser *guesser, const json_t *request, json_t **reply,
                           ergo_error *err)
{
    const ergo_showing showing = ergo_bind_showing(arena, request);
    const ergo_ask_request ask = {.question = ergo_bind_text(json_object_get(request, "question")),
                                  .after = json_object_get(request, "after"),
                                  .today = ergo_bind_today(request),
                                  .showing = &showing};
    ergo_ask_job job;
    ergo_encoder_job *const batch[] = {&job.encoding};
    ERGO_TRY(ergo_ask_prepare(asker->policy, graph, arena, &ask, &job, err));
    ERGO_TRY(ergo_reader_run(asker->reader, batch, 1, err));
    ergo_find_contenders(asker->policy, job.findings, job.encoding.states);
    ERGO_TRY(ergo_contenders_to_verify(asker->policy, job.findings, &job.encoding, err));
    const bool found = job.encoding.n_tokens > 0;
    if (found && json_is_true(json_object_get(request, "judge"))) {
        ERGO_TRY(ergo_reader_run(asker->reader, batch, 1, err));
        ergo_take_verdicts(asker->policy, job.findings, &job.encoding);
    }
    *reply = json_array();
    for (size_t i = 0; found && i <= job.encoding.n_breaks; i++)
        json_array_append_new(*reply, contender_json(arena, &job, i, guesser));
    return ERGO_OK;
}

static json_t *steps_json(const ergo_graph *graph, const ergo_parse *parse)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < parse->steps.count; i++) {
        const ergo_step *step = &parse->steps.items[i];
        json_array_append_new(
            steps, json_pack("{ss sf sf ss?}", "chosen_by", step->chosen_by, "entropy",
                             (double)step->entropy, "risk", (double)step->risk, "relation",
                             step->role == ERGO_NONE
                                 ? NULL
                                 : ergo_graph_relation(graph, step->role)->caption.id));
    }
    return steps;
}

static ergo_status answer(ergo_asker *asker, ergo_arena *arena, const ergo_graph *graph,
                          const ergo_guesser *guesser, const json_t *request, json_t **reply,
                          ergo_error *err)
{
    const ergo_ask_request ask = {.question = ergo_bind_text(json_object_get(request, "question")),
                                  .embeddings = guesser ? guesser->embeddings : NULL};
    ergo_ask_job job;
    ergo_ask_result result;
    ERGO_TRY(ergo_ask_prepare(asker->policy, graph, arena, &ask, &job, err));
    while (ergo_ask_is_waiting(&job)) {
        ERGO_TRY(
            guesser && job.scoring
                ? ergo_scorer_run(guesser->scorer, job.scoring, err)
                : ergo_reader_run(asker->reader, (ergo_encoder_job *[]){&job.encoding}, 1, err));
        ERGO_TRY(ergo_ask_continue(&job, err));
    }
    ERGO_TRY(ergo_ask_conclude(&job, &result, err));
    if (result.outcome == ERGO_ANSWERED || result.outcome == ERGO_EMPTY) {
        const ergo_state *state = &job.findings->contenders.items[0].path->state;
        *reply = ergo_bind_outcome(&job.findings->env, state, guesser);
        json_object_set_new(*reply, "steps", steps_json(graph, &result.best));
        if (json_is_true(json_object_get(request, "orders")))
            json_object_set_new(*reply, "orders",
                                ergo_bind_orders(&job.findings->env, state, guesser));
    } else {
        *reply = json_object();
    }
    json_object_set_new(*reply, "status", json_string(ergo_outcome_name(result.outcome)));
    json_object_set_new(*reply, "edges_searched", json_integer((json_int_t)result.edges_touched));
    return ERGO_OK;
}

static char *reply_to(__typeof__(answer) *make, ergo_asker *asker, const ergo_graph *graph,
                      const ergo_guesser *guesser, const char *request)
{
    ergo_arena arena = {0};
    ergo_error err = {.message = "out of memory"};
    json_t *root = json_loads(request, 0, NULL), *reply = NULL;
    make(asker, &arena, graph, guesser, root, &reply, &err);
    json_decref(root);
    return ergo_bind_reply(&arena, reply, &err);
}

char *ergo_bind_contenders(ergo_asker *asker, const ergo_graph *graph, const ergo_guesser *guesser,
                           const char *request)
{
    return reply_to(contend, asker, graph, guesser, request);
}

char *ergo_bind_answer(ergo_asker *asker, const ergo_graph *graph, const ergo_guesser *guesser,
                       const char *request)
{
    return reply_to(answer, asker, graph, guesser, request);
}
