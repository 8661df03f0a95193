#include "core/nn/embeddings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        status = read_list(e, path, root, "relations", ERGO_MAX_RELATIONS, &e->relations, err);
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

static uint64_t hash_text(uint64_t seed, const char *text)
{
    return ergo_hash(seed, text, strlen(text) + 1);
}

/* It is part of the file format. */
void ergo_digest_facts(const ergo_graph *graph, char digest[ERGO_DIGEST_BYTES])
{
    uint64_t sum = 0;
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); term++) {
        const ergo_edges edges = ergo_graph_all_edges(graph, term);
        const uint64_t subject = hash_text(0, ergo_names_text(&graph->terms, term));
        for (const ergo_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
            const ergo_relation *relation = &graph->relations.items[edge->role / 2];
            if (edge->role % 2 || !ergo_is_embedded(relation))
                continue;
            const uint64_t hash = hash_text(hash_text(subject, relation->caption.id),
                                            ergo_names_text(&graph->terms, edge->term));
            sum += hash ^ hash >> 29; /* Or swapping two objects could leave the sum as it was. */
        }
    }
    snprintf(digest, ERGO_DIGEST_BYTES, "%016" PRIx64, sum);
}

bool ergo_embeddings_fit(const ergo_embeddings *embeddings, const ergo_graph *graph)
{
    char digest[ERGO_DIGEST_BYTES];
    ergo_digest_facts(graph, digest);
    return strcmp(digest, embeddings->facts) == 0;
}

static uint32_t find(const ergo_names *names, const char *text)
{
    return ergo_names_find(names, text, strlen(text));
}

uint32_t ergo_embedded_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t term)
{
    return find(&e->entities, ergo_names_text(&graph->terms, term));
}

uint32_t ergo_embedded_role(const ergo_embeddings *e, const ergo_graph *graph, uint32_t role)
{
    const uint32_t relation = find(&e->relations, graph->relations.items[role / 2].caption.id);
    return relation == ERGO_NONE ? ERGO_NONE : 2 * relation + role % 2;
}

uint32_t ergo_entity_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t entity)
{
    return find(&graph->terms, ergo_names_text(&e->entities, entity));
}
