#include "core/question/kindred.h"

#include <string.h>

#include "core/english/other_names.h"

enum { MAX_VALUES = 40, SAMPLED_ROWS = 256, MAX_CODE = 3, MAX_VALUE_WORDS = 4 };

/* The question's words, by what each may be taken for. */
typedef struct {
    ergo_word_set forms, codes, starts;
} open_words;

static open_words find_open_words(const ergo_question *q)
{
    ergo_word_set taken = ergo_linkable_words(q), calendar = 0, known = 0;
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        taken |= q->cues.of[cue];
    taken &= ~ergo_words_of(q, ERGO_WORD_HOW_OFTEN) | ergo_linkable_words(q);
    for (size_t i = 0; i < q->numbers.count; i++) {
        const ergo_quantity *n = &q->numbers.items[i];
        taken |= n->hint_words;
        calendar |= n->part && n->from.digits == n->to.digits ? ergo_place_words(n->place) : 0;
    }
    for (size_t i = 0; i < q->mentions.count; i++)
        calendar &= ~ergo_place_words(q->mentions.items[i].place);
    for (size_t i = 0; i < q->words.count; i++)
        known |= ergo_other_names(&q->words.items[i], 1) ? ergo_word_span(i, i + 1) : 0;
    const ergo_word_set open =
        q->content & ~taken & ~ergo_matched_words(q->classes.items, q->classes.count);
    const ergo_word_set unknown =
        open & ~known & ~ergo_matched_words(q->relations.items, q->relations.count);
    return (open_words){open & ~q->names, unknown & ~q->names, unknown | calendar};
}

/* Some of the values of a column that has few; none for any other. */
static ergo_u32s categories_of(ergo_arena *arena, const ergo_graph *graph, const ergo_label *label)
{
    const ergo_relation *relation = &graph->relations.items[label->index];
    ergo_u32s values = {0};
    if (!relation->table || relation->kind != ERGO_STRING || relation->holders[1] > MAX_VALUES ||
        2 * relation->holders[1] > relation->triples || label->yes != ERGO_NONE ||
        label->no != ERGO_NONE)
        return values;
    const uint32_t table = ergo_graph_table_of(graph, relation->example);
    const ergo_u32s *rows = table == ERGO_NONE ? &values : &graph->classes.items[table].members;
    const size_t count = ERGO_MIN(rows->count, SAMPLED_ROWS);
    for (size_t i = 0; i < count && values.count < relation->holders[1]; i++) {
        const ergo_edges edges =
            ergo_graph_edges(graph, rows->items[i * rows->count / count], 2 * label->index);
        if (edges.count && !ergo_u32s_has(&values, ergo_edges_end(edges, 0))) {
            ERGO_PUSH(arena, &values, ergo_edges_end(edges, 0));
            ergo_u32s_make_set(&values);
        }
    }
    return values;
}

static size_t common_start(const char *a, const char *b)
{
    size_t size = 0;
    while (a[size] && a[size] == b[size])
        size++;
    return size;
}

static bool is_form_of(const char *word, const char *own)
{
    const size_t common = common_start(word, own);
    return common >= 4 ? common + 3 >= ERGO_MIN(strlen(word), strlen(own))
                       : common == 3 && !own[common] && strlen(word) <= common + 3;
}

/* "Female" for "women". */
static bool is_other_name(const ergo_word *word, const char *own)
{
    const char *names = ergo_other_names(word, 1);
    return names && strcspn(names, "|") == strlen(own) && strncmp(names, own, strlen(own)) == 0;
}

/* How many words from `first` the code stands for: as their initials, or as some letters of one. */
static uint32_t words_of_code(const ergo_question *q, ergo_word_set open, uint32_t first,
                              const char *code)
{
    uint32_t count = 0;
    while (code[count] && first + count < q->words.count &&
           *q->words.items[first + count].folded == code[count])
        count++;
    if (!code[count] && open & ergo_word_span(first, first + count))
        return count;
    const char *at = count && ergo_word_set_has(open, first) ? q->words.items[first].folded : NULL;
    for (const char *letter = code + 1; *letter && at; letter++)
        at = strchr(at + 1, *letter);
    return at != NULL;
}

static void add_kindred(ergo_arena *arena, ergo_question *q, uint32_t first, uint32_t count,
                        uint32_t term)
{
    ergo_mention *mention = q->mentions.items, *end = mention + q->mentions.count;
    while (mention < end && (mention->place.first != first || mention->place.end != first + count))
        mention++;
    if (mention == end && q->mentions.count < ERGO_MAX_MENTIONS) {
        ergo_mention fresh = {.place = {.first = first, .end = first + count}};
        ERGO_PUSH(arena, &fresh.candidates, (ergo_candidate){term, .fit = ERGO_KINDRED});
        if (fresh.candidates.count)
            ERGO_PUSH(arena, &q->mentions, fresh);
    } else if (mention < end && mention->candidates.count < ERGO_MAX_CANDIDATES) {
        ERGO_PUSH(arena, &mention->candidates, (ergo_candidate){term, .fit = ERGO_KINDRED});
    }
}

static void link_value(ergo_arena *arena, ergo_question *q, open_words open, uint32_t term)
{
    const char *text = ergo_graph_term(q->graph, term).label;
    const ergo_words own = ergo_words_split(arena, text, strnlen(text, 128));
    const bool is_code = own.count == 1 && strlen(text) <= MAX_CODE;
    for (uint32_t i = 0; i < q->words.count && own.count <= MAX_VALUE_WORDS; i++) {
        const ergo_word *word = &q->words.items[i];
        uint32_t count = is_code ? words_of_code(q, open.codes, i, own.items->folded) : 0;
        count += !count && is_code && ergo_word_set_has(open.starts, i) &&
                 common_start(word->folded, own.items->folded) == MAX_CODE;
        for (size_t w = 0; w < own.count && !count && ergo_word_set_has(open.forms, i); w++)
            count = !ergo_is_stop_word(own.items[w].folded) &&
                    (is_form_of(word->folded, own.items[w].folded) ||
                     is_other_name(word, own.items[w].folded));
        if (count)
            add_kindred(arena, q, i, count, term);
    }
}

void ergo_link_kindred(ergo_arena *arena, ergo_question *q)
{
    const open_words open = find_open_words(q);
    ergo_u32s all = {0};
    for (size_t r = 0; r < q->relations.count && open.forms | open.starts; r++) {
        const ergo_u32s values = categories_of(arena, q->graph, &q->relations.items[r]);
        for (size_t v = 0; v < values.count; v++)
            ERGO_PUSH(arena, &all, values.items[v]);
    }
    ergo_u32s_make_set(&all);
    for (size_t v = 0; v < all.count; v++)
        link_value(arena, q, open, all.items[v]);
}
