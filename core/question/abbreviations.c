#include "core/question/abbreviations.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/numerals.h"
#include "core/english/other_names.h"

enum { LEAST_LETTERS = 3, MOST_LETTERS = 4, LEAST_SAVED = 3, MOST_RUN_TOGETHER = 24 };

/* Its start, or its first letter and some of its consonants. */
static bool abbreviates(const char *part, const char *word)
{
    const size_t size = strlen(part);
    if (size < LEAST_LETTERS || size > MOST_LETTERS || strlen(word) < size + LEAST_SAVED ||
        *part != *word || ergo_is_stop_word(part))
        return false;
    if (strncmp(part, word, size) == 0)
        return strlen(word) > size + LEAST_SAVED;
    for (const char *letter = part + 1; *letter && word; letter++)
        word = strchr("aeiou", *letter) ? NULL : strchr(word + 1, *letter);
    return word != NULL;
}

static bool joins(const char *first, const char *second, const char *whole)
{
    const size_t size = strlen(first);
    return *second && strncmp(whole, first, size) == 0 && ergo_resembles(whole + size, second);
}

static ergo_word_set words_for(const ergo_question *q, ergo_word_set open, const ergo_words *name,
                               size_t w)
{
    const char *own = name->items[w].folded;
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if (!ergo_word_set_has(open, i))
            continue;
        if (abbreviates(own, word) || joins(own, ergo_word_at(name, w + 1), word) ||
            (w && joins(name->items[w - 1].folded, own, word)))
            found |= ergo_word_span(i, i + 1);
        if (joins(word, ergo_question_word(q, i + 1), own))
            found |= ergo_word_span(i, i + 2);
    }
    return found;
}

static bool ends_another_name(const ergo_question *q, const char *own, const char *ending)
{
    ERGO_EACH (label, q->relations)
        ERGO_EACH (word, label->caption.words) {
            const size_t size = strlen(word->folded);
            if (size >= strlen(ending) && strcmp(word->folded, own) != 0 &&
                strcmp(word->folded + size - strlen(ending), ending) == 0)
                return true;
        }
    return false;
}

static ergo_word_set words_like(const ergo_question *q, ergo_word_set among, const char *half)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if (abbreviates(half, word) || (strlen(half) <= strlen(word) && ergo_resembles(half, word)))
            found |= ergo_word_span(i, i + 1);
    }
    return found & among;
}

/* Of two words run together, as in gasbill: both halves, or the first if other names end alike. */
static ergo_word_set words_for_halves(const ergo_question *q, ergo_word_set among, const char *own)
{
    char head[MOST_RUN_TOGETHER];
    const size_t size = strlen(own);
    for (size_t cut = LEAST_LETTERS; size < sizeof head && cut + LEAST_LETTERS <= size; cut++) {
        *(char *)mempcpy(head, own, cut) = '\0';
        const ergo_word_set first = words_like(q, among, head);
        const ergo_word_set second = first ? words_like(q, among & ~first, own + cut) : 0;
        if (second || (first & ergo_occurrences(q, head) && size - cut > LEAST_LETTERS &&
                       ends_another_name(q, own, own + cut)))
            return first | second;
    }
    return 0;
}

/* The qty of a column that is labelled "quantity". */
static ergo_word_set words_as_in_header(const ergo_question *q, ergo_word_set open,
                                        const ergo_label *label, size_t w)
{
    const char *header = q->graph->relations.items[label->index].column;
    ergo_word_set found = 0;
    for (size_t i = 0; header && i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if (strcasestr(header, word) && !strcasestr(label->caption.label, word) &&
            *word == *label->caption.words.items[w].folded && word[1])
            found |= ergo_word_span(i, i + 1);
    }
    return found & open;
}

/* Whether a year could be nowhere but in the columns' names, and those are not just numbered. */
static bool has_years_in_names(const ergo_question *q)
{
    ERGO_EACH (label, q->relations) {
        if (q->graph->relations.items[label->index].temporal)
            return false;
        ERGO_EACH (word, label->caption.words)
            if (ergo_is_digit(*word->folded) && !word->folded[1])
                return false;
    }
    return true;
}

/* "7-day" for 7day; and 2015 for the 15 of elo15, if the rest of that name is said or such numbers
 * are years. */
static ergo_word_set numbers_for(const ergo_question *q, const ergo_label *label, size_t w)
{
    const char *own = label->caption.words.items[w].folded;
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count && ergo_is_digit(*own); i++) {
        const char *word = q->words.items[i].folded;
        if (joins(word, ergo_question_word(q, i + 1), own))
            found |= ergo_word_span(i, i + 2);
        if (w && strlen(word) == 4 && strcmp(word + 2, own) == 0 &&
            (strncmp(word, "19", 2) == 0 || strncmp(word, "20", 2) == 0) &&
            (label->matches || has_years_in_names(q)))
            found |= ergo_word_span(i, i + 1);
    }
    return found & ~label->matches;
}

/* "Women" for female, and "French" for France. */
static ergo_word_set other_names_for(const ergo_question *q, ergo_word_set open,
                                     const ergo_word *own)
{
    const char *names = open && strlen(own->folded) > 2 ? ergo_other_names(own, 1) : NULL;
    ergo_word_set found = 0;
    for (size_t i = 0; names && i < q->words.count; i++)
        if (ergo_word_set_has(open, i) && ergo_other_names(&q->words.items[i], 1) == names)
            found |= ergo_word_span(i, i + 1);
    return found;
}

typedef long place_in_calendar(const char *text, size_t size);

static long quarter_of(const char *text, size_t size)
{
    return size == 2 && *text == 'q' && text[1] >= '1' && text[1] <= '4' ? text[1] - '0' : 0;
}

/* The place that a word of the label has, or 0. Its caption's words would lack "may". */
static long place_in(const ergo_label *label, place_in_calendar *place_of)
{
    long place = 0;
    for (const char *at = label->caption.label; *at && !place; at += *at == ' ') {
        const size_t size = strcspn(at, " ");
        place = place_of(at, size);
        at += size;
    }
    return place;
}

/* "April" for sold_apr, "Saturdays" for sat, and "third quarter" for q3. Another column must be
 * named for another such period, since "sun hours" is not of Sundays. */
static ergo_word_set periods_for(const ergo_question *q, const ergo_label *label)
{
    static const struct {
        const char *part;
        place_in_calendar *place_of;
    } parts[] = {{"month_name", ergo_month_of},
                 {"weekday", ergo_weekday_of},
                 {"quarter_of_year", quarter_of}};
    ergo_word_set found = 0;
    ERGO_EACH (n, q->numbers)
        for (size_t p = 0; n->part && p < ERGO_COUNT(parts); p++) {
            const long own =
                strcmp(n->part, parts[p].part) ? 0 : place_in(label, parts[p].place_of);
            if (!own || n->from.digits != own || n->to.digits != own)
                continue;
            ERGO_EACH (other, q->relations) {
                const long place = place_in(other, parts[p].place_of);
                found |= place && place != own ? ergo_place_words(n->place) : 0;
            }
        }
    return found;
}

/* The "no" of "no shows". */
static ergo_word_set denial_for(const ergo_question *q, const ergo_label *label)
{
    return strncmp(label->caption.label, "no ", 3) == 0
               ? ergo_occurrences(q, "no") & label->matches >> 1
               : 0;
}

void ergo_match_abbreviations(ergo_question *q, ergo_word_set words)
{
    const ergo_word_set linkable = ergo_linkable_words(q);
    const ergo_word_set open = words & ~linkable &
                               ~ergo_matched_words(q->relations.items, q->relations.count) &
                               ~ergo_matched_words(q->classes.items, q->classes.count);
    for (size_t r = 0; r < q->relations.count; r++) {
        ergo_label *label = &q->relations.items[r];
        const ergo_words *name = &label->caption.words;
        for (size_t w = 0; q->graph->relations.items[label->index].table && w < name->count; w++) {
            const ergo_word_set found =
                words_for(q, open, name, w) | numbers_for(q, label, w) |
                words_as_in_header(q, open, label, w) | other_names_for(q, open, &name->items[w]) |
                (words_for_halves(q, words & ~linkable, name->items[w].folded) & ~label->matches);
            label->matches |= found;
            label->share =
                found ? ERGO_MIN(label->share + 1 / (float)name->count, 1) : label->share;
        }
        if (q->graph->relations.items[label->index].table)
            label->matches |= periods_for(q, label) | denial_for(q, label);
    }
}
