#include "core/ask/refusal.h"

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

/* Words with a meaning of their own that are like no label, name, number or operation. */
static ergo_word_set unmatched_words(const ergo_question *q)
{
    ergo_word_set known = ergo_linkable_words(q) |
                          ergo_matched_words(q->relations.items, q->relations.count) |
                          ergo_matched_words(q->classes.items, q->classes.count) |
                          ergo_words_of(q, ERGO_WORD_REQUEST);
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        known |= cue == ERGO_CUE_RANK ? 0 : q->cues.of[cue];
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_is_stop_word(q->words.items[i].folded))
            known |= ergo_word_span(i, i + 1);
    return ergo_word_span(0, q->words.count) & ~known;
}

const char *ergo_explain_refusal(ergo_arena *arena, const ergo_question *q, ergo_word_set left)
{
    const ergo_word_set unknown =
        left & ~ergo_linkable_words(q) & ~q->cues.superlatives & ~q->cues.binding;
    const ergo_word_set unmatched = unmatched_words(q);
    if (left & q->unsupported)
        return ergo_arena_format(
            arena, "%s asks for what this policy cannot do; send a plan in place of the question",
            quote_words(arena, q, left & q->unsupported));
    if (unknown)
        return ergo_arena_format(arena, "nothing in the graph matches %s",
                                 quote_words(arena, q, unknown));
    if (unmatched)
        return ergo_arena_format(arena,
                                 "no reading of the question fits the graph well enough; none of "
                                 "its relations or names is like %s",
                                 quote_words(arena, q, unmatched));
    if (left)
        return ergo_arena_format(arena,
                                 "no reading of the question that fits the graph makes use of %s",
                                 quote_words(arena, q, left));
    return "no reading of the question fits the graph's relations";
}
