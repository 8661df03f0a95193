#include "server/service/runners.h"

#include <math.h>

#include "core/choice/choice.h"
#include "core/nn/conve.h"
#include "core/nn/reader.h"
#include "server/service/scheduler.h"

/* ‖got − wanted‖ over ‖wanted‖, or over 1 if that is more. */
static double relative_error(const float *got, const float *wanted, size_t count)
{
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        error += pow((double)got[i] - (double)wanted[i], 2);
        size += pow((double)wanted[i], 2);
    }
    return sqrt(error / fmax(size, 1));
}

static ergo_status create_chooser(const void *model, ergo_device *device, size_t max_batch_tokens,
                                  const void *first, void **out, ergo_error *err)
{
    ergo_choice_runner *runner;
    ERGO_TRY(first ? ergo_choice_runner_twin(first, device, &runner, err)
                   : ergo_choice_runner_create(model, device, max_batch_tokens, &runner, err));
    *out = runner;
    return ERGO_OK;
}

static void release_chooser(void *runner)
{
    ergo_choice_runner_free(runner);
}

static ergo_status run_choices(void *runner, void *const *jobs, size_t n_jobs,
                               const ergo_pause *pause, ergo_error *err)
{
    ergo_choice_job *typed[ERGO_MAX_BATCH_JOBS];
    for (size_t i = 0; i < n_jobs; i++)
        typed[i] = jobs[i];
    return ergo_choice_run(runner, typed, n_jobs, pause, err);
}

static const ergo_choice_request trial_questions[ERGO_LONGEST_TRIAL] = {
    {"", "a", {"a", "b"}, 2, .truncate = true},
    {"The ferry sails only if the fog lifts. Unless the ferry sails, the mail stays on the island, "
     "and if the mail stays, the shop cannot pay its supplier. The supplier delivers flour "
     "whenever "
     "it is paid; otherwise the baker must close, because no other boat carries flour in winter. "
     "Although the harbour master expected a clear morning, the fog did not lift all week. "
     "However, "
     "the baker has not closed, since she had stored twelve sacks in the autumn. Therefore, some "
     "of "
     "the islanders conclude that the ferry is not needed at all.",
     "Which of the following most weakens the islanders' conclusion?",
     {"The stored flour will run out within a month.", "Fog is rare.",
      "If the mail arrives, the shop pays, but the baker does not buy from the shop.",
      "The harbour master is often wrong."},
     4,
     .truncate = true},
    {"Owls hunt at night.",
     "So?",
     {"Mice hide.", "No.", "Some birds see in the dark."},
     3,
     .truncate = true},
    {"",
     "Which is a number?",
     {"Nine", "Tin", "Vine", "Sign", "A line of pines"},
     5,
     .truncate = true},
    {"If it snows, school ends early. It did not snow.",
     "What follows?",
     {"School ended early.", "Nothing about school."},
     2,
     .truncate = true},
};

/* The long passage over and over, to be cut at the model's limit. */
static ergo_choice_request longest_question(ergo_arena *arena)
{
    const char *text = trial_questions[1].context;
    ergo_choice_request request = trial_questions[0];
    request.context =
        ergo_arena_format(arena, "%s %s %s %s %s %s", text, text, text, text, text, text);
    return request;
}

static ergo_status make_trial_question(const void *model, ergo_arena *arena, size_t which,
                                       void **out, size_t *cost, ergo_error *err)
{
    ergo_choice_job *job = ERGO_NEW(arena, ergo_choice_job, 1);
    if (!job)
        return ergo_fail_memory(err);
    const ergo_choice_request request =
        which == ERGO_LONGEST_TRIAL ? longest_question(arena) : trial_questions[which];
    ergo_status status = ergo_choice_prepare(model, arena, &request, job, err);
    if (status == ERGO_TOO_LONG) /* An encoder of very few positions. */
        status = ergo_choice_prepare(model, arena, &trial_questions[0], job, err);
    *out = job;
    *cost = job->cost;
    return status;
}

static double choice_distance(const void *model, const void *job, const void *wanted)
{
    (void)model;
    const ergo_choice_job *a = job, *b = wanted;
    double most = 0;
    for (size_t i = 0; i < a->layout.n_options; i++) {
        const ergo_option_result *x = &a->options[i], *y = &b->options[i];
        const ergo_analysis *graphs = &a->layout.options[i].analysis;
        const size_t n = graphs->logical.units.count, m = graphs->syntax.units.count;
        const double errors[] = {
            relative_error(&x->logit, &y->logit, 1),
            relative_error(&x->gate, &y->gate, 1),
            relative_error(x->attention[ERGO_LOGICAL], y->attention[ERGO_LOGICAL], n * n),
            relative_error(x->attention[ERGO_SYNTAX], y->attention[ERGO_SYNTAX], m * m),
            relative_error(x->question_attention, y->question_attention, n),
        };
        for (size_t e = 0; e < ERGO_COUNT(errors); e++)
            most = fmax(most, errors[e]);
    }
    return most;
}

const ergo_runner_kind ergo_choice_runners = {create_chooser, release_chooser, run_choices,
                                              make_trial_question, choice_distance};

static ergo_status create_reader(const void *model, ergo_device *device, size_t max_batch_tokens,
                                 const void *first, void **out, ergo_error *err)
{
    ergo_reader *reader;
    ERGO_TRY(first ? ergo_reader_twin(first, device, &reader, err)
                   : ergo_reader_create(model, device, max_batch_tokens, &reader, err));
    *out = reader;
    return ERGO_OK;
}

static void release_reader(void *reader)
{
    ergo_reader_free(reader);
}

static ergo_status run_readings(void *reader, void *const *jobs, size_t n_jobs,
                                const ergo_pause *pause, ergo_error *err)
{
    (void)pause;
    ergo_encoder_job *typed[ERGO_MAX_BATCH_JOBS];
    for (size_t i = 0; i < n_jobs; i++)
        typed[i] = jobs[i];
    return ergo_reader_run(reader, typed, n_jobs, err);
}

/* Tokens from all over the vocabulary, in their frame. */
static ergo_status make_trial_reading(const void *model, ergo_arena *arena, size_t which,
                                      void **out, size_t *cost, ergo_error *err)
{
    static const size_t lengths[ERGO_TRIALS] = {2, 131, 9, 70, 33, SIZE_MAX};
    const ergo_model_info *info = ergo_model_describe(model);
    const ergo_framing *framing = ergo_tokenizer_framing(ergo_model_tokenizer(model));
    const size_t count = ERGO_MIN(lengths[which], info->max_tokens);
    ergo_encoder_job *job = ERGO_NEW(arena, ergo_encoder_job, 1);
    uint32_t *ids = ERGO_NEW(arena, uint32_t, count), *types = ERGO_NEW(arena, uint32_t, count);
    float *states = ERGO_NEW(arena, float, (info->width * count));
    if (!job || !ids || !types || !states)
        return ergo_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)((i + count) * 7919 % framing->vocabulary);
    ids[0] = framing->cls;
    ids[count - 1] = framing->sep;
    *job = (ergo_encoder_job){.n_tokens = count, .ids = ids, .types = types, .states = states};
    *out = job;
    *cost = count;
    return ERGO_OK;
}

static double reading_distance(const void *model, const void *job, const void *wanted)
{
    const ergo_encoder_job *a = job, *b = wanted;
    const size_t width = ergo_model_describe(model)->width;
    double most = 0;
    for (size_t at = 0; at < a->n_tokens * width; at += width)
        most = fmax(most, relative_error(a->states + at, b->states + at, width));
    return most;
}

const ergo_runner_kind ergo_reading_runners = {create_reader, release_reader, run_readings,
                                               make_trial_reading, reading_distance};

static ergo_status create_scorer(const void *model, ergo_device *device, size_t max_batch_tokens,
                                 const void *first, void **out, ergo_error *err)
{
    (void)max_batch_tokens;
    ergo_scorer *scorer;
    ERGO_TRY(ergo_scorer_create(model, device, first, &scorer, err));
    *out = scorer;
    return ERGO_OK;
}

static void release_scorer(void *scorer)
{
    ergo_scorer_free(scorer);
}

static ergo_status run_scorings(void *scorer, void *const *jobs, size_t n_jobs,
                                const ergo_pause *pause, ergo_error *err)
{
    (void)pause;
    for (size_t i = 0; i < n_jobs; i++)
        ERGO_TRY(ergo_scorer_run(scorer, jobs[i], err));
    return ERGO_OK;
}

static ergo_status make_trial_scoring(const void *model, ergo_arena *arena, size_t which,
                                      void **out, size_t *cost, ergo_error *err)
{
    const ergo_embeddings *e = model;
    const uint32_t entities = ergo_names_count(&e->entities);
    ergo_scoring_job *job = ERGO_NEW(arena, ergo_scoring_job, 1);
    float *logits = ERGO_NEW(arena, float, (which + 1) * entities);
    if (!job || !logits)
        return ergo_fail_memory(err);
    *job = (ergo_scoring_job){.count = which + 1, .logits = logits};
    for (uint32_t i = 0; i < job->count; i++) {
        job->entities[i] = (i + (uint32_t)which) * 7919 % entities;
        job->roles[i] = i % (2 * ergo_names_count(&e->relations));
    }
    *out = job;
    *cost = (size_t)ERGO_SCORING_COST * ERGO_MAX_QUERIES; /* Few at once, as logits are many. */
    return ERGO_OK;
}

static double scoring_distance(const void *model, const void *job, const void *wanted)
{
    const ergo_scoring_job *a = job, *b = wanted;
    const ergo_embeddings *e = model;
    return relative_error(a->logits, b->logits, a->count * ergo_names_count(&e->entities));
}

const ergo_runner_kind ergo_scoring_runners = {create_scorer, release_scorer, run_scorings,
                                               make_trial_scoring, scoring_distance};
