#include "core/choice/gaps.h"

#include "core/base/utf8.h"

static bool is_letter(const ergo_word *word)
{
    return !word->folded[1] && !ergo_is_digit(*word->folded);
}

/* After "Ltd." or "a.m.", a capital alone may be a name, or a text all in capitals. */
static bool opens_sentence(const ergo_word *word)
{
    return word->capital && ergo_word_is(word->folded, ERGO_WORD_OPENS_SENTENCE);
}

/* Whether the full stop after word i - 1 belongs to an abbreviation or an initial. */
static bool is_abbreviation_point(const char *text, const ergo_words *words, size_t i)
{
    const ergo_word *before = &words->items[i - 1], *after = &words->items[i];
    if (text[before->end] != '.')
        return false;
    if (ergo_word_is(before->folded, ERGO_WORD_ABBREVIATION))
        return true;
    if (ergo_word_is(before->folded, ERGO_WORD_ABBREVIATION_BEFORE_NUMBER))
        return ergo_is_digit(*after->folded);
    if (ergo_word_is(before->folded, ERGO_WORD_FINAL_ABBREVIATION))
        return !opens_sentence(after);
    if (before->end + 1 == after->start) /* "e.g", "example.org" */
        return !after->capital || is_letter(after);
    if (!is_letter(before))
        return false;
    if (before->capital && !after->capital && i >= 2 && ergo_word_equals(before[-1].folded, "ph"))
        return true;
    const bool dotted = i >= 2 && is_letter(before - 1) && text[before[-1].end] == '.';
    if (dotted)
        return !opens_sentence(after);
    if (is_letter(after))
        return text[after->end] == '.' && before->capital == after->capital;
    const bool in_name = i < 2 || before[-1].capital;
    return before->capital && in_name && after->capital && !ergo_is_stop_word(after->folded);
}

static ergo_gap gap_before(const char *text, const ergo_words *words, size_t i)
{
    const size_t start = words->items[i - 1].end, end = words->items[i].start;
    const bool in_number = end == start + 1 && ergo_is_digit(text[start - 1]) &&
                           ergo_is_digit(text[end]); /* 10:30, 1990–95 */
    ergo_gap gap = ERGO_GAP_NONE;
    for (size_t at = start + is_abbreviation_point(text, words, i); at < end && !in_number;) {
        const int32_t c = ergo_utf8_next(text, end, &at);
        const bool decimal = c == '.' && at == end && ergo_is_digit(text[end]);
        if ((c == '.' && !decimal) || c == '!' || c == '?' || c == 0x3002 || c == 0x2026 ||
            (c == '\n' && (words->items[i].capital || text[at] == '\n')))
            gap = ERGO_GAP_SENTENCE;
        else if (c == ';' || c == ':' || c == 0xFF1B)
            gap = ERGO_MAX(gap, ERGO_GAP_SEMICOLON);
        else if (c == ',' || c == 0xFF0C || c == 0x2014 || (c == '-' && text[at] == '-'))
            gap = ERGO_MAX(gap, ERGO_GAP_COMMA);
    }
    return gap;
}

ergo_gap *ergo_find_gaps(ergo_arena *arena, const char *text, const ergo_words *words)
{
    ergo_gap *gaps = ERGO_NEW(arena, ergo_gap, words->count);
    for (size_t i = 0; gaps && i < words->count; i++)
        gaps[i] = i ? gap_before(text, words, i) : ERGO_GAP_SENTENCE;
    return gaps;
}
