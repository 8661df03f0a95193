/* The whole multiple-choice model, on the seeded fixture. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/file.h"
#include "core/choice/choice.h"
#include "kernels/ops.h"

typedef struct {
    ergo_arena arena;
    ergo_choice_model *model;
    ergo_device *device;
    ergo_choice_runner *runner;
    json_t *cases;
} engine;

static ergo_error err;

static void succeed(ergo_status status)
{
    if (status != ERGO_OK)
        fail_msg("%s", err.message);
}

static engine start(const char *kernels, size_t max_batch_tokens)
{
    engine e = {0};
    succeed(ergo_file_read_json("tests/fixtures/v1/choice/expected.json", &e.cases, &err));
    succeed(ergo_choice_model_load("tests/fixtures/v1/choice", NULL, &e.model, &err));
    succeed(ergo_device_open(&(ergo_device_options){.kernels = kernels, .threads = 2}, &e.device,
                             &err));
    succeed(ergo_choice_runner_create(e.model, e.device, max_batch_tokens, &e.runner, &err));
    return e;
}

static void stop(engine *e)
{
    ergo_choice_runner_free(e->runner);
    ergo_device_close(e->device);
    ergo_choice_model_free(e->model);
    ergo_arena_free(&e->arena);
    json_decref(e->cases);
}

static ergo_choice_job *prepare(engine *e, const ergo_choice_request *request)
{
    ergo_choice_job *job = ERGO_NEW(&e->arena, ergo_choice_job, 1);
    succeed(ergo_choice_prepare(e->model, &e->arena, request, job, &err));
    return job;
}

static ergo_choice_job *prepare_case(engine *e, size_t index)
{
    ergo_choice_request request = {0};
    json_t *options;
    assert_int_equal(json_unpack(json_array_get(e->cases, index), "{ssssso}", "context",
                                 &request.context, "question", &request.question, "options",
                                 &options),
                     0);
    for (; request.n_options < json_array_size(options); request.n_options++)
        request.options[request.n_options] =
            json_string_value(json_array_get(options, request.n_options));
    return prepare(e, &request);
}

static void expect_values(const json_t *result, const char *key, const float *got, size_t count)
{
    const json_t *wanted = json_object_get(result, key);
    assert_int_equal(json_is_array(wanted) ? json_array_size(wanted) : 1, count);
    for (size_t i = 0; i < count; i++) {
        const double value =
            json_number_value(json_is_array(wanted) ? json_array_get(wanted, i) : wanted);
        if (!(fabs((double)got[i] - value) <= 2e-5))
            fail_msg("%s[%zu] is %g, not %g", key, i, (double)got[i], value);
    }
}

static void expect_case(const engine *e, size_t index, const ergo_choice_job *job)
{
    const json_t *results = json_object_get(json_array_get(e->cases, index), "results");
    const ergo_option_result *best = &job->options[job->answer];
    float total = 0;
    for (size_t i = 0; i < job->layout.n_options; i++) {
        const json_t *result = json_array_get(results, i);
        const ergo_option_result *got = &job->options[i];
        const ergo_analysis *analysis = &job->layout.options[i].analysis;
        const size_t n = analysis->logical.units.count, m = analysis->syntax.units.count;
        expect_values(result, "logit", &got->logit, 1);
        expect_values(result, "gate", &got->gate, 1);
        expect_values(result, "logical", got->attention[ERGO_LOGICAL], n * n);
        expect_values(result, "syntax", got->attention[ERGO_SYNTAX], m * m);
        expect_values(result, "question", got->question_attention, n);
        assert_true(got->logit <= best->logit);
        assert_true(fabsf(got->probability - best->probability * expf(got->logit - best->logit)) <=
                    1e-6f);
        total += got->probability;
    }
    assert_true(fabsf(total - 1) <= 1e-6f);
}

static void every_back_end_matches_pytorch(void **state)
{
    (void)state;
    for (size_t b = 0; b < ERGO_HOST_BACKENDS; b++) {
        if (!ergo_host_backends[b]->available())
            continue;
        engine e = start(ergo_host_backends[b]->name, 512);
        assert_int_equal(json_array_size(e.cases), 3);
        for (size_t i = 0; i < 3; i++) {
            ergo_choice_job *job = prepare_case(&e, i);
            succeed(ergo_choice_run(e.runner, &job, 1, NULL, &err));
            expect_case(&e, i, job);
        }
        stop(&e);
    }
}

typedef struct {
    engine *e;
    ergo_choice_runner *other;
    size_t calls;
} interruption;

static void interrupt(void *context)
{
    interruption *in = context;
    ergo_choice_job *job = prepare_case(in->e, 2);
    succeed(ergo_choice_run(in->other, &job, 1, NULL, &err));
    expect_case(in->e, 2, job);
    in->calls++;
}

/* With a budget of 1 the head takes the batch in several groups, and with 4096 in one. */
static void a_batch_or_a_pause_changes_nothing(void **state)
{
    (void)state;
    static const size_t order[] = {1, 2, 0, 2, 1}, budgets[] = {1, 4096};
    for (size_t b = 0; b < ERGO_COUNT(budgets); b++) {
        engine e = start(NULL, budgets[b]);
        interruption in = {.e = &e};
        succeed(ergo_choice_runner_create(e.model, e.device, 1, &in.other, &err));
        ergo_choice_job *jobs[ERGO_COUNT(order)];
        for (size_t j = 0; j < ERGO_COUNT(order); j++)
            jobs[j] = prepare_case(&e, order[j]);
        succeed(ergo_choice_run(e.runner, jobs, ERGO_COUNT(order), &(ergo_pause){interrupt, &in},
                                &err));
        assert_true(b ? in.calls == 9 : in.calls > 9); /* Three in each of three layers. */
        for (size_t j = 0; j < ERGO_COUNT(order); j++) {
            ergo_choice_job *alone = prepare_case(&e, order[j]);
            succeed(ergo_choice_run(e.runner, &alone, 1, NULL, &err));
            expect_case(&e, order[j], jobs[j]);
            for (size_t i = 0; i < alone->layout.n_options; i++)
                assert_true(alone->options[i].logit == jobs[j]->options[i].logit);
        }
        ergo_choice_runner_free(in.other);
        stop(&e);
    }
}

static const char *repeated(engine *e, const char *text, size_t times)
{
    ergo_chars chars = {0};
    while (times--)
        ergo_chars_put(&e->arena, &chars, text);
    return ergo_chars_text(&chars);
}

static void the_largest_questions_run(void **state)
{
    (void)state;
    static const size_t sizes[][3] = {{400, 1, 1}, {0, 1, 250}, {0, 250, 1}, {0, 125, 125}};
    engine e = start(NULL, 1);
    for (size_t s = 0; s < ERGO_COUNT(sizes); s++) {
        ergo_choice_request request = {repeated(&e, " a;", sizes[s][0]),
                                       repeated(&e, " a;", sizes[s][1]), .truncate = true};
        while (request.n_options < ERGO_MAX_OPTIONS)
            request.options[request.n_options++] = repeated(&e, " a;", sizes[s][2]);
        ergo_choice_job *job = prepare(&e, &request);
        assert_in_range(job->cost, 8000, 8192);
        succeed(ergo_choice_run(e.runner, &job, 1, NULL, &err));
        for (size_t i = 0; i < ERGO_MAX_OPTIONS; i++)
            assert_true(fabsf(job->options[i].probability - 1.0f / 16) <= 1e-6f);
        ergo_choice_job *twice[] = {job, job};
        assert_int_equal(ergo_choice_run(e.runner, twice, 2, NULL, &err), ERGO_TOO_LONG);
    }
    stop(&e);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_matches_pytorch),
        cmocka_unit_test(a_batch_or_a_pause_changes_nothing),
        cmocka_unit_test(the_largest_questions_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
