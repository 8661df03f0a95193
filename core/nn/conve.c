/* train/ergo_train/embeddings/network.py is the reference.
 *
 * The convolution is written out as a linear map, so that every back end runs it as it is. That
 * costs less than the product with the entities, once a graph has a few thousand. */
#include "core/nn/conve.h"

#include <stdlib.h>
#include <string.h>

#include "core/nn/loader.h"

enum { KERNEL = 3, TAPS = KERNEL * KERNEL };

struct ergo_scorer {
    ergo_holdings holdings;
    size_t width, n_features, n_entities;
    const ergo_table *entities, *roles;
    const ergo_linear *convolution, *project, *compare;
    const ergo_norm *norm;
    ergo_lists lists;
    ergo_buffer *image, *features, *query, *logits;
};

/* The image is the entity's rows above the role's. Features are [filters, rows, columns]. */
static void write_out(const ergo_embeddings *e, const float *taps, const float *biases,
                      float *weight, float *bias)
{
    const size_t pixels = 2 * e->rows * e->columns;
    for (size_t filter = 0; filter < e->filters; filter++)
        for (size_t row = 0; row + KERNEL <= 2 * e->rows; row++)
            for (size_t column = 0; column + KERNEL <= e->columns; column++, weight += pixels) {
                *bias++ = biases[filter];
                for (size_t tap = 0; tap < TAPS; tap++)
                    weight[(row + tap / KERNEL) * e->columns + column + tap % KERNEL] =
                        taps[filter * TAPS + tap];
            }
}

static const ergo_linear *load_convolution(ergo_loader *loader, const ergo_embeddings *e,
                                           size_t outputs, size_t inputs)
{
    ergo_arena *arena = &loader->names;
    float *taps = ERGO_NEW(arena, float, (TAPS + 1) * e->filters);
    float *weight = ERGO_NEW(arena, float, (inputs + 1) * outputs);
    if (loader->status == ERGO_OK)
        loader->status = ergo_arena_check(arena, loader->err);
    if (loader->status != ERGO_OK || !taps || !weight)
        return NULL;
    float *biases = taps + TAPS * e->filters, *bias = weight + inputs * outputs;
    loader->status = ergo_model_read(e->model, "convolution.weight", e->filters * KERNEL, KERNEL,
                                     taps, loader->err);
    if (loader->status == ERGO_OK)
        loader->status =
            ergo_model_read(e->model, "convolution.bias", 1, e->filters, biases, loader->err);
    write_out(e, taps, biases, weight, bias);
    return ergo_make_linear(loader, weight, bias, outputs, inputs);
}

static void load(ergo_scorer *s, ergo_loader *loader, const ergo_embeddings *e)
{
    const size_t width = s->width = e->rows * e->columns;
    s->n_features = e->filters * (2 * e->rows - KERNEL + 1) * (e->columns - KERNEL + 1);
    s->n_entities = ergo_names_count(&e->entities);
    s->entities = ergo_load_table(loader, "entities.weight", s->n_entities, width);
    s->roles =
        ergo_load_table(loader, "roles.weight", 2 * (size_t)ergo_names_count(&e->relations), width);
    s->project = ergo_load_linear(loader, "project", width, s->n_features);
    s->norm = ergo_load_norm(loader, "norm", width, 1e-5f);
    s->compare = ergo_load_linear(loader, "entities", s->n_entities, width);
    if (loader->status == ERGO_OK) /* The file has borne the sizes out. */
        s->convolution = load_convolution(loader, e, s->n_features, 2 * width);
    s->lists = ergo_reserve_lists(loader, 2 * sizeof(uint32_t) * ERGO_MAX_QUERIES);
    s->image = ergo_reserve_buffer(loader, ERGO_MAX_QUERIES, 2 * width);
    s->features = ergo_reserve_buffer(loader, ERGO_MAX_QUERIES, s->n_features);
    s->query = ergo_reserve_buffer(loader, ERGO_MAX_QUERIES, width);
    s->logits = ergo_reserve_buffer(loader, ERGO_MAX_QUERIES, s->n_entities);
}

ergo_status ergo_scorer_create(const ergo_embeddings *embeddings, ergo_device *device,
                               const ergo_scorer *first, ergo_scorer **out, ergo_error *err)
{
    ergo_scorer *scorer = calloc(1, sizeof *scorer);
    *out = NULL;
    if (!scorer)
        return ergo_fail_memory(err);
    ergo_loader loader = ergo_loader_begin(embeddings->model, device, 0, &scorer->holdings, err);
    loader.lender = first ? &first->holdings : NULL;
    load(scorer, &loader, embeddings);
    const ergo_status status = ergo_loader_end(&loader);
    if (status == ERGO_OK)
        *out = scorer;
    else
        ergo_scorer_free(scorer);
    return status;
}

void ergo_scorer_free(ergo_scorer *scorer)
{
    if (scorer)
        ergo_holdings_release(&scorer->holdings);
    free(scorer);
}

static ergo_lookup list_lookup(ergo_lists *lists, const ergo_table *table, const uint32_t *ids)
{
    return (ergo_lookup){table, memcpy(ERGO_LIST(lists, uint32_t, ERGO_MAX_QUERIES), ids,
                                       sizeof *ids * ERGO_MAX_QUERIES)};
}

ergo_status ergo_scorer_run(ergo_scorer *s, const ergo_scoring_job *job, ergo_error *err)
{
    const ergo_device *device = s->holdings.device;
    const ergo_tensor image = ergo_shape(s->image, job->count, 2 * s->width);
    const ergo_tensor features = ergo_shape(s->features, job->count, s->n_features);
    const ergo_tensor query = ergo_shape(s->query, job->count, s->width);
    const ergo_tensor logits = ergo_shape(s->logits, job->count, s->n_entities);
    s->lists.used = 0;
    const ergo_lookup entities = list_lookup(&s->lists, s->entities, job->entities);
    const ergo_lookup roles = list_lookup(&s->lists, s->roles, job->roles);

    ERGO_DO(device, mirror_send, s->lists.bytes, s->lists.used);
    ERGO_DO(device, embed, ergo_tensor_columns(image, 0, s->width), &entities, 1);
    ERGO_DO(device, embed, ergo_tensor_columns(image, s->width, s->width), &roles, 1);
    ERGO_DO(device, linear, features, image, s->convolution, ERGO_NO_TENSOR, ERGO_GELU);
    ERGO_DO(device, linear, query, features, s->project, ERGO_NO_TENSOR, ERGO_IDENTITY);
    ERGO_DO(device, norm, query, query, s->norm);
    ERGO_DO(device, linear, logits, query, s->compare, ERGO_NO_TENSOR, ERGO_IDENTITY);
    ERGO_DO(device, download, job->logits, logits);
    ERGO_TRY(ergo_device_finish(device, err));
    if (!ergo_all_finite(job->logits, job->count * s->n_entities))
        return ergo_fail(err, ERGO_DEVICE, "the embeddings gave a value that is not finite");
    return ERGO_OK;
}
