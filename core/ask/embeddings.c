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
    for (uint32_t term = 0; term < ergo_graph_terms(graph); term++)
        ERGO_EACH_ROLE (edges, graph, term) {
            const ergo_relation *relation = ergo_graph_relation(graph, edges.role);
            if (ergo_role_is_inverse(edges.role) || !ergo_is_embedded(relation))
                continue;
            const uint64_t start =
                hash_text(hash_text(0, ergo_graph_spelling(graph, term)), relation->caption.id);
            for (size_t i = 0; i < edges.count; i++) {
                const uint64_t hash =
                    hash_text(start, ergo_graph_spelling(graph, ergo_edges_end(edges, i)));
                sum += hash ^ hash >> 29; /* Or swapping two objects could leave the sum alone. */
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
    return find(&e->entities, ergo_graph_spelling(graph, term));
}

uint32_t ergo_embedded_role(const ergo_embeddings *e, const ergo_graph *graph, uint32_t role)
{
    const uint32_t relation = find(&e->relations, graph->relations.items[role / 2].caption.id);
    return relation == ERGO_NONE ? ERGO_NONE : 2 * relation + role % 2;
}

uint32_t ergo_entity_term(const ergo_embeddings *e, const ergo_graph *graph, uint32_t entity)
{
    return ergo_graph_find_spelt(graph, ergo_names_text(&e->entities, entity));
}
