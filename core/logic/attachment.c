#include "core/logic/attachment.h"

#include <stdio.h>
#include <string.h>

#include "core/logic/uses.h"

enum {
    LESS_LIKELY = 3 * ERGO_COST_SCALE,
    UNLIKELY = 6 * ERGO_COST_SCALE,
    RULED_OUT = 200 * ERGO_COST_SCALE
};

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
    /* "takes the rail pass" */
    if (size > 1 && first == last && complement->parts[0] &&
        complement->parts[0]->category == ERGO_ADJ && *noun_of(first - 1) && !first[-1].capital &&
        ergo_wordnet_count(first->text, ERGO_NOUN) >
            ergo_wordnet_count(first->text, ERGO_ADJECTIVE))
        return distance + LESS_LIKELY;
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

static bool holds(const ergo_lexeme *words, const edge *part, ergo_word_class class)
{
    return ergo_phrase_within(words + part->start, part->end - part->start, class);
}

/* "A clean record is needed for a licence" is said of whoever has each. "A permit is needed for a
 * van" is said of the van. */
static bool are_both_had(const ergo_lexeme *words, const edge *means, const edge *goal)
{
    if (!ergo_word_is(words[means->start].text, ERGO_WORD_A_OR_AN))
        return false;
    if (goal->category != ERGO_NP)
        return true;
    size_t head = goal->start + 1;
    while (head + 1 < goal->end && words[head + 1].n_uses)
        head++;
    return head < goal->end && ergo_word_is(words[goal->start].text, ERGO_WORD_A_OR_AN) &&
           (ergo_word_is(noun_of(&words[head]), ERGO_WORD_CREDENTIAL) ||
            ergo_word_is(noun_of(&words[head]), ERGO_WORD_AWARD));
}

/* Readings of lists, exceptions and asides that the rules allow, but few writers mean. */
static int grouping_cost(const ergo_lexeme *words, const edge *built)
{
    const edge *first = built->parts[0], *second = built->parts[1];
    const ergo_construction how = built->construction;
    /* The "vote" of "To vote, you must ..." is a verb. */
    if (built->category == ERGO_PP && !built->start && ergo_lexeme_is(words, "to") &&
        !words[1].capital && ergo_use_as(&words[1], ERGO_VERB) &&
        ergo_use_as(&words[1], ERGO_VERB)->form & ERGO_FORM_BASE)
        return 2 * UNLIKELY;
    /* "all staff except cooks and porters" excepts both. */
    if ((how == ERGO_JOIN_AND || how == ERGO_JOIN_OR) && built->category != ERGO_CLAUSES &&
        holds(words, first, ERGO_WORD_EXCEPT) && !ergo_lexeme_is(&words[first->end], ","))
        return LESS_LIKELY;
    /* "All cakes contain nuts, except the sponge" excepts a cake. */
    if (how == ERGO_NP_EXCEPT && first->start && first->category == ERGO_NP &&
        ergo_word_is(words->text, ERGO_WORD_EVERY))
        return LESS_LIKELY;
    /* "the directors, Hale and Ito," are two; "cooks, porters and clerks," are a list. */
    if (how == ERGO_NP_ASIDE && second->start < first->start)
        return ergo_lexeme_is(&words[second->start], "the") && !(second->form & ERGO_FORM_JOINED) &&
                       ergo_lexeme_is_name(&words[first->start])
                   ? 0
                   : RULED_OUT;
    if (first->category == ERGO_NP &&
        (how == ERGO_SUFFICIENCY || (how == ERGO_NECESSITY && second->category == ERGO_NP)))
        return are_both_had(words, first, second) ? 0 : RULED_OUT;
    return 0;
}

static int part_cost(const ergo_lexeme *words, const edge *built)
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

int ergo_attachment_cost(const ergo_lexeme *words, const ergo_chart_edge *built)
{
    return part_cost(words, built) +
           (built->parts[0] && built->parts[1] ? grouping_cost(words, built) : 0);
}
