/* A batch of questions, from tokens to probabilities.
 *
 * In the shared layers a question is its layout: one prefix, which sees only itself, and then the
 * options, each of which sees the prefix and itself. If layers remain, each option then gets a copy
 * of the prefix, and attention within the two is full.
 *
 * An encoder that has drafts uses them first. A question whose best two options then lie within
 * rounding of each other is run again, exactly. */
#include "core/choice/choice.h"

#include <math.h>
#include <stdlib.h>

#include "core/choice/head.h"
#include "core/nn/encoder.h"

enum { MAX_WIDTH = 1 << 14 };

/* A lead, in logits, that a draft pass seldom gets the wrong way round. */
static const float SAFE_LEAD = 0.1f;

struct ergo_choice_model {
    ergo_model *base;
    ergo_head_sizes sizes;
    size_t shared_layers, layers, max_tokens;
    double delta;
};

struct ergo_choice_runner {
    const ergo_choice_model *model;
    ergo_holdings holdings;
    ergo_encoder *encoder;
    size_t max_batch_tokens, max_rows;
    ergo_lists lists;
    ergo_head *head;
    ergo_head_load limits;
    ergo_head_option *group;  /* [limits.options] */
    ergo_choice_job **picked; /* [max_rows] Those of a batch that one pass takes. */
};

static ergo_status read_sizes(ergo_choice_model *model, ergo_error *err)
{
    const ergo_model *base = model->base;
    const ergo_model_info *info = ergo_model_describe(base);
    ergo_head_sizes *s = &model->sizes;
    s->width = info->width;
    model->layers = info->layers;
    model->max_tokens = ERGO_MIN(info->max_tokens, (size_t)ERGO_MAX_CHOICE_TOKENS);
    ERGO_TRY(ergo_model_size(base, "shared_layers", 0, MAX_WIDTH, &model->shared_layers, err));
    model->shared_layers = ERGO_MIN(model->shared_layers, model->layers);
    ERGO_TRY(ergo_model_size(base, "graph_width", 1, MAX_WIDTH, &s->graph_width, err));
    ERGO_TRY(ergo_model_size(base, "graph_heads", 1, s->graph_width, &s->graph_heads, err));
    ERGO_TRY(ergo_model_size(base, "graph_layers", 1, 256, &s->graph_layers, err));
    ERGO_TRY(
        ergo_model_size(base, "graph_feed_forward", 1, MAX_WIDTH, &s->graph_feed_forward, err));
    ERGO_TRY(ergo_model_size(base, "unit_positions", 1, MAX_WIDTH, &s->unit_positions, err));
    ERGO_TRY(ergo_model_size(base, "score_width", 1, MAX_WIDTH, &s->score_width, err));
    return ergo_model_number(base, "delta", 0, 1, &model->delta, err);
}

ergo_status ergo_choice_model_load(const char *path, const ergo_hub_options *hub,
                                   ergo_choice_model **out, ergo_error *err)
{
    ergo_choice_model *model = calloc(1, sizeof *model);
    *out = NULL;
    if (!model)
        return ergo_fail_memory(err);
    ergo_status status = ergo_model_open(path, "choice", hub, &model->base, err);
    if (status == ERGO_OK)
        status = read_sizes(model, err);
    if (status == ERGO_OK)
        *out = model;
    else
        ergo_choice_model_free(model);
    return status;
}

void ergo_choice_model_free(ergo_choice_model *model)
{
    if (model)
        ergo_model_close(model->base);
    free(model);
}

const ergo_model_info *ergo_choice_model_describe(const ergo_choice_model *model)
{
    return ergo_model_describe(model->base);
}

size_t ergo_choice_shared_layers(const ergo_choice_model *model)
{
    return model->shared_layers;
}

static bool copies_prefix(const ergo_choice_model *model)
{
    return model->shared_layers < model->layers;
}

ergo_status ergo_choice_prepare(const ergo_choice_model *model, ergo_arena *arena,
                                const ergo_choice_request *request, ergo_choice_job *job,
                                ergo_error *err)
{
    *job = (ergo_choice_job){.is_exact = request->is_exact};
    const ergo_choice_layout *layout = &job->layout;
    ERGO_TRY(ergo_choice_lay_out(arena, ergo_model_tokenizer(model->base), request,
                                 model->max_tokens, (float)model->delta, &job->layout, err));
    job->cost = layout->ids.count;
    if (copies_prefix(model))
        job->cost += (layout->n_options - 1) * layout->n_prefix;
    for (size_t i = 0; i < layout->n_options; i++)
        for (int b = 0; b < ERGO_BRANCHES; b++) {
            /* Tokens do not bound units: WordPiece gives none for a word that is only marks. */
            const size_t units = ergo_branch_graph(&layout->options[i].analysis, b)->units.count;
            if (units > ERGO_MAX_UNITS)
                return ergo_fail_at(err, ERGO_TOO_LONG, "/context",
                                    "context and option %zu have %zu units; the limit is %d", i,
                                    units, ERGO_MAX_UNITS);
            job->options[i].attention[b] = ERGO_NEW(arena, float, units *units);
            if (b == ERGO_LOGICAL)
                job->options[i].question_attention = ERGO_NEW(arena, float, units);
        }
    return ergo_arena_check(arena, err);
}

static ergo_status create(const ergo_choice_model *model, ergo_device *device,
                          size_t max_batch_tokens, const ergo_holdings *lender,
                          ergo_choice_runner **out, ergo_error *err)
{
    ergo_choice_runner *runner = calloc(1, sizeof *runner);
    *out = NULL;
    if (!runner)
        return ergo_fail_memory(err);
    ergo_loader loader =
        ergo_loader_begin(model->base, device, max_batch_tokens, &runner->holdings, err);
    loader.lender = lender;
    runner->model = model;
    runner->max_batch_tokens = max_batch_tokens;
    runner->max_rows = ERGO_MAX(max_batch_tokens, ERGO_MAX_OPTIONS * model->max_tokens);
    runner->limits = ergo_head_limits(max_batch_tokens);
    runner->head = ergo_head_create(&loader, &model->sizes, &runner->limits);
    runner->group = ergo_reserve_host(&loader, runner->limits.options, sizeof *runner->group);
    runner->picked = ergo_reserve_host(&loader, runner->max_rows, sizeof(ergo_choice_job *));
    runner->encoder = ergo_encoder_load(&loader, runner->max_rows);
    /* Four lists of rows, and two of segments, each of which has three rows or more. */
    runner->lists = ergo_reserve_lists(&loader, ergo_encoder_rows(device, runner->max_rows) *
                                                    (4 * sizeof(uint32_t) + sizeof(ergo_segment)));
    const ergo_status status = ergo_loader_end(&loader);
    if (status == ERGO_OK)
        *out = runner;
    else
        ergo_choice_runner_free(runner);
    return status;
}

ergo_status ergo_choice_runner_create(const ergo_choice_model *model, ergo_device *device,
                                      size_t max_batch_tokens, ergo_choice_runner **out,
                                      ergo_error *err)
{
    return create(model, device, max_batch_tokens, NULL, out, err);
}

ergo_status ergo_choice_runner_twin(const ergo_choice_runner *first, ergo_device *device,
                                    ergo_choice_runner **out, ergo_error *err)
{
    return create(first->model, device, first->max_batch_tokens, &first->holdings, out, err);
}

void ergo_choice_runner_free(ergo_choice_runner *runner)
{
    if (runner)
        ergo_holdings_release(&runner->holdings);
    free(runner);
}

/* A batch, as the encoder's mirrored lists. Counts grow as questions are added. */
typedef struct {
    ergo_encoder_input input;
    ergo_segments shared, apart; /* Before and after the prefix is copied. */
    uint32_t *copies;            /* The row that each row comes from when it is. */
    uint32_t rows, n_shared, n_apart, n_copies;
} batch;

static void add_shared(const ergo_encoder *encoder, batch *b, const ergo_choice_layout *layout)
{
    const ergo_span prefix = {b->rows, layout->n_prefix};
    b->shared.items[b->n_shared++] = (ergo_segment){.queries = prefix, .keys = prefix};
    for (size_t i = 0; i < layout->n_options; i++) {
        const ergo_range tokens = layout->options[i].tokens;
        const ergo_span own = {prefix.first + tokens.first, tokens.count};
        b->shared.items[b->n_shared++] =
            (ergo_segment){.queries = own, .prefix = prefix, .keys = own};
    }
    for (size_t i = 0; i < layout->ids.count; i++)
        ergo_encoder_put(encoder, &b->input, b->rows++, layout->ids.items[i],
                         layout->positions.items[i], layout->types.items[i]);
}

static void add_copies(batch *b, const ergo_choice_layout *layout)
{
    for (size_t i = 0; i < layout->n_options; i++) {
        const ergo_range tokens = layout->options[i].tokens;
        const ergo_span all = {b->n_copies, layout->n_prefix + tokens.count};
        b->apart.items[b->n_apart++] = (ergo_segment){.queries = all, .keys = all};
        for (uint32_t t = 0; t < layout->n_prefix; t++)
            b->copies[b->n_copies++] = b->rows + t;
        for (uint32_t t = 0; t < tokens.count; t++)
            b->copies[b->n_copies++] = b->rows + tokens.first + t;
    }
}

static void encode(ergo_choice_runner *runner, ergo_care care, ergo_choice_job *const *jobs,
                   size_t n_jobs, const ergo_pause *pause)
{
    const ergo_choice_model *model = runner->model;
    size_t rows = 0, cost = 0, options = 0;
    for (size_t j = 0; j < n_jobs; j++) {
        rows += jobs[j]->layout.ids.count;
        options += jobs[j]->layout.n_options;
        cost += jobs[j]->cost;
    }
    ergo_lists *lists = &runner->lists;
    lists->used = 0;
    const size_t copied_rows = ergo_encoder_rows(runner->holdings.device, cost);
    batch b = {.input = ergo_encoder_list_tokens(runner->encoder, lists, rows)};
    b.shared = ergo_encoder_list_segments(runner->encoder, lists, n_jobs + options);
    if (copies_prefix(model)) {
        b.apart = ergo_encoder_list_segments(runner->encoder, lists, options);
        b.copies = ERGO_LIST_ROWS(lists, cost, copied_rows);
    }
    for (size_t j = 0; j < n_jobs; j++) {
        if (copies_prefix(model))
            add_copies(&b, &jobs[j]->layout);
        add_shared(runner->encoder, &b, &jobs[j]->layout);
    }

    ERGO_DO(runner->holdings.device, mirror_send, lists->bytes, lists->used);
    ergo_encoder_embed(runner->encoder, &b.input);
    ergo_encoder_run(runner->encoder, care, 0, model->shared_layers, b.shared, pause);
    if (copies_prefix(model)) {
        ergo_encoder_select(runner->encoder, b.copies, copied_rows);
        ergo_encoder_run(runner->encoder, care, model->shared_layers, model->layers, b.apart,
                         pause);
    }
    ergo_device_submit(runner->holdings.device); /* The head is planned while the encoder runs. */
}

/* Option `i` of a job whose states start at `row`. */
static ergo_head_option place_option(const ergo_choice_model *model, ergo_choice_job *job, size_t i,
                                     uint32_t row)
{
    const ergo_choice_layout *layout = &job->layout;
    const uint32_t copied = copies_prefix(model) ? (uint32_t)i * layout->n_prefix : 0;
    const uint32_t own = row + copied + layout->options[i].tokens.first;
    return (ergo_head_option){.question = layout,
                              .layout = &layout->options[i],
                              .result = &job->options[i],
                              .prefix_row = copies_prefix(model) ? own - layout->n_prefix : row,
                              .option_row = own};
}

static ergo_status score(ergo_choice_runner *runner, ergo_choice_job *const *jobs, size_t n_jobs,
                         const ergo_pause *pause, ergo_error *err)
{
    const ergo_tensor states = ergo_encoder_states(runner->encoder);
    ergo_head_load load = {0};
    for (size_t j = 0, row = 0; j < n_jobs; row += jobs[j++]->cost)
        for (size_t i = 0; i < jobs[j]->layout.n_options; i++) {
            const ergo_head_option option = place_option(runner->model, jobs[j], i, (uint32_t)row);
            if (!ergo_head_admit(&load, &option, &runner->limits)) {
                ERGO_TRY(ergo_head_run(runner->head, states, runner->group, &load, err));
                ergo_pause_now(pause);
                load = (ergo_head_load){0};
                ergo_head_admit(&load, &option, &runner->limits); /* Any one fits alone. */
            }
            runner->group[load.options - 1] = option;
        }
    return ergo_head_run(runner->head, states, runner->group, &load, err);
}

static void choose(ergo_choice_job *job)
{
    ergo_option_result *options = job->options;
    const size_t count = job->layout.n_options;
    job->answer = 0;
    for (size_t i = 1; i < count; i++)
        if (options[i].logit > options[job->answer].logit)
            job->answer = i;
    double weights[ERGO_MAX_OPTIONS], total = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = exp((double)options[i].logit - (double)options[job->answer].logit);
        total += weights[i];
    }
    for (size_t i = 0; i < count; i++)
        options[i].probability = (float)(weights[i] / total);
}

static bool is_close(const ergo_choice_job *job)
{
    for (size_t i = 0; i < job->layout.n_options; i++)
        if (i != job->answer && job->options[job->answer].logit - job->options[i].logit < SAFE_LEAD)
            return true;
    return false;
}

static ergo_status run_pass(ergo_choice_runner *runner, ergo_care care,
                            ergo_choice_job *const *jobs, size_t n_jobs, const ergo_pause *pause,
                            ergo_error *err)
{
    if (!n_jobs)
        return ERGO_OK;
    encode(runner, care, jobs, n_jobs, pause);
    ERGO_TRY(score(runner, jobs, n_jobs, pause, err));
    for (size_t j = 0; j < n_jobs; j++)
        choose(jobs[j]);
    return ERGO_OK;
}

ergo_status ergo_choice_run(ergo_choice_runner *runner, ergo_choice_job *const *jobs, size_t n_jobs,
                            const ergo_pause *pause, ergo_error *err)
{
    size_t cost = 0, count = 0;
    for (size_t j = 0; j < n_jobs; j++)
        cost += jobs[j]->cost;
    if (cost > runner->max_rows)
        return ergo_fail(err, ERGO_TOO_LONG, "a batch has %zu tokens; there is room for %zu", cost,
                         runner->max_rows);
    if (!ergo_encoder_has_drafts(runner->encoder))
        return run_pass(runner, ERGO_EXACT_PASS, jobs, n_jobs, pause, err);
    for (size_t j = 0; j < n_jobs; j++)
        if (!jobs[j]->is_exact)
            runner->picked[count++] = jobs[j];
    ERGO_TRY(run_pass(runner, ERGO_DRAFT_PASS, runner->picked, count, pause, err));
    count = 0;
    for (size_t j = 0; j < n_jobs; j++)
        if (jobs[j]->is_exact || is_close(jobs[j]))
            runner->picked[count++] = jobs[j];
    return run_pass(runner, ERGO_EXACT_PASS, runner->picked, count, pause, err);
}
