#include "core/nn/embeddings.h"

#include <stdlib.h>

#include "core/base/file.h"

enum { MAX_SIDE = 32, MAX_FILTERS = 64 };

static ergo_status read_list(ergo_embeddings *e, const char *path, const json_t *root,
                             const char *key, size_t most, ergo_names *out, ergo_error *err)
{
    const json_t *list = json_object_get(root, key);
    const size_t count = json_array_size(list);
    for (size_t i = 0; count <= most && i < count; i++) {
        const json_t *name = json_array_get(list, i);
        if (json_is_string(name))
            ergo_names_add(&e->arena, out, json_string_value(name), json_string_length(name));
    }
    ERGO_TRY(ergo_arena_check(&e->arena, err));
    if (count && ergo_names_count(out) == count)
        return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID, "\"%s\" in %s must list 1 to %zu different strings", key,
                     path, most);
}

static ergo_status read_parts(ergo_embeddings *e, const char *folder, ergo_error *err)
{
    ERGO_TRY(ergo_model_open(folder, "embeddings", NULL, &e->model, err));
    ERGO_TRY(ergo_model_size(e->model, "rows", 2, MAX_SIDE, &e->rows, err));
    ERGO_TRY(ergo_model_size(e->model, "columns", 3, MAX_SIDE, &e->columns, err));
    ERGO_TRY(ergo_model_size(e->model, "filters", 1, MAX_FILTERS, &e->filters, err));
    e->facts = ergo_model_text(e->model, "facts");

    const char *path = ergo_arena_format(&e->arena, "%s/names.json", folder);
    json_t *root;
    ERGO_TRY(ergo_file_read_json(path, &root, err));
    ergo_status status = read_list(e, path, root, "entities", ERGO_MAX_ENTITIES, &e->entities, err);
    if (status == ERGO_OK)
        status =
            read_list(e, path, root, "relations", ERGO_MAX_EMBEDDED_RELATIONS, &e->relations, err);
    json_decref(root);
    return status;
}

ergo_status ergo_embeddings_load(const char *path, ergo_embeddings **out, ergo_error *err)
{
    *out = calloc(1, sizeof **out);
    const ergo_status status = *out ? read_parts(*out, path, err) : ergo_fail_memory(err);
    if (status != ERGO_OK) {
        ergo_embeddings_free(*out);
        *out = NULL;
    }
    return status;
}

void ergo_embeddings_free(ergo_embeddings *embeddings)
{
    if (!embeddings)
        return;
    ergo_model_close(embeddings->model);
    ergo_arena_free(&embeddings->arena);
    free(embeddings);
}
