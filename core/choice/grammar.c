#include "core/choice/grammar.h"

#include <ctype.h>
#include <string.h>

#include "core/base/utf8.h"

/* In words. Looking no further than these keeps the time linear, whatever the text. */
enum { LONG_SENTENCE = 80, LONG_SUBJECT = 24 };

static const char pronouns[] = "i you he she it we they there nobody everyone everybody someone "
                               "somebody nothing everything something none";
static const char determiners[] = "the a an this that these those my your his her its our their "
                                  "no all some every each most many both neither several few";
static const char modals[] = "will would can cannot could shall should may might must";
static const char present_auxiliaries[] = "is are am has have do does";
static const char past_auxiliaries[] = "was were had did wasn't weren't hadn't didn't";
static const char irregular_pasts[] =
    "ate became began blew bought broke brought built came caught chose drank drew drove fell felt "
    "flew forgot fought found froze gave got grew heard held hid kept knew led left lost made met "
    "paid ran rang rode rose said sang sank sat saw sent shook slept sold spent spoke stole stood "
    "struck swam taught thought threw told took went withdrew woke won wore wrote";
static const char irregular_participles[] = "been become begun come done drawn flown gone grown "
                                            "known run shown sung thrown worn";

bool ergo_prose_is(const ergo_prose *p, size_t i, const char *list)
{
    return i < p->count && ergo_word_in(p->words[i].folded, list);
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
    return ergo_prose_is(p, i, modals) || ergo_prose_is(p, i, present_auxiliaries) ||
           ergo_prose_is(p, i, past_auxiliaries) || ergo_prose_has_ending(p, i, "n't");
}

bool ergo_prose_is_pronoun(const ergo_prose *p, size_t i)
{
    char stem[16] = ""; /* Of "she's" too. */
    const size_t size = i < p->count ? strcspn(p->words[i].folded, "'") : sizeof stem;
    if (size < sizeof stem)
        memcpy(stem, p->words[i].folded, size);
    return ergo_word_in(stem, pronouns);
}

/* Capitals tell nothing in a word that has no small letter. */
static bool is_name(const ergo_prose *p, size_t i)
{
    return i < p->count && p->words[i].capital &&
           !isupper((unsigned char)p->text[p->words[i].end - 1]);
}

bool ergo_prose_starts_subject(const ergo_prose *p, size_t i)
{
    return ergo_prose_is_pronoun(p, i) || ergo_prose_is(p, i, determiners) || is_name(p, i);
}

static bool is_past_form(const ergo_prose *p, size_t i)
{
    return ergo_prose_is(p, i, irregular_pasts) ||
           (ergo_prose_has_ending(p, i, "ed") && !ergo_prose_has_ending(p, i, "eed"));
}

/* Word `i` looks like a verb, or like what follows one. */
static bool hints_at_verb(const ergo_prose *p, size_t i)
{
    const char *word = p->words[i].folded, *before = p->words[i - 1].folded;
    if (ergo_is_stop_word(before) && !ergo_word_in(before, "this that all both"))
        return false;
    return is_past_form(p, i) || ergo_prose_is(p, i, determiners) ||
           (ergo_prose_has_ending(p, i, "s") && !ergo_is_stop_word(word)) ||
           (!ergo_is_stop_word(word) && (ergo_prose_has_ending(p, i - 1, "s") ||
                                         ergo_word_in(before, "people children men women police")));
}

bool ergo_prose_is_clause(const ergo_prose *p, size_t first, size_t end, bool strict)
{
    if (first + 1 >= end)
        return false;
    if (ergo_prose_is_pronoun(p, first))
        return true;
    if (ergo_is_digit(*p->words[first].folded))
        strict = true; /* "since 1990 prices" */
    else if (ergo_is_stop_word(p->words[first].folded) && !ergo_prose_is(p, first, determiners))
        return false;
    for (size_t i = first + 1; i < ERGO_MIN(end, first + LONG_SUBJECT); i++) {
        if (ergo_prose_is_auxiliary(p, i))
            return true;
        if (ergo_prose_is_pronoun(p, i) || (strict && ergo_prose_is(p, i, "that which who and or")))
            return !strict && i > first + 1 && !ergo_is_digit(*p->words[first].folded);
        if (!strict && hints_at_verb(p, i))
            return true;
    }
    return false;
}

bool ergo_prose_is_past(const ergo_prose *p, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (ergo_prose_is(p, i, past_auxiliaries))
            return true;
        if (ergo_prose_is_auxiliary(p, i) || ergo_prose_is(p, i, "get gets it's you're they're"))
            return false;
        if (i > first && is_past_form(p, i) && !ergo_prose_is(p, i - 1, determiners))
            return !ergo_prose_has_ending(p, i - 1, "s") || i == first + 1 ||
                   ergo_prose_is(p, i - 2, determiners); /* Not "the cat seems tired". */
    }
    return false;
}

bool ergo_prose_is_perfect(const ergo_prose *p, size_t first, size_t end)
{
    for (size_t i = first; i < ERGO_MIN(end, first + LONG_SUBJECT); i++) {
        const bool have = ergo_prose_is(p, i, "has have had hasn't haven't hadn't") ||
                          ergo_prose_is(p, i, "i've you've we've they've");
        if (!have || (i && (ergo_prose_is(p, i - 1, modals) || ergo_prose_is(p, i - 1, "not"))))
            continue;
        for (size_t at = i + 1; at < ERGO_MIN(end, i + 3); at++)
            if (is_past_form(p, at) || ergo_prose_is(p, at, irregular_participles) ||
                ergo_prose_has_ending(p, at, "en"))
                return true;
    }
    return false;
}

bool ergo_prose_starts_aside(const ergo_prose *p, size_t i)
{
    return ergo_prose_is(p, i,
                         "which who whom whose where including especially particularly "
                         "such like according now already once even perhaps") ||
           (ergo_prose_has_ending(p, i, "ing") && !ergo_prose_is_pronoun(p, i) &&
            i + 1 < p->count && ergo_is_stop_word(p->words[i + 1].folded) &&
            !ergo_prose_is_auxiliary(p, i + 1) && !ergo_prose_is(p, i, "bring ring sing")) ||
           (is_past_form(p, i) && ergo_prose_is(p, i + 1, "by in at on with for from to"));
}
