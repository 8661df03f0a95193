#include "core/nn/reader.h"

#include <stdlib.h>

#include "core/nn/encoder.h"
#include "core/nn/model_parts.h"

struct ergo_reader {
    const ergo_model *model;
    ergo_holdings holdings;
    ergo_encoder *encoder;
    /* The model's marks and then a row of zeros, for jobs that have none. NULL without marks. */
    const ergo_table *marks;
    size_t n_marks, max_rows;
    ergo_lists lists;
};

static void load_marks(ergo_reader *reader, ergo_loader *loader)
{
    const ergo_model *model = reader->model;
    if (loader->status != ERGO_OK || !json_object_get(model->config.root, "marks"))
        return;
    loader->status = ergo_model_size(model, "marks", 1, 4096, &reader->n_marks, loader->err);
    const size_t width = model->info.width;
    float *values = ergo_reserve_host(loader, (reader->n_marks + 1) * width, sizeof *values);
    if (!values)
        return;
    loader->status =
        ergo_model_read(model, "marks.weight", reader->n_marks, width, values, loader->err);
    reader->marks =
        ergo_make_table(loader, &(ergo_stored){values, ERGO_F32, reader->n_marks + 1, width});
}

static ergo_status create(const ergo_model *model, ergo_device *device, size_t max_batch_tokens,
                          const ergo_holdings *lender, ergo_reader **out, ergo_error *err)
{
    ergo_reader *reader = calloc(1, sizeof *reader);
    *out = NULL;
    if (!reader)
        return ergo_fail_memory(err);
    ergo_loader loader = ergo_loader_begin(model, device, max_batch_tokens, &reader->holdings, err);
    loader.lender = lender;
    reader->model = model;
    reader->max_rows = ERGO_MAX(max_batch_tokens, model->info.max_tokens);
    load_marks(reader, &loader);
    reader->encoder = ergo_encoder_load(&loader, reader->max_rows);
    reader->lists = ergo_reserve_lists(
        &loader, ergo_encoder_rows(device, reader->max_rows) *
                     (ERGO_MAX_LOOKUPS * sizeof(uint32_t) + sizeof(ergo_segment)));
    const ergo_status status = ergo_loader_end(&loader);
    if (status == ERGO_OK)
        *out = reader;
    else
        ergo_reader_free(reader);
    return status;
}

ergo_status ergo_reader_create(const ergo_model *model, ergo_device *device,
                               size_t max_batch_tokens, ergo_reader **out, ergo_error *err)
{
    return create(model, device, max_batch_tokens, NULL, out, err);
}

ergo_status ergo_reader_twin(const ergo_reader *first, ergo_device *device, ergo_reader **out,
                             ergo_error *err)
{
    return create(first->model, device, first->max_rows, &first->holdings, out, err);
}

void ergo_reader_free(ergo_reader *reader)
{
    if (reader)
        ergo_holdings_release(&reader->holdings);
    free(reader);
}

static ergo_status check_job(const ergo_reader *reader, const ergo_encoder_job *job,
                             ergo_error *err)
{
    const ergo_model *model = reader->model;
    if (job->n_tokens > model->info.max_tokens)
        return ergo_fail(err, ERGO_TOO_LONG, "a text has %zu tokens; the encoder's limit is %zu",
                         job->n_tokens, model->info.max_tokens);
    for (size_t i = 0; i < job->n_tokens; i++)
        if (job->ids[i] >= model->vocabulary || job->types[i] >= model->types ||
            (job->marks && job->marks[i] >= reader->n_marks))
            return ergo_fail(err, ERGO_INVALID,
                             "token %zu has an id, type or mark that the model lacks", i);
    return ERGO_OK;
}

/* Queue the pass over `rows` tokens in all. */
static void encode(ergo_reader *reader, ergo_encoder_job *const *jobs, size_t n_jobs, size_t rows)
{
    ergo_lists *lists = &reader->lists;
    lists->used = 0;
    ergo_encoder_input input = ergo_encoder_list_tokens(reader->encoder, lists, rows);
    uint32_t *marks = ERGO_LIST_PADDED(lists, uint32_t, rows, input.count), row = 0;
    size_t n_texts = 0;
    for (size_t j = 0; j < n_jobs; j++)
        n_texts += jobs[j]->n_breaks + (jobs[j]->n_tokens > 0);
    const ergo_segments segments = ergo_encoder_list_segments(reader->encoder, lists, n_texts);
    ergo_segment *segment = segments.items;
    for (size_t j = 0; j < n_jobs; j++) {
        const ergo_encoder_job *job = jobs[j];
        for (uint32_t i = 0, t = 0; i < job->n_tokens; t++) {
            const uint32_t end = t < job->n_breaks ? job->breaks[t] : (uint32_t)job->n_tokens;
            const ergo_span text = {row, end - i};
            *segment++ = (ergo_segment){.queries = text, .keys = text};
            for (uint32_t position = 0; i < end; i++, row++, position++) {
                ergo_encoder_put(reader->encoder, &input, row, job->ids[i], position,
                                 job->types[i]);
                marks[row] = job->marks ? job->marks[i] : (uint32_t)reader->n_marks;
            }
        }
    }
    input.extra = (ergo_lookup){reader->marks, marks};
    ERGO_DO(reader->holdings.device, mirror_send, lists->bytes, lists->used);
    ergo_encoder_embed(reader->encoder, &input);
    ergo_encoder_run(reader->encoder, ERGO_EXACT_PASS, 0, reader->model->info.layers, segments,
                     NULL);
}

ergo_status ergo_reader_run(ergo_reader *reader, ergo_encoder_job *const *jobs, size_t n_jobs,
                            ergo_error *err)
{
    size_t rows = 0;
    for (size_t j = 0; j < n_jobs; j++) {
        ERGO_TRY(check_job(reader, jobs[j], err));
        rows += jobs[j]->n_tokens;
    }
    if (rows > reader->max_rows)
        return ergo_fail(err, ERGO_TOO_LONG, "a batch has %zu tokens; there is room for %zu", rows,
                         reader->max_rows);
    encode(reader, jobs, n_jobs, rows);
    const ergo_device *device = reader->holdings.device;
    const ergo_tensor states = ergo_encoder_states(reader->encoder);
    for (size_t j = 0, row = 0; j < n_jobs; row += jobs[j++]->n_tokens)
        ERGO_DO(device, download, jobs[j]->states,
                ergo_tensor_rows(states, row, jobs[j]->n_tokens));
    ERGO_TRY(ergo_device_finish(device, err));
    for (size_t j = 0; j < n_jobs; j++)
        if (!ergo_all_finite(jobs[j]->states, jobs[j]->n_tokens * states.columns))
            return ergo_fail(err, ERGO_DEVICE, "the encoder gave a value that is not finite");
    return ERGO_OK;
}
