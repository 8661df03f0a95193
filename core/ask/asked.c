/* What kind of thing a question asks for, when it says so: "which films", "how many directors".
 *
 * The policy picks each step on its own, so it cannot take back an early step once the answers turn
 * out to be of the wrong kind. This check looks at the finished reading. */
#include <string.h>

#include "core/ask/search.h"

enum { SAMPLE = 8 };

static bool word_in(const ergo_question *q, size_t i, const char *list)
{
    return ergo_word_in(ergo_question_word(q, i), list);
}

/* The first noun of the phrase that the question opens with, or ERGO_NONE. */
static uint32_t head_word(const ergo_question *q)
{
    const ergo_cues *cues = &q->cues;
    ergo_word_set modifiers = cues->greatest | cues->least | cues->about_time | q->names;
    for (size_t i = 0; i < q->numbers.count; i++)
        modifiers |= ergo_place_words(q->numbers.items[i].place);
    const ergo_word_set labelled = ergo_matched_words(q->relations.items, q->relations.count) |
                                   ergo_matched_words(q->classes.items, q->classes.count);
    uint32_t at = word_in(q, 0, "in for from on at to how");
    if (!word_in(q, at, "which what what's many number list name show give find count"))
        return ERGO_NONE;
    for (at++; at < q->words.count; at++)
        if (!ergo_word_set_has(modifiers, at) &&
            !word_in(q, at, "is are was were the a an all every me of other different"))
            break;
    /* Not in "the film's director", "film directors" or "what is the film Jaws about". */
    const bool continues = at + 1 < q->words.count &&
                           ergo_word_set_has(labelled | q->names, at + 1) &&
                           !strstr(ergo_question_word(q, at + 1), "ed");
    return at >= q->words.count || strchr(q->words.items[at].folded, '\'') || continues ? ERGO_NONE
                                                                                        : at;
}

static bool is_called(const ergo_label *label, const ergo_word *word)
{
    const ergo_words *words = &label->caption.words;
    return !strchr(label->caption.label, ' ') && words->count == 1 &&
           ergo_phrase_key(words->items, 1) == ergo_phrase_key(word, 1);
}

/* For an empty set: whether a member of the class could have been reached the same way. */
static bool could_hold(const ergo_question *q, const ergo_subgraph *g, uint32_t class)
{
    const ergo_u32s *members = ergo_shown_members(q, class);
    for (size_t i = 0; g->arrival != ERGO_NONE && i < SAMPLE; i++)
        if (ergo_graph_edges(q->graph, members->items[i * members->count / SAMPLE],
                             ergo_graph_role(q, g->arrival ^ 1))
                .count)
            return true;
    return g->arrival == ERGO_NONE;
}

bool ergo_is_wrong_kind(const ergo_question *q, const ergo_subgraph *g)
{
    const uint32_t head = head_word(q);
    bool named = false, fits = false;
    for (uint32_t c = 0; head != ERGO_NONE && q->graph->info.classes && c < q->classes.count; c++)
        if (is_called(&q->classes.items[c], &q->words.items[head])) {
            named = true;
            fits |= g->members.count ? g->class_shares[c] > 0 : could_hold(q, g, c);
        }
    for (uint32_t r = 0; head != ERGO_NONE && r < q->relations.count; r++)
        if (is_called(&q->relations.items[r], &q->words.items[head]) &&
            !ergo_shown_relation(q, 2 * r)->literal) {
            named = true;
            fits |=
                g->members.count ? g->role_shares[2 * r + 1] > 0 : g->allowed >> (2 * r + 1) & 1;
        }
    return named && !fits;
}
