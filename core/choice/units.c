#include "core/choice/units.h"

#include <string.h>

#include "core/base/names.h"
#include "core/base/utf8.h"
#include "core/choice/clauses.h"

static bool negates(const ergo_prose *p, size_t i)
{
    if (ergo_prose_says(p, i, "not"))
        return !ergo_prose_is(p, i + 1, ERGO_WORD_AFTER_IDLE_NOT) &&
               !(i >= 2 && ergo_prose_says(p, i - 2, "whether"));
    if (ergo_prose_says(p, i, "no")) /* But "No. 7" and "no fewer than". */
        return p->text[p->words[i].end] != '.' &&
               !ergo_prose_is(p, i + 1, ERGO_WORD_AFTER_IDLE_NO) &&
               !(ergo_prose_is(p, i + 1, ERGO_WORD_FEWER_OR_LESS) &&
                 ergo_prose_says(p, i + 2, "than"));
    return strstr(p->words[i].folded, "n't") || ergo_prose_is(p, i, ERGO_WORD_NEGATIVE) ||
           ergo_prose_is(p, i, ERGO_WORD_DENIAL_WITHOUT_APOSTROPHE);
}

/* A negation in an aside between commas is not the clause's. */
static bool is_negated(const ergo_prose *p, const ergo_clause *clause)
{
    bool aside = false;
    for (size_t i = clause->first; i < clause->end; i++) {
        if (i > clause->first && p->gaps[i] != ERGO_GAP_NONE)
            aside = ergo_prose_is(p, i, ERGO_WORD_OPENS_OWN_DENIAL);
        if (!aside && negates(p, i))
            return true;
    }
    return ergo_clause_opens_with(clause, "nor");
}

/* The clause that the condition or reason at `at` belongs to, or ERGO_NONE. */
static uint32_t main_clause_of(const ergo_clauses *clauses, uint32_t at)
{
    const ergo_clause *clause = &clauses->items[at];
    uint32_t following = ERGO_NONE;
    for (uint32_t i = at + 1; i < clauses->count && clauses->items[i].gap < ERGO_GAP_SEMICOLON;
         i++) {
        const ergo_clause *later = &clauses->items[i];
        if (ergo_clause_opens_with(later, "then") && !later->makes && clause->fronted)
            return i;
        if (later->makes && following != ERGO_NONE)
            break;
        if (following == ERGO_NONE && !later->makes &&
            !ergo_clause_opens_with_any(later, ERGO_WORD_COORDINATOR))
            following = i;
    }
    if (clause->fronted && following != ERGO_NONE)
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

/* In "If A, B. Otherwise, C" it is A that C stands against; in "B because A, so C" it is B. */
static uint32_t looked_back_on(const ergo_unit_graph *graph, uint32_t unit,
                               const ergo_connective *connective)
{
    for (size_t i = 0; i < graph->edges.count; i++) {
        const ergo_unit_edge *edge = &graph->edges.items[i];
        const ergo_link_kind kind = edge->connective->kind;
        if (connective->kind == ERGO_LINK_UNLESS && kind == ERGO_LINK_SUFFICIENT &&
            edge->to == unit - 1)
            return edge->from;
        if (connective->kind == ERGO_LINK_CAUSE && kind == ERGO_LINK_CAUSE &&
            edge->from == unit - 1)
            return edge->to;
    }
    return unit - 1;
}

/* In "Because A, so B" the "so" looks back on B itself, and adds nothing. */
static void add_logical_edge(ergo_arena *arena, ergo_unit_graph *graph, uint32_t from, uint32_t to,
                             const ergo_connective *connective)
{
    if (from == to)
        return;
    ERGO_PUSH(arena, &graph->edges, (ergo_unit_edge){from, to, connective, 0});
    graph->units.items[from].condition = true;
}

static void build_logical(ergo_arena *arena, const ergo_prose *p, const ergo_clauses *clauses,
                          ergo_unit_graph *graph)
{
    for (size_t i = 0; i < clauses->count; i++) {
        const ergo_clause *clause = &clauses->items[i];
        ERGO_PUSH(arena, &graph->units,
                  (ergo_unit){.source = p->text,
                              .start = p->words[clause->first].start,
                              .end = p->words[clause->end - 1].end,
                              .negated = is_negated(p, clause),
                              .alternative = i && ergo_clause_opens_with(clause, "or")});
    }
    for (uint32_t i = 0; i < clauses->count && !arena->failed; i++) {
        const uint32_t to = clauses->items[i].makes ? main_clause_of(clauses, i) : ERGO_NONE;
        if (to != ERGO_NONE)
            add_logical_edge(arena, graph, i, to, clauses->items[i].makes);
    }
    /* "Therefore, if A, B" does not assert A or B, so no single unit is the conclusion. */
    for (uint32_t i = 1; i < clauses->count && !arena->failed; i++)
        if (clauses->items[i].back && !clauses->items[i].makes && !is_conditional(graph, i))
            add_logical_edge(arena, graph, looked_back_on(graph, i, clauses->items[i].back), i,
                             clauses->items[i].back);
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
        for (size_t i = clause->first; i < clause->end; i++) {
            const ergo_word *word = &words->items[i];
            if (!ergo_is_stop_word(word->folded) && !strstr(word->folded, "n't"))
                ERGO_PUSH(arena, &content, stems[i]);
            if (i + 1 < words->count && gaps[i + 1] == ERGO_GAP_NONE)
                continue;
            ergo_u32s_make_set(&content);
            ERGO_PUSH(arena, &graph->units,
                      (ergo_unit){.source = text,
                                  .start = words->items[first].start,
                                  .end = word->end,
                                  .stems = content});
            first = i + 1;
            content = (ergo_u32s){0};
        }
    }
}

/* Logiformer, Algorithm 1. */
static void link_co_occurrences(ergo_arena *arena, ergo_unit_graph *graph, float delta)
{
    for (uint32_t k = 0; k < graph->units.count && !arena->failed; k++)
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
        const ergo_prose prose = {text, words.items, gaps, words.count};
        const ergo_clauses clauses = ergo_find_clauses(arena, &prose);
        build_logical(arena, &prose, &clauses, &out->logical);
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
