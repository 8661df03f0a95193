/* Choosing the relations and classes that the encoder reads beside the question.
 *
 * A small graph shows them all. A large one shows those that the question's words resemble, and
 * those that a short walk from its mentions meets. */
#include "core/question/shown_labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/question/abbreviations.h"
#include "core/question/taught_words.h"

enum { WALK_DEPTH = 3, WALK_WIDTH = 96, WALK_BRANCHING = 3 };

typedef struct {
    uint32_t index;
    float score;
} ranked;

/* The question's words that resemble any of `words`; *share is how many of those were met. */
static ergo_word_set match_words(const ergo_question *q, ergo_word_set among,
                                 const ergo_words *words, float *share)
{
    ergo_word_set all = 0;
    *share = 0;
    for (size_t w = 0; w < words->count; w++) {
        ergo_word_set found = 0;
        for (size_t i = 0; i < q->words.count; i++)
            if (ergo_word_set_has(among, i) &&
                ergo_resembles(q->words.items[i].folded, words->items[w].folded))
                found |= ergo_word_span(i, i + 1);
        *share += found ? 1 / (float)words->count : 0;
        all |= found;
    }
    return all;
}

/* Content words, less those inside a long name: "Best Director" says nothing of "director". */
static ergo_word_set free_words(const ergo_question *q)
{
    ergo_word_set content = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (!ergo_is_stop_word(q->words.items[i].folded))
            content |= ergo_word_span(i, i + 1);
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_word_set words = ergo_place_words(q->mentions.items[i].place);
        const ergo_word_set named = words & q->names;
        if (named & (named - 1))
            content &= ~words;
    }
    return content;
}

static ergo_label make_label(const ergo_question *q, ergo_word_set among, uint32_t index,
                             const ergo_caption *caption)
{
    ergo_label label = {.index = index, .caption = *caption};
    float alias_share;
    label.matches = match_words(q, among, &caption->words, &label.share);
    label.alias_matches = match_words(q, among, &caption->alias_words, &alias_share);
    return label;
}

static float base_score(const ergo_label *label, size_t size, const ergo_showing *showing)
{
    for (size_t i = 0; i < showing->n_hide; i++)
        if (strcmp(showing->hide[i], label->caption.id) == 0)
            return -100;
    for (size_t i = 0; i < showing->n_keep; i++)
        if (strcmp(showing->keep[i], label->caption.id) == 0)
            return 100;
    const uint64_t noise = ergo_hash(showing->seed, label->caption.id, strlen(label->caption.id));
    return label->share * label->share + (label->alias_matches ? 0.25f : 0) +
           0.03f * log1pf((float)size) + (showing->seed ? 0.4f * (float)(noise % 1000) / 1000 : 0);
}

/* For each relation, how soon a bounded walk from the mentions and the first classes meets it. */
static void add_nearness(ergo_arena *arena, const ergo_question *q, ranked *relations)
{
    const ergo_graph *graph = q->graph;
    float *nearness = ERGO_NEW(arena, float, graph->relations.count);
    ergo_u32s frontier = {0};
    for (size_t i = 0; i < q->mentions.count; i++)
        for (size_t c = 0; c < ERGO_MIN(q->mentions.items[i].candidates.count, WALK_BRANCHING); c++)
            if (!i || ergo_place_words(q->mentions.items[i].place) & q->names)
                ERGO_PUSH(arena, &frontier, q->mentions.items[i].candidates.items[c].term);
    for (size_t i = 0; i < q->classes.count; i++) {
        const ergo_u32s *members = &graph->classes.items[q->classes.items[i].index].members;
        for (size_t m = 0; q->classes.items[i].share == 1 && m < 8 && members->count; m++)
            ERGO_PUSH(arena, &frontier, members->items[m * members->count / 8]);
    }
    for (int depth = 0; nearness && depth < WALK_DEPTH; depth++) {
        ergo_u32s next = {0};
        const size_t count = ERGO_MIN(frontier.count, WALK_WIDTH);
        for (size_t i = 0; i < count; i++)
            ERGO_EACH_ROLE (edges, graph, frontier.items[i * frontier.count / count]) {
                const uint32_t role = edges.role;
                nearness[role / 2] = fmaxf(nearness[role / 2], 1 - 0.3f * (float)depth);
                for (size_t e = 0; graph->relations.items[role / 2].offered[role % 2] &&
                                   e < ERGO_MIN(edges.count, WALK_BRANCHING);
                     e++)
                    ERGO_PUSH(arena, &next, ergo_edges_end(edges, e));
            }
        frontier = next;
    }
    for (size_t r = 0; nearness && r < graph->relations.count; r++)
        relations[r].score += nearness[r];
}

static int compare_ranked(const void *a, const void *b)
{
    const ranked *x = a, *y = b;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : (x->index > y->index) - (x->index < y->index);
}

/* Keep the best `limit` at the front, in the graph's order or a seeded one. Returns how many. */
static size_t keep_best(ranked *items, size_t count, size_t limit, uint64_t seed)
{
    qsort(items, count, sizeof *items, compare_ranked);
    size_t kept = 0;
    for (; kept < ERGO_MIN(count, limit) && items[kept].score >= 0; kept++)
        items[kept].score =
            seed ? (float)(ergo_hash(seed, &items[kept].index, sizeof(uint32_t)) % 4093) : 0;
    qsort(items, kept, sizeof *items, compare_ranked);
    return kept;
}

static ergo_label shown_label(ergo_arena *arena, const ergo_question *q, ergo_word_set among,
                              uint32_t index, ergo_caption caption, const ergo_showing *showing)
{
    for (size_t i = 0; i < showing->n_renames; i++)
        if (strcmp(showing->renames[i].id, caption.id) == 0)
            ergo_caption_set(arena, &caption, showing->renames[i].text);
    return make_label(q, among, index, &caption);
}

void ergo_choose_labels(ergo_arena *arena, ergo_question *q, const ergo_showing *showing)
{
    const ergo_graph *graph = q->graph;
    const ergo_word_set among = free_words(q);
    ranked *classes = ERGO_NEW(arena, ranked, graph->classes.count);
    ranked *relations = ERGO_NEW(arena, ranked, graph->relations.count);
    if (!classes || !relations)
        return;

    for (uint32_t c = 0; c < graph->classes.count; c++) {
        const ergo_class *class = &graph->classes.items[c];
        const ergo_label label = make_label(q, among, c, &class->caption);
        classes[c] = (ranked){c, base_score(&label, class->members.count, showing) +
                                     0.1f * log1pf((float)class->members.count)};
    }
    size_t count = keep_best(classes, graph->classes.count,
                             ERGO_MIN(showing->classes, ERGO_SHOWN_CLASSES), showing->seed);
    for (size_t i = 0; i < count; i++)
        ERGO_PUSH(arena, &q->classes,
                  shown_label(arena, q, among, classes[i].index,
                              graph->classes.items[classes[i].index].caption, showing));

    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *relation = &graph->relations.items[r];
        const ergo_label label = make_label(q, among, r, &relation->caption);
        /* Labels in another language matter only to a question that speaks of them. */
        const bool is_shown = relation->offered[0] && (!relation->language || label.share > 0);
        relations[r] =
            (ranked){r, is_shown ? base_score(&label, relation->triples, showing) : -100};
        relations[r].score += ergo_earlier_uses(&q->earlier, r) != 0;
    }
    const size_t limit = ERGO_MIN(showing->relations, ERGO_SHOWN_RELATIONS);
    for (uint32_t r = 0; graph->info.relations > limit && r < graph->relations.count; r++)
        relations[r].score += ergo_is_called_for(arena, q, r) ? 4 : 0;
    if (graph->info.relations > limit)
        add_nearness(arena, q, relations);
    count = keep_best(relations, graph->relations.count, limit, showing->seed);
    for (size_t i = 0; i < count; i++)
        ERGO_PUSH(arena, &q->relations,
                  shown_label(arena, q, among, relations[i].index,
                              graph->relations.items[relations[i].index].caption, showing));
    ergo_match_abbreviations(q, among);
}

static bool is_hidden_value(const ergo_graph *graph, uint32_t term, const ergo_showing *showing)
{
    ERGO_EACH_ROLE (edges, graph, term) {
        const char *id = ergo_graph_relation(graph, edges.role)->caption.id;
        size_t i = 0;
        while (i < showing->n_hide && strcmp(showing->hide[i], id) != 0)
            i++;
        if (i == showing->n_hide)
            return false;
    }
    return ergo_graph_kind(graph, term) != ERGO_NODE;
}

void ergo_hide_values(ergo_question *q, const ergo_showing *showing)
{
    size_t kept = 0;
    for (size_t i = 0; i < q->mentions.count; i++) {
        ergo_mention mention = q->mentions.items[i];
        size_t count = 0;
        for (size_t c = 0; c < mention.candidates.count; c++)
            if (!showing->n_hide ||
                !is_hidden_value(q->graph, mention.candidates.items[c].term, showing))
                mention.candidates.items[count++] = mention.candidates.items[c];
        mention.candidates.count = count;
        if (count)
            q->mentions.items[kept++] = mention;
    }
    q->mentions.count = kept;
}
