#include "core/ask/embeddings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)ERGO_MAX_EMBEDDED_RELATIONS >= ERGO_MAX_RELATIONS,
               "any graph can have embeddings");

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
