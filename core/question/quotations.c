#include "core/question/quotations.h"

#include <string.h>

/* The size of the quotation mark at `text`, or 0. */
static size_t mark_size(const char *text)
{
    static const char *const marks[] = {"\"", "'", "`", "“", "”", "‘", "’"};
    for (size_t i = 0; i < ERGO_COUNT(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

/* The words that lie in bytes [start, end). */
static ergo_place place_of(const ergo_question *q, size_t start, size_t end)
{
    ergo_place place = {0};
    while (place.first < q->words.count && q->words.items[place.first].start < start)
        place.first++;
    place.end = place.first;
    while (place.end < q->words.count && q->words.items[place.end].start < end)
        place.end++;
    return place;
}

static void add_piece(ergo_arena *arena, ergo_question *q, size_t start, size_t end)
{
    const ergo_place place = place_of(q, start, end);
    for (size_t i = 0; i < q->pieces.count; i++)
        if (q->pieces.items[i].place.first == place.first)
            return;
    if (place.end > place.first && q->pieces.count < ERGO_MAX_PIECES)
        ERGO_PUSH(
            arena, &q->pieces,
            (ergo_piece){place, ergo_arena_text(arena, q->request.question + start, end - start)});
}

/* A quotation opens after a space, and closes before a space or a stop; so "Tom's" has none. */
void ergo_find_quotes(ergo_arena *arena, ergo_question *q)
{
    const char *text = q->request.question;
    size_t opened = 0;
    for (size_t at = 0; text[at]; at++) {
        const size_t size = mark_size(text + at);
        if (size && opened && strchr(" .,;:?!)", text[at + size])) {
            const ergo_place place = place_of(q, opened, at);
            if (place.end - place.first < q->words.count) /* Not a whole question in quotes. */
                q->quoted |= ergo_place_words(place);
            add_piece(arena, q, opened, at);
            opened = 0;
        } else if (size && !opened && (!at || strchr(" (", text[at - 1]))) {
            opened = at + size;
        }
    }
}

/* The word, with whatever is joined to it: "@example.org". */
static void add_word(ergo_arena *arena, ergo_question *q, size_t word)
{
    const char *text = q->request.question;
    size_t start = q->words.items[word].start, end = start + strcspn(text + start, " \t\r\n");
    while (start && !strchr(" \t\r\n", text[start - 1]))
        start--;
    start += text[start] == '-'; /* "-ish" */
    while (strchr(".,;:?!", text[end - 1]))
        end--;
    add_piece(arena, q, start, end);
}

void ergo_find_pieces(ergo_arena *arena, ergo_question *q)
{
    const ergo_word_set *of = q->cues.of;
    const ergo_word_set cues = of[ERGO_CUE_CONTAINS] | of[ERGO_CUE_STARTS] | of[ERGO_CUE_ENDS];
    if (!cues)
        q->pieces.count = 0;
    if (!cues || q->pieces.count)
        return;
    const ergo_word_set leads =
        cues |
        ergo_after(ergo_words_of(q, ERGO_WORD_ARTICLE), ergo_words_of(q, ERGO_WORD_TEXT_UNIT)) |
        (ergo_words_of(q, ERGO_WORD_BEFORE_TEXT) & cues << 1);
    const ergo_word_set fillers = leads | ergo_words_of(q, ERGO_WORD_LONG_ARTICLE);
    ergo_word_set found =
        (leads << 1 | (leads << 1 & ergo_words_of(q, ERGO_WORD_ARTICLE)) << 1) & ~fillers;
    found |= (ergo_words_of(q, ERGO_WORD_AFTER_TEXT) >> 1) & ~fillers & ~cues;
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_word *word = &q->words.items[i];
        if (ergo_word_set_has(found, i) &&
            (word->capital || !ergo_is_stop_word(word->folded) || ergo_says(q, i - 1, "letter")))
            add_word(arena, q, i);
    }
}
