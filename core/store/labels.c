#include "core/store/labels.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

bool ergo_is_schema_iri(const char *id)
{
    static const char *const namespaces[] = {"http://www.w3.org/1999/02/22-rdf-syntax-ns#",
                                             "http://www.w3.org/2000/01/rdf-schema#",
                                             "http://www.w3.org/2002/07/owl#"};
    for (size_t i = 0; i < ERGO_COUNT(namespaces); i++)
        if (strncmp(id, namespaces[i], strlen(namespaces[i])) == 0)
            return true;
    return false;
}

static bool is_iri(const char *id)
{
    return !strchr(id, ' ') && (strstr(id, "://") || strncmp(id, "urn:", 4) == 0);
}

static const char *local_name(const char *id)
{
    const char *name = id;
    for (const char *at = is_iri(id) ? id : ""; *at; at++)
        if (strchr("/#:", *at) && at[1])
            name = at + 1;
    return name;
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

const char *ergo_name_from_id(ergo_arena *arena, ergo_chars *buffer, const char *id,
                              bool is_caption)
{
    buffer->count = 0;
    for (const char *start = local_name(id), *at = start; *at; at++) {
        char c = (char)(*at == '_' ? ' ' : *at);
        if (c == '%' && start != id && strspn(at + 1, "0123456789ABCDEFabcdef") >= 2) {
            c = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (is_caption && at > start && is_upper(c) && is_lower(at[-1])) {
            ergo_chars_put(arena, buffer, " ");
            c = (char)(is_lower(at[1]) ? c | 0x20 : c);
        }
        ergo_chars_add(arena, buffer, c ? &c : " ", 1);
    }
    if (buffer->count)
        ergo_utf8_scrub(buffer->items);
    return ergo_is_blank(ergo_chars_text(buffer)) ? id : ergo_chars_text(buffer);
}

/* The first stated name of the term, or the end of those names if it has none. */
static size_t first_name(const ergo_graph *graph, uint32_t term)
{
    size_t first = 0;
    for (size_t end = graph->stated_names; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (graph->names.items[middle].term < term)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

const char *ergo_stated_label(const ergo_graph *graph, uint32_t term)
{
    const ergo_name *names = graph->names.items;
    for (size_t i = first_name(graph, term); i < graph->stated_names && names[i].term == term; i++)
        if (!names[i].alias)
            return ergo_names_text(&graph->texts, names[i].text);
    return NULL;
}

/* A column's own label becomes an alias beside a manifest's, which may be the same. */
static bool repeats_label(const ergo_graph *graph, const ergo_name *name,
                          const ergo_caption *caption)
{
    return name->found_by == ERGO_BY_NONE &&
           strcmp(ergo_names_text(&graph->texts, name->text), caption->label) == 0;
}

/* Caption a relation or class from the names of `term`, which may be ERGO_NONE, or from its id. */
static void build_caption(ergo_indexer *indexer, ergo_chars *buffer, ergo_caption *caption,
                          uint32_t term)
{
    enum { MAX_ALIAS_BYTES = 64 << 10 };
    ergo_graph *graph = indexer->graph;
    const char *stated = ergo_stated_label(graph, term);
    ergo_caption_set(&graph->arena, caption,
                     stated ? stated
                            : ergo_name_from_id(&indexer->scratch, buffer, caption->id, true));
    buffer->count = 0;
    for (size_t i = first_name(graph, term);
         i < graph->stated_names && graph->names.items[i].term == term &&
         buffer->count < MAX_ALIAS_BYTES;
         i++)
        if (graph->names.items[i].alias && !repeats_label(graph, &graph->names.items[i], caption)) {
            ergo_chars_put(&indexer->scratch, buffer,
                           ergo_names_text(&graph->texts, graph->names.items[i].text));
            ergo_chars_put(&indexer->scratch, buffer, " ");
        }
    caption->alias_words = ergo_content_words(&graph->arena, ergo_chars_text(buffer));
}

void ergo_caption_relations(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    ergo_chars buffer = {0};
    for (size_t r = 0; r < graph->relations.count && !graph->arena.failed; r++) {
        ergo_caption *caption = &graph->relations.items[r].caption;
        build_caption(indexer, &buffer, caption,
                      ergo_graph_find(graph, &indexer->scratch, ERGO_NODE, caption->id));
    }
}

void ergo_caption_classes(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    ergo_chars buffer = {0};
    for (size_t c = 0; c < graph->classes.count && !graph->arena.failed; c++) {
        ergo_class *class = &graph->classes.items[c];
        class->caption.id =
            class->term == ERGO_NONE ? "thing" : ergo_names_text(&graph->terms, class->term) + 1;
        build_caption(indexer, &buffer, &class->caption, class->term);
        graph->info.classes += class->term != ERGO_NONE;
    }
}

void ergo_assign_labels(ergo_indexer *indexer)
{
    ergo_graph *graph = indexer->graph;
    const uint32_t terms = ergo_names_count(&graph->terms);
    graph->labels = ERGO_NEW(&graph->arena, uint32_t, terms);
    if (!graph->labels)
        return;
    memset(graph->labels, 0xFF, terms * sizeof *graph->labels);
    for (size_t i = 0; i < graph->stated_names; i++)
        if (!graph->names.items[i].alias && graph->names.items[i].term < terms)
            graph->labels[graph->names.items[i].term] = graph->names.items[i].text;
    ergo_chars buffer = {0};
    for (uint32_t term = 0; term < terms; term++) {
        const ergo_term_kind kind = ergo_graph_kind(graph, term);
        if (graph->labels[term] != ERGO_NONE || (kind != ERGO_NODE && kind != ERGO_STRING) ||
            !ergo_graph_has_edges(graph, term))
            continue;
        const char *text = ergo_names_text(&graph->terms, term) + 1;
        const bool named = kind == ERGO_NODE && strncmp(text, "_:", 2) != 0;
        const char *label =
            named ? ergo_name_from_id(&indexer->scratch, &buffer, text, false) : text;
        graph->labels[term] = ergo_names_add(&graph->arena, &graph->texts, label, strlen(label));
        if (named || kind == ERGO_STRING)
            ERGO_PUSH(&graph->arena, &graph->names,
                      (ergo_name){.term = term, .text = graph->labels[term]});
    }
}
