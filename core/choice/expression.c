/* Logiformer's Eq. 2 reads every edge as condition → result, which is unsound for "only if",
 * "unless" and "so"; here each kind has its own reading. */
#include "core/choice/expression.h"

#include <string.h>

#include "core/english/lexicon.h"
#include "core/english/words.h"

bool ergo_unit_is_as_written(ergo_arena *arena, const ergo_unit *unit)
{
    if (!unit->negated)
        return false;
    const ergo_words words =
        ergo_words_split(arena, unit->source + unit->start, unit->end - unit->start);
    size_t denials = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i].folded;
        if (ergo_word_is(word, ERGO_WORD_NARROWS_DENIAL))
            return true;
        denials += ergo_word_is(word, ERGO_WORD_NO_OR_NOT) || strstr(word, "n't") ||
                   ergo_word_is(word, ERGO_WORD_NEGATIVE);
    }
    return denials > 1;
}

static bool is_denied(ergo_arena *arena, const ergo_unit *unit)
{
    return unit->negated && !ergo_unit_is_as_written(arena, unit);
}

ergo_implication ergo_edge_implication(ergo_arena *arena, const ergo_unit_graph *logical,
                                       const ergo_unit_edge *edge)
{
    const ergo_link_kind kind = edge->connective->kind;
    const uint32_t premise = kind == ERGO_LINK_NECESSARY ? edge->to : edge->from;
    const uint32_t conclusion = kind == ERGO_LINK_NECESSARY ? edge->from : edge->to;
    return (ergo_implication){premise, conclusion,
                              is_denied(arena, &logical->units.items[premise]) !=
                                  (kind == ERGO_LINK_UNLESS),
                              is_denied(arena, &logical->units.items[conclusion])};
}

typedef struct {
    ergo_arena *arena;
    const ergo_unit_graph *graph;
    ergo_chars text;
    bool last_left_out;
} writer;

static const char *literal(ergo_arena *arena, uint32_t unit, bool negated)
{
    return ergo_arena_format(arena, "%sU%u", negated ? "¬" : "", unit + 1);
}

static void add_term(writer *w, const char *term)
{
    ergo_chars_put(w->arena, &w->text, w->text.count ? " ∧ " : "");
    ergo_chars_put(w->arena, &w->text, term);
}

static void add_edge(writer *w, const ergo_unit_edge *edge)
{
    const ergo_implication it = ergo_edge_implication(w->arena, w->graph, edge);
    add_term(w, ergo_arena_format(w->arena, "(%s %s %s)",
                                  literal(w->arena, it.premise, it.premise_negated),
                                  edge->connective->kind == ERGO_LINK_EQUIVALENT ? "↔" : "→",
                                  literal(w->arena, it.conclusion, it.conclusion_negated)));
}

/* Units [first, end) with no condition: each is asserted, or they are alternatives. */
static bool add_assertions(writer *w, uint32_t first, uint32_t end)
{
    const ergo_unit *units = w->graph->units.items;
    size_t n_alternatives = 0;
    for (uint32_t u = first; u < end; u++)
        n_alternatives += units[u].alternative;
    if (n_alternatives && (units[first].alternative || n_alternatives != end - first - 1))
        return false;
    const char *any = NULL;
    for (uint32_t u = first; u < end; u++) {
        const char *term = literal(w->arena, u, is_denied(w->arena, &units[u]));
        if (n_alternatives)
            any = any ? ergo_arena_format(w->arena, "%s ∨ %s", any, term) : term;
        else
            add_term(w, term);
    }
    if (any)
        add_term(w, ergo_arena_format(w->arena, "(%s)", any));
    return true;
}

/* A condition is sure only where it and its main clause are the whole sentence, or where
 * "otherwise" looks back on such a sentence. A cause asserts both its sides. */
static bool add_sentence(writer *w, uint32_t first, uint32_t end)
{
    const ergo_unit_edge *own = NULL;
    size_t n_conditions = 0;
    bool looked_back_on = false;
    for (size_t i = 0; i < w->graph->edges.count; i++) {
        const ergo_unit_edge *edge = &w->graph->edges.items[i];
        const uint32_t last = ERGO_MAX(edge->from, edge->to),
                       other = ERGO_MIN(edge->from, edge->to);
        if (edge->connective->kind == ERGO_LINK_CAUSE)
            continue;
        looked_back_on |= other >= first && other < end && last >= end;
        if (last >= first && last < end) {
            own = edge;
            n_conditions++;
        }
    }
    if (!own)
        return looked_back_on ? end - first == 1 : add_assertions(w, first, end);
    const bool looks_back = ERGO_MIN(own->from, own->to) < first;
    if (n_conditions > 1 || end - first != 2u - looks_back || (looks_back && w->last_left_out) ||
        w->graph->units.items[first].alternative || w->graph->units.items[end - 1].alternative)
        return false;
    add_edge(w, own);
    return true;
}

/* The mark between a unit and the next, if it ends a sentence or a clause that stands alone. */
static char final_mark(const ergo_unit *unit, const ergo_unit *next)
{
    const char *gap = unit->source + unit->end;
    const size_t at = strcspn(gap, ".;?!");
    return !next || at < next->start - unit->end ? gap[at] : '\0';
}

const char *ergo_logical_expression(ergo_arena *arena, const ergo_unit_graph *logical)
{
    writer w = {.arena = arena, .graph = logical};
    const ergo_unit *units = logical->units.items;
    uint32_t count = 0;
    while (count < logical->units.count && !units[count].in_option)
        count++;
    for (uint32_t first = 0, u = 0; u < count; u++) {
        const ergo_unit *next = u + 1 < count ? &units[u + 1] : NULL;
        const char mark = final_mark(&units[u], next);
        if (next && (!mark || next->alternative))
            continue;
        w.last_left_out = mark == '?' || !add_sentence(&w, first, u + 1);
        first = u + 1;
    }
    return ergo_chars_text(&w.text);
}
