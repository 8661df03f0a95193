#include "core/store/name_index.h"

#include <stdlib.h>
#include <string.h>

#include "core/store/labels.h"

enum { MAX_NAME_WORDS = 24, MAX_NAME_BYTES = 16 << 10 };

/* Whether a question could start from the term: it has an edge that the search may walk. */
static bool is_askable(const ergo_graph *graph, uint32_t term)
{
    ERGO_EACH_ROLE (edges, graph, term) {
        const ergo_relation *relation = ergo_graph_relation(graph, edges.role);
        for (size_t i = 0; relation->offered[edges.role % 2] && i < edges.count; i++) {
            const uint32_t end = ergo_edges_end(edges, i);
            if (relation->table || ergo_graph_kind(graph, end) != ERGO_NODE ||
                !ergo_is_schema_iri(ergo_graph_spelling(graph, end) + 1))
                return true;
        }
    }
    return false;
}

static void index_name(ergo_graph *graph, ergo_arena *arena, uint32_t name)
{
    const char *text = ergo_names_text(&graph->texts, graph->names.items[name].text);
    const size_t bytes = strnlen(text, MAX_NAME_BYTES);
    const ergo_words words = ergo_words_split(arena, text, bytes < MAX_NAME_BYTES ? bytes : 0);
    if (!words.count || words.count > MAX_NAME_WORDS)
        return;
    ERGO_PUSH(&graph->arena, &graph->by_phrase,
              (ergo_posting){ergo_phrase_key(words.items, words.count), name});
    if (graph->names.items[name].found_by == ERGO_BY_WHOLE)
        return;
    if (words.count > 1 && ergo_word_is(words.items[0].folded, ERGO_WORD_ARTICLE))
        ERGO_PUSH(&graph->arena, &graph->by_phrase,
                  (ergo_posting){ergo_phrase_key(words.items + 1, words.count - 1), name});
    for (size_t i = 0; i < words.count; i++) {
        char singular[ERGO_SINGULAR_BYTES];
        const size_t size = ergo_word_singular(words.items[i].folded, singular);
        if (!strpbrk(singular, "0123456789")) /* Nobody means one code by another. */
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

/* qsort() takes a copy of its array. So a long one is first split, in place, by its keys' top
 * byte, which a hash spreads evenly. */
static void sort_postings(ergo_postings *list)
{
    enum { PARTS = 256, SHIFT = 56 };
    ergo_posting *items = list->items;
    size_t next[PARTS] = {0}, ends[PARTS] = {0};
    for (size_t i = 0; i < list->count; i++)
        ends[items[i].key >> SHIFT]++;
    for (size_t part = 1; part < PARTS; part++) {
        next[part] = ends[part - 1];
        ends[part] += ends[part - 1];
    }
    for (size_t part = 0, first = 0; part < PARTS; first = ends[part++]) {
        while (next[part] < ends[part]) {
            const ergo_posting moved = items[next[part]];
            const size_t home = next[moved.key >> SHIFT]++;
            if (moved.key >> SHIFT != part) {
                items[next[part]] = items[home];
                items[home] = moved;
            }
        }
        if (ends[part] > first)
            qsort(items + first, ends[part] - first, sizeof *items, compare_postings);
    }
}

static ergo_spelling spelling_of(const char *text, uint32_t word)
{
    ergo_spelling spelling = {256u * (unsigned char)*text + (uint32_t)strlen(text), 0, word};
    for (; *text; text++)
        spelling.letters |= 1u << (*text & 31);
    return spelling;
}

static int compare_spellings(const void *a, const void *b)
{
    const ergo_spelling *x = a, *y = b;
    return x->shape != y->shape ? (x->shape > y->shape) - (x->shape < y->shape)
                                : (x->word > y->word) - (x->word < y->word);
}

void ergo_index_names(ergo_indexer *indexer)
{
    enum { SCRATCH_BYTES = 64 << 10 };
    ergo_graph *graph = indexer->graph;
    for (uint32_t name = 0; name < graph->names.count && !graph->arena.failed; name++) {
        if (graph->names.items[name].found_by != ERGO_BY_NONE &&
            is_askable(graph, graph->names.items[name].term))
            index_name(graph, &indexer->scratch, name);
        graph->arena.failed |= indexer->scratch.failed;
        if (indexer->scratch.reserved >= SCRATCH_BYTES)
            ergo_arena_free(&indexer->scratch);
    }
    sort_postings(&graph->by_phrase);
    sort_postings(&graph->by_word);
    for (uint32_t word = 0; word < ergo_names_count(&graph->vocabulary); word++)
        ERGO_PUSH(&graph->arena, &graph->spellings,
                  spelling_of(ergo_names_text(&graph->vocabulary, word), word));
    if (graph->spellings.count)
        qsort(graph->spellings.items, graph->spellings.count, sizeof(ergo_spelling),
              compare_spellings);
}

ergo_postings ergo_postings_find(const ergo_postings *index, const ergo_word *words, size_t count,
                                 size_t most)
{
    const uint64_t key = ergo_phrase_key(words, count);
    size_t first = 0;
    for (size_t end = index->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (index->items[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    size_t end = first;
    while (end < index->count && index->items[end].key == key && end - first < most)
        end++;
    return (ergo_postings){end > first ? index->items + first : NULL, end - first, 0};
}

static bool has_more_bits(uint32_t bits, size_t count)
{
    while (count--)
        bits &= bits - 1;
    return bits;
}

const char *ergo_graph_nearest_word(const ergo_graph *graph, const char *singular, size_t limit)
{
    const ergo_spelling *all = graph->spellings.items, own = spelling_of(singular, 0);
    size_t at = 0;
    for (size_t end = graph->spellings.count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (all[middle].shape + limit < own.shape)
            at = middle + 1;
        else
            end = middle;
    }
    uint32_t nearest = ERGO_NONE;
    for (; at < graph->spellings.count && all[at].shape <= own.shape + limit; at++) {
        /* An edit adds at most one letter, and takes at most one away. */
        if (has_more_bits(all[at].letters & ~own.letters, limit) ||
            has_more_bits(own.letters & ~all[at].letters, limit))
            continue;
        const size_t distance =
            ergo_edit_distance(singular, ergo_names_text(&graph->vocabulary, all[at].word), limit);
        if (distance < limit || (distance == limit && all[at].word < nearest)) {
            nearest = all[at].word;
            limit = distance;
        }
    }
    return nearest == ERGO_NONE ? NULL : ergo_names_text(&graph->vocabulary, nearest);
}
