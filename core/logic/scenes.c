#include "core/logic/scenes.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/logic/uses.h"

enum { MAX_ITEM_WORDS = 3, MAX_SCENE_SENTENCES = 2 };

/* Each item is known by its last word. */
typedef struct {
    const ergo_lexeme *items[ERGO_MAX_ORDER_SIZE];
    size_t count;
} list;

typedef struct {
    size_t size;
    const char *noun; /* The "talk" of "five talks". */
    list named;       /* The places, if they are listed. */
    long first_day;   /* Or they are the days from this one on, */
    bool numbered;    /* or they have numbers. */
    bool floors;
    ergo_strings names; /* The "red" of "the red book". */
} scene;

static bool is_break(const ergo_lexeme *word)
{
    return ergo_word_is(word->text, ERGO_WORD_BETWEEN_ITEMS);
}

/* The list whose last "and" or "or" is at `at`. Its first item may have no clear start. */
static list list_at(const ergo_sentence *text, size_t at)
{
    const ergo_lexeme *words = text->words;
    list it = {0};
    size_t end = at + 1;
    while (end < text->count &&
           (ergo_word_is(words[end].text, ERGO_WORD_PREPOSITION) ||
            (ergo_word_is(words[end].text, ERGO_WORD_ARTICLE) && !words[end].capital)))
        end++;
    if (!at || end >= text->count || !ergo_word_is(words[at].text, ERGO_WORD_AND_OR))
        return it;
    const ergo_lexeme *last = &words[end];
    size_t to = at - ergo_lexeme_is(&words[at - 1], ","), longest = 1;
    for (bool more = true; more && to && it.count + 1 < ERGO_MAX_ORDER_SIZE;) {
        size_t from = to;
        while (from && !is_break(&words[from - 1]))
            from--;
        if (from == to || (it.count >= 2 && words[to - 1].capital != it.items[0]->capital &&
                           !words[to - 1].opens && !it.items[0]->opens))
            break;
        it.items[it.count++] = &words[to - 1];
        size_t size = 0;
        for (size_t i = from; i < to; i++)
            size += words[i].n_uses || words[i].is_number;
        more = from && ergo_lexeme_is(&words[from - 1], ",") && size <= MAX_ITEM_WORDS &&
               (!ergo_word_is(words[from].text, ERGO_WORD_PREPOSITION) ||
                ergo_lexeme_is(&words[from], words[at + 1].text));
        longest = it.count == 1 ? size : longest;
        /* The "Four acts" of "Four acts, a juggler, a poet ..." is no item. */
        it.count -= it.count > 2 &&
                    (words[from].is_number || (to - from > 1 && words[to - 2].is_number)) &&
                    !words[to - 1].is_number;
        to = from - more;
    }
    for (size_t i = 0; i < it.count / 2; i++) {
        const ergo_lexeme *swapped = it.items[i];
        it.items[i] = it.items[it.count - 1 - i];
        it.items[it.count - 1 - i] = swapped;
    }
    while (longest-- > 1 && last + 1 < words + text->count && last[1].n_uses)
        last++;
    it.items[it.count++] = last;
    it.count = it.count > 2 ? it.count : 0;
    return it;
}

size_t ergo_listed_count(const ergo_sentence *text)
{
    size_t most = 0;
    for (size_t at = 0; at < text->count; at++)
        most = ERGO_MAX(most, list_at(text, at).count);
    return most;
}

static bool are_apart(const list *it)
{
    for (size_t i = 0; i < it->count; i++)
        for (size_t k = 0; k < i; k++)
            if (ergo_lexeme_is(it->items[i], it->items[k]->text))
                return false;
    return true;
}

static void read_scene(scene *it, const ergo_sentence *text, list *things)
{
    for (const ergo_lexeme *word = text->words, *end = word + text->count; word < end; word++) {
        const list found = list_at(text, (size_t)(word - text->words));
        if (found.count && are_apart(&found)) {
            const bool places = things->count || found.items[0]->is_number ||
                                ergo_word_is(found.items[0]->text, ERGO_WORD_WEEKDAY);
            *(places ? &it->named : things) = found;
        }
        if (!it->size && word->is_number && !word->unit && word->value >= 3 &&
            word->value <= ERGO_MAX_ORDER_SIZE && !ergo_is_digit(*word->text)) {
            it->size = (size_t)word->value;
            for (const ergo_lexeme *next = word + 1; next < end && next->n_uses && !*it->noun;
                 next++) {
                const ergo_word_use *noun = ergo_use_as(next, ERGO_NOUN);
                it->noun = noun && noun->form & ERGO_FORM_PLURAL ? noun->lemma : "";
            }
        }
        it->floors |= ergo_word_is(word->text, ERGO_WORD_FLOOR);
        if (word + 2 >= end || !ergo_word_is(word[1].text, ERGO_WORD_IN_A_SPAN))
            continue;
        const long from = ergo_word_rank(word->text, ERGO_WORD_WEEKDAY),
                   to = ergo_word_rank(word[2].text, ERGO_WORD_WEEKDAY);
        const size_t span = from && to > from ? (size_t)(to - from + 1)
                            : word->is_number && word->value == 1 && word[2].is_number &&
                                    word[2].value <= ERGO_MAX_ORDER_SIZE
                                ? (size_t)word[2].value
                                : 0;
        if (span && (!it->size || it->size == span)) {
            it->size = span;
            it->first_day = from;
            it->numbered = !from;
        }
    }
}

/* The number of the place that the word names, or 0. */
static long place_named(const scene *it, const ergo_lexeme *word, const ergo_lexeme *before)
{
    const long day = ergo_word_rank(word->text, ERGO_WORD_WEEKDAY) - it->first_day + 1;
    if (it->first_day)
        return day > 0 && day <= (long)it->size ? day : 0;
    if (it->numbered)
        return word->is_number && ergo_is_digit(*word->text) && word->value <= (double)it->size &&
                       !(before && ergo_word_is(before->text, ERGO_WORD_BEFORE_COUNT))
                   ? (long)word->value
                   : 0;
    for (size_t i = 0; i < it->named.count; i++)
        if (strcmp(ergo_likeliest_lemma(word), ergo_likeliest_lemma(it->named.items[i])) == 0)
            return (long)i + 1;
    return 0;
}

static bool is_noun_of(const scene *it, const ergo_lexeme *word)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    return noun && noun->form & ERGO_FORM_SINGULAR &&
           (strcmp(noun->lemma, it->noun) == 0 || ergo_lexeme_is(word, "one"));
}

static ergo_lexeme as_name(ergo_lexeme word, const char *written)
{
    return (ergo_lexeme){word.text,       written,
                         word.start,      word.end,
                         .capital = true, .uses = {{ERGO_NOUN, word.text, ERGO_FORM_SINGULAR, 0}},
                         .n_uses = 1};
}

/* Take back the "in the" or "in seat" before the name of a place. */
static size_t start_of_place(const scene *it, const ergo_lexemes *out)
{
    size_t from = out->count;
    const ergo_lexeme *words = out->items;
    if (from && it->numbered &&
        (is_noun_of(it, &words[from - 1]) ||
         ergo_word_is(words[from - 1].text, ERGO_WORD_LABELLED) ||
         ergo_word_is(words[from - 1].text, ERGO_WORD_PLACE_NOUN)))
        from--;
    if (from && ergo_word_is(words[from - 1].text, ERGO_WORD_ARTICLE))
        from--;
    return from - (from && ergo_word_is(words[from - 1].text, ERGO_WORD_BEFORE_PLACE));
}

static void reword(ergo_arena *arena, scene *it, ergo_sentence *text)
{
    ergo_lexemes out = {0};
    for (const ergo_lexeme *word = text->words, *end = word + text->count;
         word < end && !arena->failed; word++) {
        const long place =
            it->floors && word->ordinal && word + 1 < end && ergo_lexeme_is(word + 1, "floor")
                ? word->ordinal
                : place_named(it, word, word > text->words ? word - 1 : NULL);
        const bool noun_next =
            word + 1 < end && (is_noun_of(it, word + 1) ||
                               (place && ergo_word_is(word[1].text, ERGO_WORD_AFTER_PLACE)));
        const bool after_the = out.count && ergo_lexeme_is(word - 1, "the");
        if (place &&
            !(word + 1 < end && ergo_word_is(word[1].text, ERGO_WORD_PLACE_NOUN) && it->numbered)) {
            const size_t from = start_of_place(it, &out);
            ergo_lexemes_add(arena, &out, word, 1u + noun_next);
            const char *written = ergo_phrase_written(arena, out.items + from, out.count - from);
            out.count = from;
            ERGO_PUSH(arena, &out,
                      (ergo_lexeme){it->floors ? "nth-lowest" : "nth", written, word->start,
                                    word->end, .ordinal = place});
            word += noun_next;
        } else if (ergo_lexeme_is(word, "'s") && out.count && word[-1].capital && word + 1 < end &&
                   ergo_word_is(word[1].text, ERGO_WORD_ONES_TURN)) {
            word++;
        } else if (ergo_lexeme_is(word, "'s") && out.count && word[-1].capital &&
                   (noun_next || word + 1 == end || !word[1].n_uses)) {
            word += noun_next;
        } else if (noun_next && after_the && word->n_uses && !word->degree && !word->ordinal &&
                   !ergo_word_is(word->text, ERGO_WORD_POLE) &&
                   !ergo_word_is(word->text, ERGO_WORD_NO_NAME_OF_THING)) {
            out.items[out.count - 1] = as_name(*word, ergo_phrase_written(arena, word - 1, 3));
            ERGO_PUSH(arena, &it->names, word->text);
            word++;
        } else if (after_the && is_noun_of(it, word) && word + 2 < end &&
                   ergo_word_is(word[1].text, ERGO_WORD_BEFORE_SUBJECT_MATTER) && word[2].n_uses &&
                   !place_named(it, word + 2, NULL) &&
                   !ergo_word_is(word[2].text, ERGO_WORD_TIME_NOUN) &&
                   !ergo_word_is(word[2].text, ERGO_WORD_POLE) &&
                   !(word + 3 < end && ergo_use_as(word + 3, ERGO_PARTS) &&
                     ergo_use_as(word + 3, ERGO_PARTS)->part == ERGO_NOUN)) {
            /* "the talk on bees" */
            out.items[out.count - 1] = as_name(word[2], ergo_phrase_written(arena, word - 1, 4));
            ERGO_PUSH(arena, &it->names, word[2].text);
            word += 2;
        } else if (ergo_strings_has(&it->names, word->text)) {
            out.count -= after_the;
            ERGO_PUSH(arena, &out, as_name(*word, word->written));
            word += noun_next;
        } else if (!(is_noun_of(it, word) && out.count &&
                     (word[-1].degree == ERGO_SUPERLATIVE || word[-1].ordinal ||
                      ergo_word_is(word[-1].text, ERGO_WORD_AT_POLE)))) {
            ERGO_PUSH(arena, &out, *word);
        }
    }
    if (out.count && !arena->failed) {
        text->words = out.items;
        text->count = out.count;
    }
}

static bool says(ergo_sentence *const *sentences, size_t from, size_t to, ergo_word_class class)
{
    while (from < to && !ergo_phrase_within(sentences[from]->words, sentences[from]->count, class))
        from++;
    return from < to;
}

static bool compares(const ergo_sentence *text)
{
    for (size_t i = 0; i < text->count; i++)
        if (text->words[i].degree || text->words[i].ordinal ||
            ergo_lexeme_is(&text->words[i], "than"))
            return true;
    return ergo_phrase_within(text->words, text->count, ERGO_WORD_ORDERED_AS) ||
           ergo_phrase_within(text->words, text->count, ERGO_WORD_NEXT_TO) ||
           ergo_phrase_within(text->words, text->count, ERGO_WORD_AT_POLE);
}

ergo_strings ergo_scene_apply(ergo_arena *arena, ergo_sentence *const *sentences, size_t count,
                              size_t n_passage)
{
    scene it = {.noun = ""};
    list things = {0};
    ergo_strings places = {0};
    size_t opening = 0;
    /* A second sentence belongs to the scene if it lists or numbers something. */
    for (; opening < ERGO_MIN(n_passage, (size_t)MAX_SCENE_SENTENCES) &&
           (!opening || !(it.size || things.count) ||
            (!compares(sentences[1]) &&
             (ergo_listed_count(sentences[1]) || says(sentences, 1, 2, ERGO_WORD_ONE_EACH))));
         opening++)
        read_scene(&it, sentences[opening], &things);
    it.size = it.size ? it.size : things.count;
    const bool one_each = says(sentences, 0, opening, ERGO_WORD_ONE_EACH) ||
                          (says(sentences, 0, opening, ERGO_WORD_DIFFERENT) &&
                           says(sentences, 0, opening, ERGO_WORD_EVERY));
    it.floors &= !says(sentences, 0, n_passage, ERGO_WORD_GROUND);
    if (!one_each || it.named.count != it.size)
        it.named.count = 0;
    it.first_day *= one_each;
    bool ordered = it.named.count || it.first_day ||
                   (it.numbered && (one_each || ergo_word_is(it.noun, ERGO_WORD_PLACE_NOUN)));
    for (size_t i = opening; i < n_passage; i++)
        ordered |= compares(sentences[i]);
    if (!it.size || !ordered || says(sentences, 0, opening, ERGO_WORD_UNLESS) ||
        says(sentences, 0, 1, ERGO_WORD_IF))
        return places;
    for (size_t i = opening; i < count; i++)
        reword(arena, &it, sentences[i]);
    for (size_t i = 0; i < it.named.count; i++)
        ERGO_PUSH(arena, &places, it.named.items[i]->written);
    sentences[0]->places = it.size;
    for (size_t i = 0; i < opening && (it.named.count || it.first_day || it.numbered); i++)
        sentences[i]->sets_scene = true;
    return places;
}
