#include "core/question/label_targets.h"

#include <string.h>

#include "core/store/glossary.h"

/* Of the shown classes that hold the term, one of `count` things: the nearest to them in size. One
 * that is too small to hold them all comes last, since the term may be of any subclass. */
static uint32_t class_of(const ergo_question *q, uint32_t term, size_t count)
{
    uint32_t best = ERGO_NONE;
    size_t least_gap = SIZE_MAX;
    for (uint32_t c = 0; q->graph->info.classes && c < q->classes.count; c++) {
        const ergo_u32s *members = ergo_shown_members(q, c);
        const size_t gap =
            10 * members->count >= 9 * count ? members->count : SIZE_MAX - members->count;
        if (gap < least_gap && ergo_u32s_has(members, term)) {
            best = c;
            least_gap = gap;
        }
    }
    return best;
}

/* The relation's value that has one of the spellings, or ERGO_NONE. */
static uint32_t find_value(ergo_arena *arena, const ergo_graph *graph, uint32_t relation,
                           ergo_term_kind kind, ergo_word_class spellings)
{
    for (ergo_listed_word word = {0}; ergo_next_word(spellings, &word);) {
        const char *text = ergo_arena_text(arena, word.text, word.size);
        const uint32_t term = ergo_graph_find(graph, arena, kind, text);
        if (term != ERGO_NONE && ergo_graph_edges(graph, term, 2 * relation + 1).count)
            return term;
    }
    return ERGO_NONE;
}

static void find_flags(ergo_arena *arena, const ergo_graph *graph, ergo_label *label,
                       ergo_term_kind kind)
{
    const uint32_t yes = find_value(arena, graph, label->index, kind, ERGO_WORD_YES);
    const uint32_t no = find_value(arena, graph, label->index, kind, ERGO_WORD_NO);
    const size_t found = (size_t)(yes != ERGO_NONE) + (no != ERGO_NONE);
    if (found == graph->relations.items[label->index].holders[1]) {
        label->yes = yes;
        label->no = no;
    }
}

static void find_onward(const ergo_question *q, ergo_label *label)
{
    const ergo_graph *graph = q->graph;
    for (uint32_t inverse = graph->relations.items[label->index].ordered; inverse < 2; inverse++)
        for (uint32_t role = 0; role < 2 * q->relations.count; role++)
            if (ergo_graph_allows(graph, 2 * label->index + !inverse, ergo_graph_role(q, role)))
                label->onward[inverse] |= ergo_role_bit(role);
}

static void find_targets(ergo_arena *arena, const ergo_question *q, ergo_label *label)
{
    const ergo_graph *graph = q->graph;
    const ergo_relation *relation = &graph->relations.items[label->index];
    label->target[0] = label->target[1] = label->yes = label->no = label->none = ERGO_NONE;
    if (relation->example == ERGO_NONE)
        return;
    if (relation->definition) {
        label->target[1] = class_of(q, relation->example, relation->holders[0]);
        if (relation->kind == ERGO_BOOLEAN) {
            label->yes = graph->glossary->yes;
            label->no = graph->glossary->no;
        }
        find_onward(q, label);
        return;
    }
    const ergo_edges edges = ergo_graph_edges(graph, relation->example, 2 * label->index);
    if (!edges.count)
        return;
    const uint32_t object = ergo_edges_end(edges, 0);
    label->target[0] = class_of(q, object, relation->holders[1]);
    label->target[1] = class_of(q, relation->example, relation->holders[0]);
    label->is_naming = strcmp(ergo_graph_term(graph, object).label,
                              ergo_graph_term(graph, relation->example).label) == 0;
    if (relation->holders[1] <= 2)
        find_flags(arena, graph, label, ergo_graph_kind(graph, object));
    if (relation->table && label->target[1] != ERGO_NONE &&
        relation->holders[0] == ergo_shown_members(q, label->target[1])->count)
        label->none = find_value(arena, graph, label->index, ERGO_STRING, ERGO_WORD_NONE_AS_VALUE);
    find_onward(q, label);
}

/* "The bank NTB" and "the NTB bank" settle a tie between things of that name. */
static void settle_by_class(const ergo_question *q, ergo_mention *mention, uint32_t class)
{
    const ergo_word_set words = ergo_place_words(mention->place), the = ergo_occurrences(q, "the");
    const ergo_word_set beside = (words >> 1 & the << 1) | (words & the << 1 ? words << 1 : 0);
    if (q->classes.items[class].share < 1 || !(q->classes.items[class].matches & beside & ~words))
        return;
    ergo_candidate *all = mention->candidates.items;
    const ergo_fit best = all->fit;
    size_t kept = 0;
    for (size_t i = 0; i < mention->candidates.count; i++)
        kept += all[i].fit == best && ergo_u32s_has(ergo_shown_members(q, class), all[i].term);
    if (!kept)
        return;
    kept = 0;
    for (size_t i = 0; i < mention->candidates.count; i++)
        if (all[i].fit != best || ergo_graph_kind(q->graph, all[i].term) != ERGO_NODE ||
            ergo_u32s_has(ergo_shown_members(q, class), all[i].term))
            all[kept++] = all[i];
    mention->candidates.count = kept;
}

void ergo_find_label_targets(ergo_arena *arena, ergo_question *q)
{
    for (size_t i = 0; i < q->relations.count; i++)
        find_targets(arena, q, &q->relations.items[i]);
    ERGO_EACH (mention, q->mentions)
        for (uint32_t class = 0; class < q->classes.count; class ++)
            settle_by_class(q, mention, class);
}
