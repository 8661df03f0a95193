#include "core/choice/prose.h"

#include <ctype.h>
#include <string.h>

#include "core/base/utf8.h"

/* In words. Looking no further than these keeps the time linear, whatever the text. */
enum { LONG_SENTENCE = 80, LONG_SUBJECT = 24 };

bool ergo_prose_is(const ergo_prose *p, size_t i, ergo_word_class class)
{
    return i < p->count && ergo_word_is(p->words[i].folded, class);
}

bool ergo_prose_says(const ergo_prose *p, size_t i, const char *word)
{
    return i < p->count && ergo_word_equals(p->words[i].folded, word);
}

size_t ergo_prose_next_gap(const ergo_prose *p, size_t i, ergo_gap gap)
{
    const size_t limit = ERGO_MIN(p->count, i + LONG_SENTENCE);
    for (i++; i < limit && p->gaps[i] < gap;)
        i++;
    return ERGO_MIN(i, limit);
}

bool ergo_prose_has_ending(const ergo_prose *p, size_t i, const char *ending)
{
    const char *word = i < p->count ? p->words[i].folded : "";
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail + 1 && strcmp(word + size - tail, ending) == 0;
}

bool ergo_prose_is_auxiliary(const ergo_prose *p, size_t i)
{
    return ergo_prose_is(p, i, ERGO_WORD_MODAL) ||
           ergo_prose_is(p, i, ERGO_WORD_PRESENT_AUXILIARY) ||
           ergo_prose_is(p, i, ERGO_WORD_PAST_AUXILIARY) || ergo_prose_has_ending(p, i, "n't");
}

bool ergo_prose_is_pronoun(const ergo_prose *p, size_t i)
{
    char stem[16] = ""; /* Of "she's" too. */
    const size_t size = i < p->count ? strcspn(p->words[i].folded, "'") : sizeof stem;
    if (size < sizeof stem)
        memcpy(stem, p->words[i].folded, size);
    return ergo_word_is(stem, ERGO_WORD_SUBJECT_PRONOUN);
}

/* Capitals tell nothing in a word that has no small letter. */
static bool is_name(const ergo_prose *p, size_t i)
{
    return i < p->count && p->words[i].capital &&
           !isupper((unsigned char)p->text[p->words[i].end - 1]);
}

bool ergo_prose_starts_subject(const ergo_prose *p, size_t i)
{
    return ergo_prose_is_pronoun(p, i) || ergo_prose_is(p, i, ERGO_WORD_DETERMINER) ||
           is_name(p, i);
}

static bool is_past_form(const ergo_prose *p, size_t i)
{
    return ergo_prose_is(p, i, ERGO_WORD_IRREGULAR_PAST) ||
           (ergo_prose_has_ending(p, i, "ed") && !ergo_prose_has_ending(p, i, "eed"));
}

/* Word `i` looks like a verb, or like what follows one. */
static bool hints_at_verb(const ergo_prose *p, size_t i)
{
    const char *word = p->words[i].folded, *before = p->words[i - 1].folded;
    if (ergo_is_stop_word(before) && !ergo_word_is(before, ERGO_WORD_DETERMINER_ALONE))
        return false;
    return is_past_form(p, i) || ergo_prose_is(p, i, ERGO_WORD_DETERMINER) ||
           (ergo_prose_has_ending(p, i, "s") && !ergo_is_stop_word(word)) ||
           (!ergo_is_stop_word(word) && (ergo_prose_has_ending(p, i - 1, "s") ||
                                         ergo_word_is(before, ERGO_WORD_PLURAL_WITHOUT_S)));
}

bool ergo_prose_is_clause(const ergo_prose *p, size_t first, size_t end, bool strict)
{
    if (first + 1 >= end)
        return false;
    if (ergo_prose_is_pronoun(p, first))
        return true;
    if (ergo_is_digit(*p->words[first].folded))
        strict = true; /* "since 1990 prices" */
    else if (ergo_is_stop_word(p->words[first].folded) &&
             !ergo_prose_is(p, first, ERGO_WORD_DETERMINER))
        return false;
    for (size_t i = first + 1; i < ERGO_MIN(end, first + LONG_SUBJECT); i++) {
        if (ergo_prose_is_auxiliary(p, i))
            return true;
        if (ergo_prose_is_pronoun(p, i) || (strict && ergo_prose_is(p, i, ERGO_WORD_ENDS_SUBJECT)))
            return !strict && i > first + 1 && !ergo_is_digit(*p->words[first].folded);
        if (!strict && hints_at_verb(p, i))
            return true;
    }
    return false;
}

bool ergo_prose_is_past(const ergo_prose *p, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (ergo_prose_is(p, i, ERGO_WORD_PAST_AUXILIARY))
            return true;
        if (ergo_prose_is_auxiliary(p, i) || ergo_prose_is(p, i, ERGO_WORD_SHOWS_PRESENT))
            return false;
        if (i > first && is_past_form(p, i) && !ergo_prose_is(p, i - 1, ERGO_WORD_DETERMINER))
            return !ergo_prose_has_ending(p, i - 1, "s") || i == first + 1 ||
                   ergo_prose_is(p, i - 2, ERGO_WORD_DETERMINER); /* Not "the cat seems tired". */
    }
    return false;
}

bool ergo_prose_is_perfect(const ergo_prose *p, size_t first, size_t end)
{
    for (size_t i = first; i < ERGO_MIN(end, first + LONG_SUBJECT); i++) {
        const bool have = ergo_prose_is(p, i, ERGO_WORD_PERFECT_AUXILIARY);
        if (!have ||
            (i && (ergo_prose_is(p, i - 1, ERGO_WORD_MODAL) || ergo_prose_says(p, i - 1, "not"))))
            continue;
        for (size_t at = i + 1; at < ERGO_MIN(end, i + 3); at++)
            if (is_past_form(p, at) || ergo_prose_is(p, at, ERGO_WORD_IRREGULAR_PARTICIPLE) ||
                ergo_prose_has_ending(p, at, "en"))
                return true;
    }
    return false;
}

bool ergo_prose_starts_aside(const ergo_prose *p, size_t i)
{
    return ergo_prose_is(p, i, ERGO_WORD_OPENS_ASIDE) ||
           (ergo_prose_has_ending(p, i, "ing") && !ergo_prose_is_pronoun(p, i) &&
            i + 1 < p->count && ergo_is_stop_word(p->words[i + 1].folded) &&
            !ergo_prose_is_auxiliary(p, i + 1) && !ergo_prose_is(p, i, ERGO_WORD_VERB_IN_ING)) ||
           (is_past_form(p, i) && ergo_prose_is(p, i + 1, ERGO_WORD_AFTER_PARTICIPLE));
}
