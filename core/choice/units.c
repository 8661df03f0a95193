#include "core/choice/units.h"

#include <string.h>

#include "core/base/names.h"
#include "core/base/utf8.h"
#include "core/choice/clauses.h"

static bool opens_with(const ergo_clause *clause, const char *list)
{
    return clause->lead && ergo_word_in(clause->lead->text, list);
}

static bool is_negated(const ergo_words *words, const ergo_clause *clause)
{
    for (size_t i = clause->first; i < clause->end; i++) {
        const char *word = words->items[i].folded;
        const char *next = i + 1 < clause->end ? words->items[i + 1].folded : "";
        const bool idiom = (strcmp(word, "not") == 0 && ergo_word_in(next, "only just")) ||
                           (strcmp(word, "no") == 0 && ergo_word_in(next, "doubt matter"));
        if (strstr(word, "n't") ||
            (!idiom &&
             ergo_word_in(word, "not no never nobody none nothing nowhere neither cannot")))
            return true;
    }
    return opens_with(clause, "nor");
}

/* The clause that the condition or reason at `at` belongs to, or ERGO_NONE. */
static uint32_t main_clause_of(const ergo_clauses *clauses, uint32_t at)
{
    const ergo_clause *clause = &clauses->items[at];
    uint32_t following = ERGO_NONE;
    for (uint32_t i = at + 1; i < clauses->count && clauses->items[i].gap < ERGO_GAP_SEMICOLON;
         i++) {
        const ergo_clause *later = &clauses->items[i];
        if (opens_with(later, "then") && !later->makes)
            return i;
        if (later->makes && following != ERGO_NONE)
            break;
        if (following == ERGO_NONE && !later->makes && !opens_with(later, "and or but nor"))
            following = i;
    }
    const bool fronted = clause->gap >= ERGO_GAP_SEMICOLON || clause->lead || clause->back;
    if (fronted && following != ERGO_NONE)
        return following;
    /* Past an earlier condition of the same sentence: "M if A, and if B". */
    uint32_t before = at - 1;
    while (at && before && clauses->items[before].makes && clause->lead &&
           clauses->items[before].gap < ERGO_GAP_SEMICOLON)
        before--;
    return at ? before : ERGO_NONE;
}

static bool is_conditional(const ergo_unit_graph *graph, uint32_t unit)
{
    for (size_t i = 0; i < graph->edges.count; i++) {
        const ergo_unit_edge *edge = &graph->edges.items[i];
        if ((edge->from == unit || edge->to == unit) && edge->connective->kind != ERGO_LINK_CAUSE)
            return true;
    }
    return false;
}

static void add_logical_edge(ergo_arena *arena, ergo_unit_graph *graph, uint32_t from, uint32_t to,
                             const ergo_connective *connective)
{
    ERGO_PUSH(arena, &graph->edges, (ergo_unit_edge){from, to, connective, 0});
    graph->units.items[from].condition = true;
}

static void build_logical(ergo_arena *arena, const char *text, const ergo_words *words,
                          const ergo_clauses *clauses, ergo_unit_graph *graph)
{
    for (size_t i = 0; i < clauses->count; i++) {
        const ergo_clause *clause = &clauses->items[i];
        ERGO_PUSH(arena, &graph->units,
                  (ergo_unit){.source = text,
                              .start = words->items[clause->first].start,
                              .end = words->items[clause->end - 1].end,
                              .negated = is_negated(words, clause),
                              .alternative = i && opens_with(clause, "or")});
    }
    for (uint32_t i = 0; i < clauses->count && !arena->failed; i++) {
        const uint32_t to = clauses->items[i].makes ? main_clause_of(clauses, i) : ERGO_NONE;
        if (to != ERGO_NONE)
            add_logical_edge(arena, graph, i, to, clauses->items[i].makes);
    }
    /* "Therefore, if A, B" does not assert A or B, so no single unit is the conclusion. */
    for (uint32_t i = 1; i < clauses->count && !arena->failed; i++)
        if (clauses->items[i].back && !clauses->items[i].makes && !is_conditional(graph, i))
            add_logical_edge(arena, graph, i - 1, i, clauses->items[i].back);
}

/* Syntax units end at punctuation only. One with nothing but connectives joins the next. */
static void build_syntax(ergo_arena *arena, const char *text, const ergo_words *words,
                         const ergo_gap *gaps, const ergo_clauses *clauses, ergo_unit_graph *graph)
{
    const uint32_t *stems = ergo_words_stems(arena, words);
    size_t first = 0;
    ergo_u32s content = {0};
    for (size_t c = 0; stems && c < clauses->count; c++) {
        const ergo_clause *clause = &clauses->items[c];
        for (size_t i = clause->first; i < clause->end; i++)
            if (!ergo_is_stop_word(words->items[i].folded) &&
                !strstr(words->items[i].folded, "n't"))
                ERGO_PUSH(arena, &content, stems[i]);
        if (clause->end < words->count && gaps[clause->end] == ERGO_GAP_NONE)
            continue;
        ergo_u32s_make_set(&content);
        ERGO_PUSH(arena, &graph->units,
                  (ergo_unit){.source = text,
                              .start = words->items[first].start,
                              .end = words->items[clause->end - 1].end,
                              .stems = content});
        first = clause->end;
        content = (ergo_u32s){0};
    }
}

/* Logiformer, Algorithm 1. */
static void link_co_occurrences(ergo_arena *arena, ergo_unit_graph *graph, float delta)
{
    for (uint32_t k = 0; k < graph->units.count; k++)
        for (uint32_t j = k + 1; j < graph->units.count; j++) {
            const ergo_u32s *a = &graph->units.items[k].stems, *b = &graph->units.items[j].stems;
            size_t shared = 0;
            for (size_t i = 0; i < a->count; i++)
                shared += ergo_u32s_has(b, a->items[i]);
            const float overlap = shared ? (float)shared / (float)ERGO_MIN(a->count, b->count) : 0;
            if (overlap > delta)
                ERGO_PUSH(arena, &graph->edges, (ergo_unit_edge){k, j, NULL, overlap});
        }
}

/* A text of symbols alone, such as "¬∀", is one unit. */
static void add_wordless_unit(ergo_arena *arena, const char *text, size_t size, ergo_analysis *out)
{
    ergo_unit unit = {.source = text};
    for (size_t at = 0; at < size;) {
        const uint32_t start = (uint32_t)at;
        if (ergo_is_space(ergo_utf8_next(text, size, &at)))
            continue;
        unit.start = unit.end ? unit.start : start;
        unit.end = (uint32_t)at;
    }
    if (unit.end) {
        ERGO_PUSH(arena, &out->logical.units, unit);
        ERGO_PUSH(arena, &out->syntax.units, unit);
    }
}

ergo_status ergo_analyze(ergo_arena *arena, const char *text, size_t size, float delta,
                         ergo_analysis *out, ergo_error *err)
{
    *out = (ergo_analysis){0};
    const ergo_words words = ergo_words_split(arena, text, size);
    const ergo_gap *gaps = ergo_find_gaps(arena, text, &words);
    if (!gaps)
        return ergo_fail_memory(err);
    if (words.count) {
        const ergo_clauses clauses = ergo_find_clauses(arena, text, &words, gaps);
        build_logical(arena, text, &words, &clauses, &out->logical);
        build_syntax(arena, text, &words, gaps, &clauses, &out->syntax);
        link_co_occurrences(arena, &out->syntax, delta);
    } else {
        add_wordless_unit(arena, text, size, out);
    }
    return ergo_arena_check(arena, err);
}

static void append_graph(ergo_arena *arena, ergo_unit_graph *to, const ergo_unit_graph *from,
                         bool in_option)
{
    const uint32_t shift = (uint32_t)to->units.count;
    for (size_t i = 0; i < from->units.count; i++) {
        ergo_unit unit = from->units.items[i];
        unit.in_option = in_option;
        ERGO_PUSH(arena, &to->units, unit);
    }
    for (size_t i = 0; i < from->edges.count; i++) {
        ergo_unit_edge edge = from->edges.items[i];
        edge.from += shift;
        edge.to += shift;
        ERGO_PUSH(arena, &to->edges, edge);
    }
}

ergo_status ergo_analysis_join(ergo_arena *arena, const ergo_analysis *passage,
                               const ergo_analysis *option, float delta, ergo_analysis *out,
                               ergo_error *err)
{
    *out = (ergo_analysis){0};
    append_graph(arena, &out->logical, &passage->logical, false);
    append_graph(arena, &out->logical, &option->logical, true);
    append_graph(arena, &out->syntax, &passage->syntax, false);
    append_graph(arena, &out->syntax, &option->syntax, true);
    out->syntax.edges.count = 0;
    link_co_occurrences(arena, &out->syntax, delta);
    return ergo_arena_check(arena, err);
}

void ergo_unit_graph_bias(const ergo_unit_graph *graph, float *bias)
{
    const size_t n = graph->units.count;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const ergo_unit_edge *edge = &graph->edges.items[i];
        bias[edge->from * n + edge->to] = 1;
        if (!edge->connective)
            bias[edge->to * n + edge->from] = 1;
    }
    for (size_t i = 0; i < n; i++)
        if (graph->units.items[i].negated)
            bias[i * n + i] = -1;
}
