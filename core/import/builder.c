#include "core/import/builder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/store/index.h"
#include "core/store/literal.h"

/* Short of the 4 GiB that a table of names holds, by more than any one line can add. */
static const size_t max_name_bytes = (size_t)3500 << 20;

ergo_status ergo_builder_start(ergo_builder *builder, ergo_error *err)
{
    *builder = (ergo_builder){.graph = calloc(1, sizeof *builder->graph)};
    if (builder->graph)
        builder->graph->about =
            json_pack("{s[] s[] s[] s[]}", "files", "tables", "notes", "warnings");
    return builder->graph && builder->graph->about ? ERGO_OK : ergo_fail_memory(err);
}

ergo_status ergo_builder_check(const ergo_builder *builder, ergo_error *err)
{
    const ergo_graph *graph = builder->graph;
    if (builder->triples.count + builder->cell_count > ERGO_MAX_TRIPLES)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the graph has more than the limit of %d triples, counting a table's "
                         "cell as one; split it into several graphs",
                         ERGO_MAX_TRIPLES);
    if (graph->terms.bytes.count + builder->cells.bytes.count > max_name_bytes)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the graph's distinct names and values pass the limit of %zu MiB; split "
                         "it into several graphs",
                         max_name_bytes >> 20);
    if (graph->relations.count > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "there are %zu distinct relations or more; the limit is %d. The columns "
                         "of triples must be subject, relation, object",
                         graph->relations.count, ERGO_MAX_RELATIONS);
    const bool failed = builder->scratch.failed || builder->table_arena.failed;
    return failed || graph->arena.failed ? ergo_fail_memory(err) : ERGO_OK;
}

uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text)
{
    const char digit = (char)('0' + kind);
    builder->key.count = 0;
    ergo_chars_add(&builder->scratch, &builder->key, &digit, 1);
    ergo_chars_put(&builder->scratch, &builder->key, text);
    return ergo_names_add(&builder->graph->arena, &builder->graph->terms,
                          ergo_chars_text(&builder->key), builder->key.count);
}

uint32_t ergo_builder_number(ergo_builder *builder, double value)
{
    char text[ERGO_NUMBER_BYTES];
    ergo_format_number(value, text);
    return ergo_builder_term(builder, ERGO_NUMBER, text);
}

uint32_t ergo_builder_relation(ergo_builder *builder, const char *id)
{
    ergo_graph *graph = builder->graph;
    const uint32_t found = ergo_names_add(&builder->scratch, &builder->relations, id, strlen(id));
    if (found == graph->relations.count) {
        ERGO_PUSH(&graph->arena, &graph->relations,
                  (ergo_relation){.caption.id = ergo_arena_text(&graph->arena, id, strlen(id))});
        ERGO_PUSH(&builder->scratch, &builder->surveys, (ergo_survey){0});
    }
    return found < ERGO_MIN(graph->relations.count, builder->surveys.count) ? found : ERGO_NONE;
}

void ergo_builder_add(ergo_builder *builder, uint32_t relation, ergo_triple triple)
{
    triple.relation = (uint16_t)relation;
    ERGO_PUSH(&builder->scratch, &builder->triples, triple);
}

void ergo_builder_name(ergo_builder *builder, ergo_name name, const char *text)
{
    ergo_graph *graph = builder->graph;
    if (ergo_is_blank(text))
        return;
    name.text = ergo_names_add(&graph->arena, &graph->texts, text, strlen(text));
    ERGO_PUSH(&graph->arena, &graph->names, name);
}

void ergo_builder_record(ergo_builder *builder, const char *list, json_t *item)
{
    if (json_array_append_new(json_object_get(builder->graph->about, list), item) != 0)
        builder->scratch.failed = true;
}

void ergo_builder_remark(ergo_builder *builder, const char *list, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ergo_utf8_scrub(text);
    ergo_builder_record(builder, list, json_string(text));
}

static int compare_edges(const void *a, const void *b)
{
    const ergo_edge *x = a, *y = b;
    return x->role != y->role ? (x->role > y->role) - (x->role < y->role)
                              : (x->term > y->term) - (x->term < y->term);
}

/* Sort each term's edges, which end at ends[term], and close the gaps that repeats leave. */
static void sort_edges(ergo_graph *graph, const uint32_t *ends)
{
    uint32_t kept = 0, first = 0;
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); first = ends[term++]) {
        qsort(graph->edges + first, ends[term] - first, sizeof *graph->edges, compare_edges);
        for (uint32_t i = first; i < ends[term]; i++)
            if (i == first || compare_edges(&graph->edges[i], &graph->edges[kept - 1]))
                graph->edges[kept++] = graph->edges[i];
        graph->first_edges[term + 1] = kept;
    }
}

static bool is_edge(const ergo_graph *graph, const ergo_triple *triple)
{
    const ergo_meaning meaning = graph->relations.items[triple->relation].meaning;
    return meaning != ERGO_LABEL && meaning != ERGO_ALIAS;
}

static void link_edges(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const size_t terms = ergo_names_count(&graph->terms);
    uint32_t *next = ERGO_NEW(&builder->scratch, uint32_t, terms + 1);
    graph->first_edges = ERGO_NEW(&graph->arena, uint32_t, terms + 1);
    if (!next || !graph->first_edges)
        return;
    const ergo_triple *triples = builder->triples.items;
    for (size_t i = 0; i < builder->triples.count; i++)
        if (is_edge(graph, &triples[i])) {
            next[triples[i].subject + 1]++;
            next[triples[i].object + 1]++;
        }
    for (size_t term = 0; term < terms; term++)
        next[term + 1] += next[term];
    graph->edges = ERGO_NEW(&graph->arena, ergo_edge, next[terms]);
    if (!graph->edges)
        return;
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *t = &triples[i];
        if (is_edge(graph, t)) {
            graph->edges[next[t->subject]++] = (ergo_edge){2u * t->relation, t->object};
            graph->edges[next[t->object]++] = (ergo_edge){2u * t->relation + 1, t->subject};
        }
    }
    sort_edges(graph, next);
}

/* Of the triples, and of the names that tables and manifests have given. */
static void stamp_version(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    uint64_t hash = ergo_hash(0, graph->terms.bytes.items, graph->terms.bytes.count);
    hash = ergo_hash(hash, builder->relations.bytes.items, builder->relations.bytes.count);
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *t = &builder->triples.items[i];
        const uint32_t parts[] = {t->subject, t->relation, t->object};
        hash = ergo_hash(hash, parts, sizeof parts);
    }
    if (graph->names.count) {
        hash = ergo_hash(hash, graph->texts.bytes.items, graph->texts.bytes.count);
        hash = ergo_hash(hash, graph->names.items, graph->names.count * sizeof(ergo_name));
    }
    snprintf(graph->info.version, sizeof graph->info.version, "%016" PRIx64, hash);
}

static ergo_status finish(ergo_builder *builder, ergo_error *err)
{
    static void (*const stages[])(ergo_builder *) = {ergo_type_objects, stamp_version,
                                                     ergo_settle_meanings, link_edges};
    ERGO_TRY(ergo_builder_check(builder, err));
    ERGO_TRY(ergo_add_tables(builder, err));
    ergo_arena_free(&builder->table_arena);
    for (size_t i = 0; i < ERGO_COUNT(stages); i++) {
        stages[i](builder);
        ERGO_TRY(ergo_builder_check(builder, err));
    }
    ergo_arena_free(&builder->scratch);
    return ergo_graph_index(builder->graph, err);
}

ergo_status ergo_builder_conclude(ergo_builder *builder, ergo_status status, ergo_graph **out,
                                  ergo_error *err)
{
    if (status == ERGO_OK)
        status = finish(builder, err);
    ergo_arena_free(&builder->table_arena);
    ergo_arena_free(&builder->scratch);
    *out = status == ERGO_OK ? builder->graph : NULL;
    if (status != ERGO_OK)
        ergo_graph_free(builder->graph);
    return status;
}
