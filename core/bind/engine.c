#include "core/bind/engine.h"

#include "core/bind/layout.h"

static json_t *results_json(const ergo_choice_job *job)
{
    json_t *options = json_array();
    for (size_t i = 0; i < job->layout.n_options; i++) {
        const ergo_option_result *result = &job->options[i];
        const ergo_analysis *analysis = &job->layout.options[i].analysis;
        const size_t n = analysis->logical.units.count, m = analysis->syntax.units.count;
        json_array_append_new(
            options,
            json_pack("{sfsfsososo}", "logit", (double)result->logit, "gate", (double)result->gate,
                      "logical", ergo_bind_floats(result->attention[ERGO_LOGICAL], n * n), "syntax",
                      ergo_bind_floats(result->attention[ERGO_SYNTAX], m * m), "question",
                      ergo_bind_floats(result->question_attention, n)));
    }
    return options;
}

static ergo_status choose(ergo_arena *arena, const ergo_choice_model *model,
                          ergo_choice_runner *runner, const json_t *rows, json_t **reply,
                          ergo_error *err)
{
    const size_t count = json_array_size(rows);
    ergo_choice_job *jobs = ERGO_NEW(arena, ergo_choice_job, count);
    ergo_choice_job **batch = ERGO_NEW(arena, ergo_choice_job *, count);
    if (!jobs || !batch)
        return ergo_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const ergo_choice_request request = ergo_bind_choice_request(json_array_get(rows, i));
        batch[i] = &jobs[i];
        ERGO_TRY(ergo_choice_prepare(model, arena, &request, batch[i], err));
    }
    ERGO_TRY(ergo_choice_run(runner, batch, count, NULL, err));
    *reply = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(*reply, results_json(&jobs[i]));
    return ERGO_OK;
}

char *ergo_bind_choose(const ergo_choice_model *model, ergo_choice_runner *runner, const char *rows)
{
    ergo_arena arena = {0};
    ergo_error err = {0};
    json_t *root = json_loads(rows, 0, NULL), *reply = NULL;
    choose(&arena, model, runner, root, &reply, &err);
    json_decref(root);
    return ergo_bind_reply(&arena, reply, &err);
}
