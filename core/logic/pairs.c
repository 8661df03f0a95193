#include "core/logic/pairs.h"

#include "core/logic/uses.h"

typedef struct {
    const ergo_lexeme *first, *joint, *end;
} pair;

static bool is_name(const ergo_lexeme *word)
{
    return word->capital && word->n_uses && !ergo_word_is(word->text, ERGO_WORD_STRUCTURAL) &&
           !(word->opens && word->uses->form & ERGO_FORM_PLURAL);
}

static bool is_plural(const ergo_lexeme *word)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    return (noun && noun->form & ERGO_FORM_PLURAL) || ergo_lexeme_is(word, "and") ||
           ergo_lexeme_is(word, "each");
}

/* "Ann and Mr Lee", if the sentence speaks of these two and no others. */
static pair pair_in(const ergo_sentence *text)
{
    const ergo_lexeme *word = text->words, *end = word + text->count;
    while (word < end && !is_name(word))
        word++;
    pair it = {word, word, NULL};
    while (it.joint < end && is_name(it.joint))
        it.joint++;
    if (it.joint + 1 >= end || !ergo_lexeme_is(it.joint, "and") || !is_name(it.joint + 1))
        return (pair){0};
    for (it.end = it.joint + 1; it.end < end && is_name(it.end);)
        it.end++;
    for (word = it.end; word < end; word++)
        if (is_name(word) ? !ergo_word_is(word->text, ERGO_WORD_TIME_NOUN) &&
                                !ergo_word_is(word->text, ERGO_WORD_MONTH)
                          : is_plural(word) && !ergo_word_is(it.end->text, ERGO_WORD_BE_MANY))
            return (pair){0};
    return it.end < end && ergo_lexeme_is(it.end, "'s") ? (pair){0} : it;
}

/* Only a phrase that opens the sentence is sure to mean the two who were last named. */
static void name_pair(ergo_arena *arena, ergo_sentence *text, pair two)
{
    const ergo_lexeme *words = text->words;
    size_t size = ergo_phrase_at(words, text->count, ERGO_WORD_OF_THE_TWO);
    if (size == text->count || (size == 1 && !ergo_word_is(words[1].text, ERGO_WORD_SHOWS_CLAUSE)))
        size = 0;
    /* "Exactly one of them" keeps its own first words. */
    size_t kept = ergo_phrase_at(words, text->count, ERGO_WORD_JUST_ONE_OF) +
                  ergo_phrase_at(words, text->count, ERGO_WORD_SOME_OF);
    kept = kept && kept + 1 < text->count && ergo_lexeme_is(&words[kept], "them") ? kept : 0;
    size = kept ? kept + 1 : size;
    if (!size)
        return;
    const bool neither = ergo_lexeme_is(words, "neither");
    ergo_lexemes out = {0};
    ergo_lexemes_add(arena, &out, words, kept);
    ergo_lexemes_put(arena, &out, kept ? "" : neither ? "neither" : "both", words->start);
    ergo_lexemes_add(arena, &out, two.first, (size_t)(two.joint - two.first));
    ergo_lexemes_put(arena, &out, neither ? "nor" : "and", words->start);
    ergo_lexemes_add(arena, &out, two.joint + 1, (size_t)(two.end - two.joint - 1));
    for (size_t i = 0; i < out.count; i++) {
        out.items[i].start = words->start;
        out.items[i].end = words->end;
    }
    ergo_lexemes_add(arena, &out, words + size, text->count - size);
    if (!arena->failed) {
        text->words = out.items;
        text->count = out.count;
    }
}

void ergo_pairs_name(ergo_arena *arena, ergo_sentence *const *sentences, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const pair two = pair_in(sentences[i - 1]);
        if (two.first)
            name_pair(arena, sentences[i], two);
    }
}
