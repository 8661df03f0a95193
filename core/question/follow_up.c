#include "core/question/follow_up.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/store/number.h"

/* "Those", "instead", and an opening such as "and", "only" or "what about". */
static ergo_word_set leaning_words(const ergo_question *q)
{
    const ergo_word_set opening = ergo_word_span(0, 1);
    const ergo_word_set defined = ergo_words_of(q, ERGO_WORD_DEFINES_THOSE) >> 1;
    return (ergo_words_of(q, ERGO_WORD_FOLLOWS_UP) & ~defined) |
           (ergo_words_of(q, ERGO_WORD_OPENS_FOLLOW_UP) & opening) |
           ergo_after(opening, ergo_occurrences(q, "about"));
}

static ergo_word_set repeated_words(ergo_arena *arena, const ergo_question *q, const char *text)
{
    const ergo_words own = ergo_words_split(arena, text, strlen(text));
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        for (size_t w = 0; w < own.count && !ergo_is_stop_word(word); w++)
            if (ergo_is_digit(*word) ? strcmp(word, own.items[w].folded) == 0
                                     : ergo_resembles(word, own.items[w].folded))
                found |= ergo_word_span(i, i + 1);
    }
    return found & ~q->cues.binding;
}

void ergo_link_earlier(ergo_arena *arena, ergo_question *q)
{
    if (!q->request.earlier)
        return;
    q->cues.of[ERGO_CUE_EARLIER] = leaning_words(q) & ~q->names;
    q->cues.binding &= ~ergo_after(ergo_occurrences(q, "rather"), ergo_occurrences(q, "than"));
    for (ergo_part *part = q->earlier.parts; part < q->earlier.parts + q->earlier.count; part++)
        part->matches = repeated_words(arena, q, part->text);
}

void ergo_add_earlier_numbers(ergo_arena *arena, ergo_question *q)
{
    for (ergo_part *part = q->earlier.parts; part < q->earlier.parts + q->earlier.count; part++) {
        if (part->number.kind != ERGO_NUMBER)
            continue;
        const double amount = ergo_number_to_double(part->number);
        ERGO_PUSH(arena, &q->numbers,
                  (ergo_quantity){part->place, part->number, part->number, .low = amount,
                                  .high = amount});
    }
}
