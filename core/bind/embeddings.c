#include "core/bind/embeddings.h"

#include <stdlib.h>

static const ergo_error no_memory = {.message = "out of memory"};

char *ergo_bind_facts(const ergo_graph *graph, bool all)
{
    ergo_arena arena = {0};
    ergo_u32s triples = {0};
    json_t *terms = json_array(), *relations = json_array();
    for (uint32_t term = 0; term < ergo_graph_terms(graph); term++) {
        json_array_append_new(terms, json_string(ergo_graph_spelling(graph, term)));
        ERGO_EACH_ROLE (edges, graph, term) {
            if (ergo_role_is_inverse(edges.role) ||
                !(all || ergo_is_embedded(ergo_graph_relation(graph, edges.role))))
                continue;
            for (size_t i = 0; i < edges.count; i++) {
                ERGO_PUSH(&arena, &triples, term);
                ERGO_PUSH(&arena, &triples, edges.role / 2);
                ERGO_PUSH(&arena, &triples, ergo_edges_end(edges, i));
            }
        }
    }
    for (size_t i = 0; i < graph->relations.count; i++)
        json_array_append_new(relations, json_string(graph->relations.items[i].caption.id));
    char digest[ERGO_DIGEST_BYTES];
    ergo_digest_facts(graph, digest);
    json_t *reply = json_pack("{ss so so so}", "digest", digest, "terms", terms, "relations",
                              relations, "triples", ergo_bind_u32s(triples.items, triples.count));
    return ergo_bind_reply(&arena, reply, &no_memory);
}

static ergo_status open_parts(ergo_guesser *guesser, const char *path, ergo_error *err)
{
    ERGO_TRY(ergo_embeddings_load(path, &guesser->embeddings, err));
    ERGO_TRY(ergo_bind_open_device(&guesser->device, err));
    return ergo_scorer_create(guesser->embeddings, guesser->device, NULL, &guesser->scorer, err);
}

ergo_status ergo_guesser_load(const char *path, ergo_guesser **out, ergo_error *err)
{
    ergo_guesser *guesser = calloc(1, sizeof *guesser);
    const ergo_status status = guesser ? open_parts(guesser, path, err) : ergo_fail_memory(err);
    *out = status == ERGO_OK ? guesser : NULL;
    if (!*out)
        ergo_guesser_free(guesser);
    return status;
}

void ergo_guesser_free(ergo_guesser *guesser)
{
    if (!guesser)
        return;
    ergo_scorer_free(guesser->scorer);
    ergo_device_close(guesser->device);
    ergo_embeddings_free(guesser->embeddings);
    free(guesser);
}

char *ergo_bind_guesser_fits(const ergo_guesser *guesser, const ergo_graph *graph)
{
    const bool fits = ergo_embeddings_fit(guesser->embeddings, graph);
    return ergo_bind_reply(&(ergo_arena){0}, json_pack("{sb}", "fits", fits), &no_memory);
}

char *ergo_bind_guesser_logits(const ergo_guesser *guesser, uint32_t entity, uint32_t role)
{
    ergo_arena arena = {0};
    ergo_error err = {.message = "no such entity or role"};
    const size_t count = ergo_names_count(&guesser->embeddings->entities);
    const ergo_scoring_job job = {1, {entity}, {role}, ERGO_NEW(&arena, float, count)};
    const bool ran = job.logits && entity < count &&
                     role / 2 < ergo_names_count(&guesser->embeddings->relations) &&
                     ergo_scorer_run(guesser->scorer, &job, &err) == ERGO_OK;
    return ergo_bind_reply(&arena, ran ? ergo_bind_floats(job.logits, count) : NULL, &err);
}
