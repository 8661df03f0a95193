/* The schema, read off the data: what each relation holds, which roles occur together, and the
 * members of each class. */
#include <math.h>
#include <string.h>

#include "core/graph/builder.h"

typedef struct {
    size_t literals, ordered, temporal;
    uint32_t subject, object; /* Of one of its triples. */
} tally;

static void count_objects(const ergo_graph *graph, ergo_relation *relation, tally *t, uint32_t term,
                          ergo_edges edges)
{
    relation->triples += edges.count;
    t->subject = term;
    t->object = edges.items[0].term;
    for (size_t i = 0; i < edges.count; i++) {
        const uint32_t object = edges.items[i].term;
        const double value = graph->values[object];
        t->literals += ergo_graph_kind(graph, object) != ERGO_NODE;
        if (!ergo_graph_is_ordered(graph, object))
            continue;
        relation->least = t->ordered ? fmin(relation->least, value) : value;
        relation->most = t->ordered ? fmax(relation->most, value) : value;
        t->ordered++;
        t->temporal += ergo_graph_kind(graph, object) == ERGO_DATE ||
                       (value >= 1000 && value <= 2100 && value == floor(value));
    }
}

static void survey_term(ergo_builder *builder, tally *tallies, ergo_u32s *roles, uint32_t term)
{
    ergo_graph *graph = builder->graph;
    roles->count = 0;
    for (ergo_edges rest = ergo_graph_all_edges(graph, term); rest.count;) {
        const ergo_edges run = {rest.items, ergo_edges_run(rest)};
        const uint32_t role = run.items[0].role;
        ergo_relation *relation = &graph->relations.items[role / 2];
        relation->holders[role % 2]++;
        if (role % 2 == 0)
            count_objects(graph, relation, &tallies[role / 2], term, run);
        ERGO_PUSH(&builder->scratch, roles, role);
        rest = (ergo_edges){rest.items + run.count, rest.count - run.count};
    }
    /* That a year and a page count can both be 1984 says nothing about the schema. */
    const bool coincidental = ergo_graph_is_ordered(graph, term);
    for (size_t i = 0; i < roles->count; i++)
        for (size_t j = 0; j < roles->count; j++) {
            const size_t bit =
                (size_t)roles->items[i] * 2 * graph->relations.count + roles->items[j];
            if (i == j || !coincidental)
                graph->schema[bit / 8] |= (uint8_t)(1u << bit % 8);
        }
}

/* Whether `other` holds exactly the reverse of each triple of `relation`. */
static bool reverses(const ergo_graph *graph, uint32_t relation, uint32_t other, const tally *t)
{
    const ergo_relation *a = &graph->relations.items[relation], *b = &graph->relations.items[other];
    if (a->triples != b->triples || !a->triples ||
        !ergo_edges_reach(ergo_graph_edges(graph, t->object, 2 * other), t->subject))
        return false;
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); term++) {
        const ergo_edges out = ergo_graph_edges(graph, term, 2 * relation);
        const ergo_edges in = ergo_graph_edges(graph, term, 2 * other + 1);
        if (out.count != in.count)
            return false;
        for (size_t i = 0; i < out.count; i++)
            if (out.items[i].term != in.items[i].term)
                return false;
    }
    return true;
}

/* A symmetric relation needs one direction. So does "plays for inverse" beside "plays for"; but
 * twins with names of their own, "parent" and "child", both stay, as questions use either. */
static void hide_twins(ergo_graph *graph, uint32_t r, const tally *t)
{
    ergo_relation *relation = &graph->relations.items[r];
    for (uint32_t other = 0; other < graph->relations.count; other++) {
        const char *label = graph->relations.items[other].caption.label;
        const bool derived = strlen(label) < strlen(relation->caption.label) &&
                             strstr(relation->caption.label, label) &&
                             graph->relations.items[other].twin == ERGO_NONE;
        if ((other == r || derived) && reverses(graph, r, other, t)) {
            relation->twin = other;
            relation->offered[0] &= other == r;
            relation->offered[1] = false;
            return;
        }
    }
}

void ergo_describe_relations(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const size_t count = graph->relations.count;
    tally *tallies = ERGO_NEW(&builder->scratch, tally, count);
    graph->schema = ERGO_NEW(&graph->arena, uint8_t, 4 * count * count / 8 + 1);
    if (!tallies || !graph->schema)
        return;
    ergo_u32s roles = {0};
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); term++)
        survey_term(builder, tallies, &roles, term);
    for (uint32_t r = 0; r < count; r++) {
        ergo_relation *relation = &graph->relations.items[r];
        const ergo_meaning meaning = builder->meanings[r];
        relation->literal = 2 * tallies[r].literals > relation->triples;
        relation->ordered = 2 * tallies[r].ordered > relation->triples;
        relation->temporal =
            relation->ordered && 10 * tallies[r].temporal >= 9 * tallies[r].ordered;
        /* Classes have operations of their own, so no walk starts from one. */
        relation->offered[0] = meaning == ERGO_FACT ||
                               (meaning == ERGO_TYPE && !ergo_is_schema_iri(relation->caption.id));
        relation->offered[1] = meaning == ERGO_FACT;
        graph->info.relations += meaning == ERGO_FACT;
    }
    for (uint32_t r = 0; r < count; r++)
        hide_twins(graph, r, &tallies[r]);
}

/* Add the terms that point at `term` by a relation of this meaning. */
static void add_sources(ergo_builder *builder, ergo_arena *arena, uint32_t term,
                        ergo_meaning meaning, ergo_u32s *out)
{
    for (ergo_edges rest = ergo_graph_all_edges(builder->graph, term); rest.count;) {
        const size_t run = ergo_edges_run(rest);
        const uint32_t role = rest.items[0].role;
        for (size_t i = 0; role % 2 && builder->meanings[role / 2] == meaning && i < run; i++)
            ERGO_PUSH(arena, out, rest.items[i].term);
        rest = (ergo_edges){rest.items + run, rest.count - run};
    }
}

static void add_class(ergo_builder *builder, uint32_t term, uint32_t *visited_by,
                      ergo_u32s *pending)
{
    ergo_graph *graph = builder->graph;
    ergo_class class = {0};
    ERGO_PUSH(&builder->scratch, pending, term);
    while (pending->count) {
        const uint32_t next = pending->items[--pending->count];
        if (visited_by[next] == term + 1)
            continue;
        visited_by[next] = term + 1;
        builder->class_work++;
        add_sources(builder, &graph->arena, next, ERGO_TYPE, &class.members);
        add_sources(builder, &builder->scratch, next, ERGO_SUBCLASS, pending);
    }
    builder->class_work += class.members.count;
    if (!class.members.count)
        return;
    ergo_u32s_make_set(&class.members);
    ergo_caption_build(builder, &class.caption, ergo_names_text(&graph->terms, term) + 1, term);
    ERGO_PUSH(&graph->arena, &graph->classes, class);
}

void ergo_collect_classes(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const uint32_t terms = ergo_names_count(&graph->terms);
    uint32_t *visited_by = ERGO_NEW(&builder->scratch, uint32_t, terms);
    ergo_u32s pending = {0};
    for (uint32_t term = 0; visited_by && term < terms && !ergo_classes_too_deep(builder); term++)
        if (!ergo_is_schema_iri(ergo_names_text(&graph->terms, term) + 1))
            add_class(builder, term, visited_by, &pending);
    graph->info.classes = graph->classes.count;
    if (graph->classes.count)
        return;
    ergo_class things = {0};
    for (uint32_t term = 0; term < terms; term++)
        if (ergo_graph_kind(graph, term) == ERGO_NODE && ergo_graph_all_edges(graph, term).count)
            ERGO_PUSH(&graph->arena, &things.members, term);
    ergo_caption_build(builder, &things.caption, "thing", ERGO_NONE);
    ERGO_PUSH(&graph->arena, &graph->classes, things);
}
