/* Readings that mistake a number, a period or a unit. */
#include <string.h>

#include "core/base/utf8.h"
#include "core/grammar/demands.h"
#include "core/grammar/misreading_kinds.h"
#include "core/grammar/own_units.h"

/* A period has two ends too, but "from the 1990s" may want only one. */
static bool halves_range(const ergo_question *q, const ergo_action *action)
{
    const ergo_quantity *n = action->number;
    const bool compares =
        action->op == ERGO_OP_WHERE || action->op == ERGO_OP_FILTER || action->op == ERGO_OP_HAVING;
    return compares && n && action->variant != ERGO_EQUAL && action->variant < ERGO_COMPARATORS &&
           !ergo_number_is_earlier(n) && n->hint == ERGO_EQUAL && n->low != n->high &&
           (!n->temporal || ergo_says(q, n->place.first - 1, "between"));
}

/* "Under budget by more than 100" */
static bool tests_excess(const ergo_question *q, const ergo_action *action)
{
    return action->op == ERGO_OP_WHERE && action->number->low > 0 &&
           ergo_reads_excess_for_shortfall(q, action);
}

/* "Around 100" is not 100, and "between 1 and 9, exclusive" has neither. */
static bool is_too_exact(const ergo_question *q, const ergo_action *action)
{
    const ergo_quantity *n = action->number;
    if (!n || action->op == ERGO_OP_TOP || action->op == ERGO_OP_CALCULATE ||
        ergo_number_is_earlier(n) || n->hint_words)
        return false;
    if (n->low != n->high)
        return ergo_says_any(q, n->place.end, ERGO_WORD_WITHOUT_ENDS) ||
               ergo_says_any(q, n->place.first - 2, ERGO_WORD_WITHOUT_ENDS);
    return !n->temporal && !q->earlier.count &&
           ergo_says_any(q, n->place.first - 1, ERGO_WORD_NEAR_NUMBER);
}

/* It takes all of 2024 for "early 2024", "the end of 2024" or "the last week of 2024". */
static bool widens_period(const ergo_question *q, const ergo_state *state,
                          const ergo_action *action)
{
    const ergo_quantity *n = action->number;
    if (!n || !n->temporal || ergo_number_is_earlier(n))
        return false;
    const size_t before = (size_t)n->place.first - 1;
    if (n->hint_words) /* "The year before 2024" */
        return n->hint != ERGO_AT_LEAST && n->hint != ERGO_AT_MOST &&
               ergo_says_any(q, before - 2, ERGO_WORD_ARTICLE) &&
               ergo_says_any(q, before - 1, ERGO_WORD_CALENDAR_UNIT) &&
               !ergo_ends_in(ergo_question_word(q, before - 1), "s");
    if (ergo_word_set_has(state->used, before - 1) && ergo_says(q, before, "of"))
        return false;
    if (!ergo_says(q, before, "of"))
        return ergo_says_any(q, before, ERGO_WORD_PART_OF_PERIOD) &&
               !ergo_word_set_has(state->read, before);
    return ergo_says_any(q, before - 1, ERGO_WORD_CALENDAR_UNIT)
               ? ergo_says_any(q, before - 2, ERGO_WORD_WHICH_OF_PERIOD) &&
                     !ergo_has_step(state, ERGO_OP_TOP)
               : ergo_says_any(q, before - 1, ERGO_WORD_EDGE_OF_PERIOD) && n->low != n->high &&
                     !ergo_word_set_has(state->read, before - 1) &&
                     !ergo_has_step(state, ERGO_OP_TOP);
}

/* "In miles" or "how many miles", of a column in kilometres. */
static bool gives_other_unit(const ergo_question *q, const ergo_state *state,
                             const ergo_action *action)
{
    const ergo_word_set places =
        (ergo_occurrences(q, "in") << 1 | ergo_counted_words(q)) & ~state->read;
    const ergo_cue cue = ergo_action_cue(action);
    if ((action->op != ERGO_OP_OUTPUT && action->op != ERGO_OP_TALLY) ||
        action->label == ERGO_NONE || cue == ERGO_CUE_COUNT || cue == ERGO_CUE_DISTINCT ||
        ergo_has_step(state, ERGO_OP_CALCULATE))
        return false;
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_word_set_has(places, i) &&
            ergo_has_other_unit(ergo_shown_relation(q, action->label), ergo_question_word(q, i)))
            return true;
    return false;
}

/* "As a % of" and "in %", but not "5%". */
static bool has_percent_sign(const ergo_question *q)
{
    const char *text = q->request.question;
    for (const char *at = text; (at = strchr(at, '%')); at++)
        if (at == text || !ergo_is_digit(at[at - text > 1 && at[-1] == ' ' ? -2 : -1]))
            return true;
    return false;
}

static bool gives_fraction(const ergo_question *q, const ergo_state *state)
{
    bool divides = false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_label *label = ergo_action_label(q, action);
        if (ergo_action_cue(action) == ERGO_CUE_PERCENT ||
            ergo_action_cue(action) == ERGO_CUE_TIMES ||
            (label && strstr(label->caption.label, "percent")))
            return false;
        divides |= ergo_action_cue(action) == ERGO_CUE_RATIO;
    }
    return divides && has_percent_sign(q);
}

/* The 50 of "50 less than the kayak" is no price. */
static bool tests_gap_as_amount(const ergo_question *q, const ergo_state *state,
                                const ergo_action *action)
{
    const ergo_quantity *n = action->number;
    return (action->op == ERGO_OP_WHERE || action->op == ERGO_OP_FILTER) &&
           action->label != ERGO_NONE && !n->temporal &&
           ergo_word_set_has(q->cues.more | q->cues.less, n->place.end) &&
           ergo_says(q, n->place.end + 1, "than") &&
           (ergo_has_step(state, ERGO_OP_THAN) || ergo_has_step(state, ERGO_OP_COMPARE));
}

/* "Right after Alien" and "the year after Alien" are not all that came after it. */
static bool widens_neighbour(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set near = ergo_words_of(q, ERGO_WORD_STRAIGHT) |
                               ergo_after(ergo_occurrences(q, "the"),
                                          ergo_occurrences(q, "year") | ergo_occurrences(q, "day"));
    return ergo_after(near, ergo_occurrences(q, "after") | ergo_occurrences(q, "before")) &&
           (ergo_has_step(state, ERGO_OP_THAN) || ergo_has_step(state, ERGO_OP_COMPARE)) &&
           !ergo_has_step(state, ERGO_OP_TOP) && !ergo_has_step(state, ERGO_OP_BEST);
}

/* "Ten minutes early" is no delay of ten. */
static bool takes_early_for_late(const ergo_question *q, const ergo_action *action)
{
    const ergo_quantity *n = action->number;
    return action->op == ERGO_OP_WHERE && action->label != ERGO_NONE && n->low > 0 &&
           ergo_says(q, n->place.end + (n->unit != NULL), "early") &&
           ergo_label_has(ergo_action_label(q, action), ERGO_WORD_DELAY_NAME);
}

/* To have several is more than to have any. */
static bool takes_any_for_several(const ergo_question *q, const ergo_action *action)
{
    const ergo_word_set several = ergo_words_of(q, ERGO_WORD_MORE_THAN_ONE) &
                                  ~ergo_matched_words(q->relations.items, q->relations.count);
    return action->op == ERGO_OP_FLAG && action->label != ERGO_NONE &&
           ergo_action_cue(action) == ERGO_CUE_SIGN &&
           ergo_action_label(q, action)->matches & (several << 1 | several << 2 | several << 3);
}

int ergo_misread_amounts(const ergo_question *q, const ergo_state *state,
                         const ergo_leftovers *left)
{
    (void)left;
    int count = gives_fraction(q, state) + widens_neighbour(q, state);
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        count += halves_range(q, action) + takes_early_for_late(q, action) +
                 takes_any_for_several(q, action) + tests_excess(q, action) +
                 is_too_exact(q, action) + widens_period(q, state, action) +
                 gives_other_unit(q, state, action) + tests_gap_as_amount(q, state, action);
    }
    return count;
}
