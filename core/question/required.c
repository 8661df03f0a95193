#include "core/question/required.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/other_names.h"
#include "core/question/cues.h"

/* Capitals that name nothing: "Dr", a unit after a number, an abbreviation that is not linked. */
static ergo_word_set idle_capitals(const ergo_question *q)
{
    ergo_word_set idle = ergo_words_of(q, ERGO_WORD_IDLE_CAPITAL) | ergo_ends_of_alphabet(q);
    const ergo_word_set linkable = ergo_linkable_words(q);
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_word *word = &q->words.items[i];
        const size_t capitals =
            strspn(q->request.question + word->start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        const bool is_short = word->end - word->start <= 4 && !ergo_word_set_has(linkable, i);
        if (is_short && (capitals > 1 || (i && ergo_is_digit(*word[-1].folded))) &&
            !ergo_is_digit(*word->folded) && !strpbrk(word->folded, "0123456789"))
            idle |= ergo_word_span(i, i + 1);
    }
    return idle;
}

/* Lower-case words that are surely names: countries, their peoples, and the like. */
static ergo_word_set known_names(const ergo_question *q)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (!ergo_is_stop_word(q->words.items[i].folded) && ergo_other_names(&q->words.items[i], 1))
            found |= ergo_word_span(i, i + 1);
    return found & ~ergo_words_of(q, ERGO_WORD_COMMON_NAME);
}

/* "At least one" is met by having any. */
static bool is_required(const ergo_question *q, const ergo_quantity *n)
{
    if (n->high == 1 && n->hint == ERGO_AT_LEAST)
        return false;
    return n->hint_words || n->temporal ||
           (n->is_place && ergo_place_words(n->place) << 1 & q->cues.of[ERGO_CUE_RANK]);
}

/* "From 2011 to 2021", where each is in a column's name. */
static ergo_word_set ranges_of_labels(const ergo_question *q, ergo_word_set in_labels)
{
    ergo_word_set found = 0;
    ERGO_EACH (n, q->numbers)
        if (ergo_word_set_has(in_labels, n->place.first) &&
            ergo_word_set_has(in_labels, n->place.end - 1))
            found |= ergo_place_words(n->place);
    return found;
}

/* The second in "the three cheapest, cheapest first". */
static ergo_word_set repeated_rankings(const ergo_question *q)
{
    const ergo_word_set ways[] = {q->cues.greatest, q->cues.least, q->cues.oldest,
                                  q->cues.youngest};
    ergo_word_set found = 0;
    for (size_t i = 0; i < ERGO_COUNT(ways); i++)
        found |= ways[i] & (ways[i] - 1) & ergo_occurrences(q, "first") >> 1;
    return found;
}

/* In "a lunch percentage above 75", it only says what the column holds. */
static ergo_word_set describing_columns(const ergo_question *q, ergo_word_set in_labels)
{
    ergo_word_set bounds = 0;
    ERGO_EACH (n, q->numbers)
        bounds |= n->hint_words;
    return ergo_words_of(q, ERGO_WORD_PERCENT) & in_labels << 1 & (bounds >> 1 | bounds >> 2);
}

void ergo_find_required(ergo_question *q)
{
    const ergo_word_set ranking = ergo_ranking_words(&q->cues);
    const ergo_word_set in_labels = ergo_matched_words(q->classes.items, q->classes.count) |
                                    ergo_matched_words(q->relations.items, q->relations.count);
    ergo_word_set in_aliases = 0;
    for (size_t i = 0; i < q->relations.count; i++)
        in_aliases |= q->relations.items[i].alias_matches;
    ergo_word_set taken = q->names;
    ERGO_EACH (n, q->numbers)
        taken |= n->hint_words | (n->is_percentage ? ergo_place_words(n->place) : 0);
    q->unsupported = ergo_words_of(q, ERGO_WORD_UNSUPPORTED) & ~taken & ~in_labels & ~in_aliases;
    q->unsupported |= ergo_all_levels(q) & ~in_labels;
    q->firm_cues = ergo_words_of(q, ERGO_WORD_FIRM_CUE) & ~taken & ~in_labels & ~in_aliases;
    q->firm_cues &= ~describing_columns(q, in_labels);
    q->required = known_names(q) & ~ergo_linkable_words(q);
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if ((ergo_word_set_has(q->names, i) && !ergo_is_stop_word(word)) || ergo_is_digit(*word))
            q->required |= ergo_word_span(i, i + 1);
        if (!ergo_is_stop_word(word) && !ergo_word_is(word, ERGO_WORD_FILLER))
            q->content |= ergo_word_span(i, i + 1);
        if (strlen(word) > 5 && strcmp(word + strlen(word) - 3, "est") == 0)
            q->cues.superlatives |= ergo_word_span(i, i + 1) & ranking & ~in_labels;
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        if (is_required(q, &q->numbers.items[i]))
            q->required |= ergo_place_words(q->numbers.items[i].place);
    q->content |= q->cues.of[ERGO_CUE_EACH] | q->cues.of[ERGO_CUE_RANK] | q->cues.of[ERGO_CUE_THAN];
    for (size_t i = 0; i < q->numbers.count; i++)
        if (q->numbers.items[i].unit)
            q->content &=
                ~(ergo_word_span(q->numbers.items[i].place.end, q->numbers.items[i].place.end + 1) &
                  ~in_labels);
    q->required |= q->taught;
    q->required &= ~in_labels; /* "IMDb rating", "average speed" */
    q->required &= ~ranges_of_labels(q, in_labels);
    q->cues.superlatives &= ~repeated_rankings(q);
    q->cues.binding &= ~in_labels;
    q->required &= ~idle_capitals(q) & ~in_aliases;
    q->required |= q->earlier.count ? 0 : q->cues.of[ERGO_CUE_EARLIER];
    for (size_t i = 0; i < q->mentions.count; i++)
        if (q->mentions.items[i].pinned)
            q->required |= ergo_place_words(q->mentions.items[i].place);
}
