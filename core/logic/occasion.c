#include "core/logic/occasion.h"

static bool names_day(const ergo_lexeme *word)
{
    return ergo_word_is(word->text, ERGO_WORD_WEEKDAY);
}

/* The words of "yesterday", "last night" or "on Sunday night" that start here, or 0. */
static size_t time_at(const ergo_lexeme *words, size_t count)
{
    size_t size = ergo_phrase_at(words, count, ERGO_WORD_OCCASION);
    if (!size && count > 1 && ergo_lexeme_is(words, "on") && names_day(&words[1]))
        size = 2u + (count > 2 && ergo_word_is(words[2].text, ERGO_WORD_TIME_NOUN));
    return size < count && ergo_lexeme_is(&words[size], "'s") ? 0 : size;
}

static bool speaks_of_time(const ergo_lexeme *word)
{
    bool found = word->unit != NULL && (word->unit[0] == 'o' || strcmp(word->unit, "date") == 0);
    for (size_t i = 0; i < word->n_uses; i++)
        found |= ergo_word_is(word->uses[i].lemma, ERGO_WORD_WEEKDAY) ||
                 ergo_word_is(word->uses[i].lemma, ERGO_WORD_OTHER_TIME);
    return found;
}

static bool is_rule(const ergo_sentence *text)
{
    static const ergo_word_class marks[] = {ERGO_WORD_IF,    ERGO_WORD_UNLESS,
                                            ERGO_WORD_EVERY, ERGO_WORD_MODAL,
                                            ERGO_WORD_ANY,   ERGO_WORD_QUALIFIES_ANSWER};
    for (size_t i = 0; i < ERGO_COUNT(marks); i++)
        if (ergo_phrase_within(text->words, text->count, marks[i]))
            return true;
    return false;
}

static bool same_words(const ergo_lexeme *a, const ergo_lexeme *b, size_t count)
{
    while (count && ergo_lexeme_is(&a[count - 1], b[count - 1].text))
        count--;
    return !count;
}

static bool has_one_occasion(ergo_sentence *const *sentences, size_t count, size_t n_passage)
{
    const ergo_lexeme *first = NULL;
    size_t first_size = 0;
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; i < sentences[s]->count; i++) {
            const ergo_lexeme *word = &sentences[s]->words[i];
            const size_t size = time_at(word, sentences[s]->count - i);
            if (size ? (s < n_passage && is_rule(sentences[s]) &&
                        (i || ergo_phrase_within(word, sentences[s]->count, ERGO_WORD_IF))) ||
                           (first && (size != first_size || !same_words(first, word, size)))
                     : speaks_of_time(word))
                return false;
            first = size ? word : first;
            first_size = size ? size : first_size;
            i += size ? size - 1 : 0;
        }
    return first != NULL;
}

void ergo_occasion_drop(ergo_sentence *const *sentences, size_t count, size_t n_passage,
                        const char *text)
{
    /* These have been dropped from the sentences as idle, but they are other times. */
    if (strcasestr(text, "today") || strcasestr(text, " now") || strcasestr(text, "current") ||
        !has_one_occasion(sentences, count, n_passage))
        return;
    for (size_t s = 0; s < count; s++) {
        ergo_sentence *it = sentences[s];
        size_t kept = 0;
        for (size_t i = 0; i < it->count; i++) {
            const size_t size = time_at(&it->words[i], it->count - i);
            if (size)
                i += size - 1 +
                     (!kept && i + size < it->count && ergo_lexeme_is(&it->words[i + size], ","));
            else
                it->words[kept++] = it->words[i];
        }
        it->count = kept ? kept : it->count;
    }
}
