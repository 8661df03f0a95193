/* Readings that give or count other things than were asked for. */
#include "core/grammar/misreading_kinds.h"

static bool is_whole(const ergo_label *label)
{
    return label->share > 0.99f;
}

static ergo_word_set wholly_named(const ergo_label *labels, size_t count)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < count; i++)
        words |= is_whole(&labels[i]) ? labels[i].matches : 0;
    return words;
}

/* Of `words`, those that end their noun phrase: not the "film" of "film directors". */
static ergo_word_set heads_among(const ergo_question *q, ergo_word_set words)
{
    const ergo_word_set nouns = ergo_matched_words(q->classes.items, q->classes.count) |
                                ergo_matched_words(q->relations.items, q->relations.count);
    return words & ~(nouns >> 1);
}

static bool counts_other_table(const ergo_question *q, const ergo_state *state, ergo_word_set left)
{
    const ergo_action *start = &state->steps[0]->made_by;
    if (start->op != ERGO_OP_QUERY)
        return false;
    bool counts_rows = false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        counts_rows |= action->op == ERGO_OP_TALLY && action->label == ERGO_NONE &&
                       ergo_action_cue(action) == ERGO_CUE_COUNT;
    }
    const ergo_word_set shared = ergo_after(q->cues.of[ERGO_CUE_PERCENT], ergo_occurrences(q, "of"))
                                 << 1;
    const ergo_word_set counted = heads_among(q, ergo_counted_words(q) | shared) & left &
                                  wholly_named(q->classes.items, q->classes.count);
    return counts_rows && counted && is_whole(ergo_action_label(q, start));
}

/* It reads all people for "the gymnasts", whose own table picks out only some of those. */
static bool widens_table(const ergo_question *q, const ergo_state *state, ergo_word_set left)
{
    const ergo_action *start = &state->steps[0]->made_by;
    if (start->op != ERGO_OP_QUERY || ergo_action_label(q, start)->matches)
        return false;
    ERGO_EACH (link, q->relations) {
        const ergo_relation *column = &q->graph->relations.items[link->index];
        if (link->target[0] != start->label || link->target[1] == ERGO_NONE)
            continue;
        const ergo_label *named = &q->classes.items[link->target[1]];
        if (is_whole(named) && heads_among(q, named->matches & left) &&
            column->holders[1] == column->triples &&
            column->holders[1] < ergo_shown_members(q, start->label)->count)
            return true;
    }
    return false;
}

static bool gives_other_class(const ergo_question *q, const ergo_state *state, ergo_word_set left)
{
    const ergo_word_set first = (ergo_words_of(q, ERGO_WORD_WHAT_OR_WHICH) & 1) << 1;
    const ergo_word_set asked = heads_among(q, first | ergo_counted_words(q)) & left;
    const ergo_subgraph *things = ergo_state_result(state);
    while (things && (things->made_by.op == ERGO_OP_STOP || things->made_by.op == ERGO_OP_COUNT))
        things = things->made_by.source;
    if (!things || ergo_subgraph_is_number(things) || !things->members.count)
        return false;
    float best = -1;
    for (size_t c = 0; c < q->classes.count; c++)
        if (is_whole(&q->classes.items[c]) && q->classes.items[c].matches & asked)
            best = ERGO_MAX(best, things->class_shares[c]);
    return best >= 0 && best < 0.999f;
}

/* "Repeat customers" are not all customers, unless some step could be what it means. */
static bool drops_adjective(const ergo_question *q, const ergo_state *state,
                            const ergo_leftovers *left)
{
    if (left->unsaid || ergo_has_step(state, ERGO_OP_FLAG) ||
        ergo_has_step(state, ERGO_OP_HAVING) || ergo_has_step(state, ERGO_OP_TOP) ||
        ergo_has_step(state, ERGO_OP_ORDER))
        return false;
    const ergo_word_set nouns = wholly_named(q->classes.items, q->classes.count) |
                                wholly_named(q->relations.items, q->relations.count);
    const ergo_word_set asked = ergo_counted_words(q) | ergo_words_of(q, ERGO_WORD_WHAT_OR_WHICH)
                                                            << 1;
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_word_set_has(left->unknown & nouns >> 1, i) &&
            (ergo_says_any(q, i, ERGO_WORD_RESTRICTS) ||
             (ergo_word_set_has(asked, i) &&
              ergo_word_degree(ergo_question_word(q, i)).form == ERGO_BASE_FORM)))
            return true;
    return false;
}

/* Texts have no order, so "above Medium" and "at least Medium" cannot be asked. */
static bool equates_grade(const ergo_question *q, const ergo_action *action)
{
    if (action->op != ERGO_OP_IS || action->label == ERGO_NONE ||
        ergo_shown_relation(q, action->label)->kind != ERGO_STRING ||
        action->source->query->stage != ERGO_FILTERING)
        return false;
    const size_t before = (size_t)action->other->place.first - 1;
    return ergo_says_any(q, before, ERGO_WORD_PAST_A_GRADE) ||
           (ergo_says(q, before - 1, "at") &&
            (ergo_says(q, before, "least") || ergo_says(q, before, "most")));
}

/* "Not both" wants either to fail, and a reading's conditions must all hold. */
static bool denies_each(const ergo_question *q, const ergo_state *state)
{
    return ergo_after(ergo_occurrences(q, "not"), ergo_occurrences(q, "both")) &&
           !ergo_has_step(state, ERGO_OP_EITHER);
}

int ergo_misread_things(const ergo_question *q, const ergo_state *state, const ergo_leftovers *left)
{
    int count = drops_adjective(q, state, left) + denies_each(q, state);
    for (size_t i = 0; i < state->n_steps; i++)
        count += equates_grade(q, &state->steps[i]->made_by);
    if (!ergo_state_is_query(state))
        return count + gives_other_class(q, state, left->labels);
    return count + counts_other_table(q, state, left->labels) +
           widens_table(q, state, left->labels);
}
