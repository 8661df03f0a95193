#include "core/ask/refusal.h"

#include "core/grammar/leftovers.h"
#include "core/grammar/routes.h"
#include "core/question/taught_words.h"

/* The runs of words in the set, each in quotes. */
static const char *quote_words(ergo_arena *arena, const ergo_question *q, ergo_word_set words)
{
    ergo_chars text = {0};
    for (uint32_t first = 0, end; first < q->words.count; first = end + 1) {
        for (end = first; end < q->words.count && ergo_word_set_has(words, end);)
            end++;
        if (end > first)
            ergo_chars_put(
                arena, &text,
                ergo_arena_format(
                    arena, "%s\"%s\"", text.count ? ", " : "",
                    ergo_place_text(arena, q, (ergo_place){.first = first, .end = end})));
    }
    return ergo_chars_text(&text);
}

/* What can be done about words that a graph of tables does not know. */
static const char *remedy(const ergo_question *q)
{
    return ergo_graph_is_tables(q->graph)
               ? "; a manifest can teach a word, with \"define\" or \"aliases\""
               : "";
}

/* Words with a meaning of their own that are like no label, name, number or operation. */
static ergo_word_set unmatched_words(const ergo_question *q)
{
    ergo_word_set known = ergo_linkable_words(q) |
                          ergo_matched_words(q->relations.items, q->relations.count) |
                          ergo_matched_words(q->classes.items, q->classes.count) |
                          ergo_words_of(q, ERGO_WORD_REQUEST) | ergo_defined_words(q);
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        known |= cue == ERGO_CUE_RANK && !ergo_defined_words(q) ? 0 : q->cues.of[cue];
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_is_stop_word(q->words.items[i].folded))
            known |= ergo_word_span(i, i + 1);
    return ergo_word_span(0, q->words.count) & ~known;
}

const char *ergo_explain_refusal(ergo_arena *arena, const ergo_question *q, ergo_word_set left)
{
    const ergo_word_set unknown = left & ~ergo_linkable_words(q) & ~q->cues.superlatives &
                                  ~q->cues.binding & ~q->firm_cues & ~q->unsupported &
                                  ~ergo_defined_words(q);
    const ergo_word_set unmatched = unmatched_words(q);
    if (left & q->cues.of[ERGO_CUE_EARLIER])
        return ergo_arena_format(arena,
                                 "%s points to the earlier question, which cannot be followed up; "
                                 "ask the whole question",
                                 quote_words(arena, q, left & q->cues.of[ERGO_CUE_EARLIER]));
    if (left & q->unsupported && !ergo_graph_is_tables(q->graph))
        return ergo_arena_format(
            arena, "%s can be asked in words only of tables; send a plan in place of the question",
            quote_words(arena, q, left & q->unsupported));
    if (unknown)
        return ergo_arena_format(arena, "nothing in the graph matches %s%s",
                                 quote_words(arena, q, unknown), remedy(q));
    if (unmatched)
        return ergo_arena_format(arena,
                                 "no reading of the question fits the graph well enough; none of "
                                 "its relations or names is like %s%s",
                                 quote_words(arena, q, unmatched), remedy(q));
    if (left)
        return ergo_arena_format(arena,
                                 "no reading of the question that fits the graph makes use of %s",
                                 quote_words(arena, q, left));
    return "no reading of the question fits the graph's relations";
}

const char *ergo_explain_doubt(const ergo_findings *found)
{
    static const double unlikely_shape = -1.5;
    const ergo_question *q = &found->question;
    const ergo_contender *best = found->contenders.items;
    ergo_arena *arena = found->env.run.arena;
    const ergo_leftovers left = ergo_state_leftovers(q, &best->path->state);
    const ergo_word_set unused = left.values | left.labels | left.cues;
    const char *unknown = ergo_arena_format(arena, "nothing in the graph is named like %s%s",
                                            quote_words(arena, q, left.unknown), remedy(q));
    if (unused)
        return ergo_arena_format(arena, "the best reading makes no use of %s%s%s",
                                 quote_words(arena, q, unused), left.unknown ? ", and " : "",
                                 left.unknown ? unknown : "");
    if (left.unknown)
        return unknown;
    if (ergo_contender_terms(found, best).of[ERGO_TERM_conditions_lost] > 0)
        return "the best reading leaves out a condition of the earlier question";
    if (found->contenders.count > 1 && 3 * best[1].confidence > best->confidence)
        return "the question can be read in more than one way, and the answers differ";
    if (ergo_contender_terms(found, best).of[ERGO_TERM_shape] < unlikely_shape)
        return "the best reading seems to have more or fewer parts than the question";
    return best->is_empty ? "the best reading finds nothing, and may not be what was asked"
                          : "the best reading may not be what was asked";
}
