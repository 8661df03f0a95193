#include "core/logic/attachment.h"

#include <stdio.h>
#include <string.h>

#include "core/logic/uses.h"

enum { LESS_LIKELY = 3 * ERGO_COST_SCALE, UNLIKELY = 6 * ERGO_COST_SCALE };

typedef ergo_chart_edge edge;

static const char *noun_of(const ergo_lexeme *word)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    return noun ? noun->lemma : "";
}

static bool has_money(const ergo_lexeme *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ergo_word_is(words[i].unit ? words[i].unit : words[i].text, ERGO_WORD_MONEY_UNIT))
            return true;
    return false;
}

/* A complement belongs to the nearest verb, unless it is of a sort that goes with a noun. */
static int complement_cost(const ergo_lexeme *words, const edge *head, const edge *complement)
{
    const ergo_lexeme *first = &words[complement->start], *last = &words[complement->end - 1];
    const size_t size = head->end - head->start;
    const int distance = (int)ERGO_MIN(size, ERGO_COST_SCALE - 1u);
    /* "becomes active" has no object. */
    if (size == 1 && complement->parts[0] && complement->parts[0]->category == ERGO_ADJ &&
        ergo_word_is(ergo_likeliest_lemma(&words[head->start]), ERGO_WORD_BECOMES))
        return -LESS_LIKELY;
    /* A bare number after an object is its label or its age: "signed invoice 22". */
    const bool bare =
        last->is_number && !last->unit &&
        (last == first || (last == first + 1 && ergo_word_is(first->text, ERGO_WORD_BEFORE_AGE)));
    if (size > 1 && (bare || ergo_lexeme_is(first, "aged")))
        return distance + UNLIKELY;
    /* "a claim for $90" */
    const bool amount = complement->parts[0] && complement->parts[0]->category == ERGO_AMOUNT;
    if (size > 1 && amount && ergo_word_is(noun_of(first - 1), ERGO_WORD_HAS_VALUE) &&
        has_money(first, complement->end - complement->start))
        return distance + UNLIKELY;
    /* "any fence taller than two metres" */
    if (size > 1 && amount && first->degree == ERGO_COMPARATIVE &&
        ergo_word_is(first->text, ERGO_WORD_COMPARES_SIZE) && *noun_of(first - 1))
        return distance + UNLIKELY;
    /* "open to staff with a pass" */
    const ergo_word_use *noun =
        complement->start > head->start + 2 ? ergo_use_as(first - 1, ERGO_NOUN) : NULL;
    const bool having = noun && noun->form & ERGO_FORM_PLURAL &&
                        ergo_word_is(first->text, ERGO_WORD_WITH_OR_WITHOUT) &&
                        ergo_word_is(first[-2].text, ERGO_WORD_PREPOSITION);
    return distance + having * LESS_LIKELY;
}

/* A name seldom takes a phrase after it, and "who" is of a person. */
static int post_cost(const ergo_lexeme *words, const edge *nbar, const edge *post)
{
    const edge *head = nbar;
    while (head->parts[0])
        head = head->parts[head->category == ERGO_NOMINAL && head->parts[1]];
    const char *noun = head->use ? head->use->lemma : "";
    if (ergo_lexeme_is(&words[nbar->end], "who") && !words[head->start].capital &&
        !ergo_word_is(noun, ERGO_WORD_SOMEBODY) && !ergo_wordnet_is_person(noun))
        return LESS_LIKELY;
    /* "a power cut" */
    const ergo_word_use *last = ergo_use_as(&words[post->start], ERGO_NOUN);
    if (post->construction == ERGO_ELLIPTIC && post->end == post->start + 1 && last &&
        strcmp(last->lemma, words[post->start].text) == 0)
        return LESS_LIKELY;
    return ergo_lexeme_is_name(&words[nbar->end - 1]) && !ergo_lexeme_is(&words[post->start], "of")
               ? UNLIKELY
               : 0;
}

/* WordNet knows "fire alarm" as one noun. A name seldom has a common noun before it. */
static int modifier_cost(const ergo_lexeme *words, const edge *modifier, const edge *nominal)
{
    const ergo_lexeme *first = &words[modifier->start], *last = &words[nominal->end - 1];
    char pair[64];
    if (last == first + 1 &&
        snprintf(pair, sizeof pair, "%s_%s", first->text, ergo_likeliest_lemma(last)) > 0 &&
        ergo_wordnet_has(pair, ERGO_NOUN))
        return -2 * ERGO_COST_SCALE;
    /* "gave Ann consent" */
    if (!last->capital && modifier->end == modifier->start + 1 && first->capital && !first->opens &&
        (ergo_word_is(first->text, ERGO_WORD_NAME_OF_MAN) ||
         ergo_word_is(first->text, ERGO_WORD_NAME_OF_WOMAN)))
        return LESS_LIKELY;
    return !first->capital && ergo_lexeme_is_name(last) && nominal->end == nominal->start + 1
               ? LESS_LIKELY
               : 0;
}

int ergo_attachment_cost(const ergo_lexeme *words, const ergo_chart_edge *built)
{
    const edge *first = built->parts[0], *second = built->parts[1], *third = built->parts[2];
    const ergo_construction how = built->construction;
    /* The "in" of "checks in at 5" is the verb's. */
    if (built->category == ERGO_AMOUNT && how == ERGO_SAME)
        return first && first->construction == ERGO_SAME ? LESS_LIKELY : 0;
    if (!first || !second)
        return 0;
    /* The "while" of "Staff get ten, while interns get five" is no "if". */
    if (how == ERGO_IF && second->start > first->end &&
        ergo_lexeme_is(&words[first->end], "while") &&
        ergo_lexeme_is(&words[first->end - 1], ",") &&
        !ergo_word_is(words[second->start].text, ERGO_WORD_SUBJECT_PRONOUN) &&
        !ergo_lexeme_is(&words[second->start], "the"))
        return UNLIKELY;
    if (how == ERGO_COMPLETED)
        return complement_cost(words, first, second);
    /* WordNet knows "sign off" as one verb. */
    const edge *particle = built->parts[3];
    char pair[64];
    if (how == ERGO_OBJECTS && particle && particle->start == first->end &&
        (ergo_word_is(words[particle->start].text, ERGO_WORD_SELDOM_PREPOSITION) ||
         strcmp(first->use->lemma, "hand") == 0) &&
        snprintf(pair, sizeof pair, "%s_%s", first->use->lemma, words[particle->start].text) > 0 &&
        ergo_wordnet_has(pair, ERGO_VERB))
        return -2 * ERGO_COST_SCALE;
    /* "has written permission" */
    if (how == ERGO_OBJECTS && ergo_lexeme_is(&words[first->start], "written") &&
        ergo_word_is(noun_of(&words[second->start]), ERGO_WORD_PUT_IN_WRITING))
        return UNLIKELY;
    /* "issued a replacement card" has one object. */
    if (how == ERGO_OBJECTS && third && third->construction == ERGO_NP_BARE &&
        second->construction == ERGO_NP_DETERMINED)
        return 2 * ERGO_COST_SCALE;
    /* The "that" of "provided that Bo ..." points at no one. */
    if (how == ERGO_NP_DETERMINED)
        return ergo_lexeme_is(&words[first->start], "that") && words[first->end].capital ? UNLIKELY
                                                                                         : 0;
    /* "two places behind the van" and "two days after Ann" are places, not amounts. */
    const char *unit = words[second->start].text;
    if (built->category == ERGO_QUANTITY && third && third->category == ERGO_NP &&
        ergo_word_is(unit, ERGO_WORD_PLACE_NOUN))
        return ergo_lexeme_is_name(&words[third->start]) || strncmp(unit, "day", 3) != 0 ? UNLIKELY
                                                                                         : 0;
    if (how != ERGO_PAIR || first->start > second->start)
        return 0;
    return built->category == ERGO_NBAR      ? post_cost(words, first, second)
           : built->category == ERGO_NOMINAL ? modifier_cost(words, first, second)
                                             : 0;
}
