/* What things are called: labels and aliases from the graph, else a name made from the id. */
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/graph/builder.h"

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

/* "Blade_Runner" is "Blade Runner". For a relation or class, "birthYear" is "birth year" too. */
static const char *name_from_id(ergo_builder *builder, const char *id, bool is_caption)
{
    ergo_chars *name = &builder->key;
    name->count = 0;
    for (const char *start = local_name(id), *at = start; *at; at++) {
        char c = (char)(*at == '_' ? ' ' : *at);
        if (c == '%' && start != id && strspn(at + 1, "0123456789ABCDEFabcdef") >= 2) {
            c = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (is_caption && at > start && is_upper(c) && is_lower(at[-1])) {
            ergo_chars_put(&builder->scratch, name, " ");
            c = (char)(is_lower(at[1]) ? c | 0x20 : c);
        }
        ergo_chars_add(&builder->scratch, name, c ? &c : " ", 1);
    }
    if (name->count)
        ergo_utf8_scrub(name->items);
    return ergo_is_blank(ergo_chars_text(name)) ? id : ergo_chars_text(name);
}

static ergo_meaning meaning_of(const char *id, const char *name)
{
    static const struct {
        const char *name;
        ergo_meaning meaning;
    } known[] = {
        {"label", ERGO_LABEL},
        {"name", ERGO_LABEL},
        {"pref label", ERGO_LABEL},
        {"alias", ERGO_ALIAS},
        {"alt label", ERGO_ALIAS},
        {"alternate name", ERGO_ALIAS},
        {"type", ERGO_TYPE},
        {"is a", ERGO_TYPE},
        {"instance of", ERGO_TYPE},
        {"subclass of", ERGO_SUBCLASS},
        {"sub class of", ERGO_SUBCLASS},
    };
    for (size_t i = 0; i < ERGO_COUNT(known); i++)
        if (strcasecmp(name, known[i].name) == 0)
            return known[i].meaning;
    if (strstr(id, "purl.org/dc/") && strcmp(name, "title") == 0)
        return ERGO_LABEL;
    return ergo_is_schema_iri(id) && strcmp(name, "comment") != 0 ? ERGO_SCHEMA : ERGO_FACT;
}

static uint32_t add_text(ergo_graph *graph, const char *text)
{
    return ergo_names_add(&graph->arena, &graph->texts, text, strlen(text));
}

/* A term's first English label is its label. Every other name of it is an alias. */
static void add_stated_names(ergo_builder *builder, bool foreign)
{
    ergo_graph *graph = builder->graph;
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *triple = &builder->triples.items[i];
        const ergo_meaning meaning = builder->meanings[triple->relation];
        const char *text = ergo_names_text(&graph->terms, triple->object) + 1;
        if ((meaning != ERGO_LABEL && meaning != ERGO_ALIAS) || triple->foreign != foreign ||
            ergo_is_blank(text))
            continue;
        const bool alias = meaning == ERGO_ALIAS || graph->labels[triple->subject] != ERGO_NONE;
        const ergo_name name = {triple->subject, add_text(graph, text), alias};
        ERGO_PUSH(&graph->arena, &graph->names, name);
        if (!alias)
            graph->labels[triple->subject] = name.text;
    }
}

static int compare_names(const void *a, const void *b)
{
    const ergo_name *x = a, *y = b;
    return x->term != y->term ? (x->term > y->term) - (x->term < y->term)
                              : (x->text > y->text) - (x->text < y->text);
}

void ergo_caption_build(ergo_builder *builder, ergo_caption *caption, const char *id, uint32_t term)
{
    ergo_graph *graph = builder->graph;
    const bool stated = term != ERGO_NONE && graph->labels[term] != ERGO_NONE;
    caption->id = ergo_arena_text(&graph->arena, id, strlen(id));
    ergo_caption_set(&graph->arena, caption,
                     stated ? ergo_graph_term(graph, term).label : name_from_id(builder, id, true));
    size_t first = 0;
    for (size_t end = graph->names.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (graph->names.items[middle].term < term)
            first = middle + 1;
        else
            end = middle;
    }
    ergo_chars aliases = {0};
    for (size_t i = first; i < graph->names.count && graph->names.items[i].term == term; i++)
        if (graph->names.items[i].alias && !graph->arena.failed) {
            ergo_chars_put(&builder->scratch, &aliases,
                           ergo_names_text(&graph->texts, graph->names.items[i].text));
            ergo_chars_put(&builder->scratch, &aliases, " ");
        }
    caption->alias_words = ergo_content_words(&graph->arena, ergo_chars_text(&aliases));
}

void ergo_assign_labels(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const uint32_t relations = ergo_names_count(&builder->relations);
    graph->labels = ERGO_NEW(&graph->arena, uint32_t, ergo_names_count(&graph->terms));
    builder->meanings = ERGO_NEW(&builder->scratch, ergo_meaning, relations);
    if (!graph->labels || !builder->meanings)
        return;
    memset(graph->labels, 0xFF, ergo_names_count(&graph->terms) * sizeof *graph->labels);
    for (uint32_t r = 0; r < relations; r++) {
        const char *id = ergo_names_text(&builder->relations, r);
        builder->meanings[r] = meaning_of(id, name_from_id(builder, id, true));
    }
    add_stated_names(builder, false);
    add_stated_names(builder, true);
    if (graph->names.count)
        qsort(graph->names.items, graph->names.count, sizeof(ergo_name), compare_names);
    for (uint32_t r = 0; r < relations && !graph->arena.failed; r++) {
        const char *id = ergo_names_text(&builder->relations, r);
        ergo_relation relation = {.twin = ERGO_NONE};
        ergo_caption_build(builder, &relation.caption, id,
                           ergo_graph_find(graph, &builder->scratch, ERGO_NODE, id));
        ERGO_PUSH(&graph->arena, &graph->relations, relation);
        /* An opaque id, such as Wikidata's P31, shows its meaning only in its label. */
        const ergo_meaning meaning = meaning_of(id, relation.caption.label);
        if (builder->meanings[r] == ERGO_FACT && (meaning == ERGO_TYPE || meaning == ERGO_SUBCLASS))
            builder->meanings[r] = meaning;
    }
}

/* Whether a question could start from the term: it has an edge that the search may walk. */
static bool is_askable(const ergo_graph *graph, uint32_t term)
{
    const ergo_edges edges = ergo_graph_all_edges(graph, term);
    for (size_t i = 0; i < edges.count; i++)
        if (graph->relations.items[edges.items[i].role / 2].offered[edges.items[i].role % 2] &&
            !(ergo_graph_kind(graph, edges.items[i].term) == ERGO_NODE &&
              ergo_is_schema_iri(ergo_names_text(&graph->terms, edges.items[i].term) + 1)))
            return true;
    return false;
}

static void index_name(ergo_graph *graph, ergo_arena *arena, uint32_t name)
{
    enum { MAX_NAME_WORDS = 24 };
    const char *text = ergo_names_text(&graph->texts, graph->names.items[name].text);
    const ergo_words words = ergo_words_split(arena, text, strlen(text));
    if (!words.count || words.count > MAX_NAME_WORDS)
        return;
    ERGO_PUSH(&graph->arena, &graph->by_phrase,
              (ergo_posting){ergo_phrase_key(words.items, words.count), name});
    if (words.count > 1 && ergo_word_in(words.items[0].folded, "the a an"))
        ERGO_PUSH(&graph->arena, &graph->by_phrase,
                  (ergo_posting){ergo_phrase_key(words.items + 1, words.count - 1), name});
    for (size_t i = 0; i < words.count; i++) {
        char singular[ERGO_SINGULAR_BYTES];
        const size_t size = ergo_word_singular(words.items[i].folded, singular);
        ergo_names_add(&graph->arena, &graph->vocabulary, singular, size);
        if (words.count > 1 && !ergo_is_stop_word(words.items[i].folded))
            ERGO_PUSH(&graph->arena, &graph->by_word,
                      (ergo_posting){ergo_phrase_key(words.items + i, 1), name});
    }
}

static int compare_postings(const void *a, const void *b)
{
    const ergo_posting *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : (x->name > y->name) - (x->name < y->name);
}

void ergo_index_names(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    for (uint32_t term = 0; term < ergo_names_count(&graph->terms); term++) {
        const ergo_term_kind kind = ergo_graph_kind(graph, term);
        if (graph->labels[term] != ERGO_NONE || (kind != ERGO_NODE && kind != ERGO_STRING) ||
            !ergo_graph_all_edges(graph, term).count)
            continue;
        const char *text = ergo_names_text(&graph->terms, term) + 1;
        const bool named = kind == ERGO_NODE && strncmp(text, "_:", 2) != 0;
        graph->labels[term] = add_text(graph, named ? name_from_id(builder, text, false) : text);
        if (named || kind == ERGO_STRING)
            ERGO_PUSH(&graph->arena, &graph->names, (ergo_name){term, graph->labels[term], false});
    }
    for (uint32_t name = 0; name < graph->names.count && !graph->arena.failed; name++) {
        ergo_arena arena = {0};
        if (is_askable(graph, graph->names.items[name].term))
            index_name(graph, &arena, name);
        graph->arena.failed |= arena.failed;
        ergo_arena_free(&arena);
    }
    ergo_postings *const lists[] = {&graph->by_phrase, &graph->by_word};
    for (size_t i = 0; i < ERGO_COUNT(lists); i++)
        if (lists[i]->count)
            qsort(lists[i]->items, lists[i]->count, sizeof(ergo_posting), compare_postings);
}
