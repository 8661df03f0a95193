/* Readings that rank, sort, compare or add up the wrong rows or groups. */
#include "core/grammar/misreading_kinds.h"

enum { ROWS_SEEN = 64 };

/* Whether the table has several rows in a month. */
static bool has_days(const ergo_question *q, const ergo_action *start)
{
    ERGO_EACH (label, q->relations) {
        const ergo_relation *column = &q->graph->relations.items[label->index];
        if (label->target[1] == start->label && column->kind == ERGO_DATE &&
            column->periods & 1 << ERGO_DAY &&
            (double)column->triples > 24 * (column->most - column->least))
            return true;
    }
    return false;
}

/* It measures single rows, where the question wants them added up first: "the average monthly
 * cost", "the highest total of any customer". */
static bool skips_groups(const ergo_question *q, const ergo_state *state,
                         const ergo_leftovers *left)
{
    bool is_extreme = false, is_typical = false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_cue cue = action->op == ERGO_OP_TALLY ? ergo_action_cue(action) : ERGO_CUE_NONE;
        if (action->op == ERGO_OP_KEY || action->op == ERGO_OP_RELATE || action->part)
            return false;
        is_extreme |= cue == ERGO_CUE_RANK;
        is_typical |= cue == ERGO_CUE_AVERAGE || cue == ERGO_CUE_MEDIAN;
    }
    const ergo_word_set named = ergo_matched_words(q->relations.items, q->relations.count);
    const ergo_word_set totals =
        ergo_after(q->cues.superlatives, ergo_occurrences(q, "total")) & ~named;
    return (is_extreme && totals && left->labels && !ergo_has_step(state, ERGO_OP_CALCULATE)) ||
           ((is_extreme || is_typical) && ergo_words_of(q, ERGO_WORD_EACH_PERIOD) & left->cues &&
            has_days(q, &state->steps[0]->made_by));
}

/* "Above the average for their team" is not above that of all. */
static bool ignores_own_group(const ergo_question *q, const ergo_state *state,
                              const ergo_leftovers *left)
{
    return ergo_has_step(state, ERGO_OP_TYPICAL) &&
           ergo_after(ergo_words_of(q, ERGO_WORD_OWN), left->labels | left->unknown);
}

/* "After Acme, who has the most" does not rank Acme alone. */
static bool ranks_one_group(const ergo_state *state)
{
    const ergo_subgraph *held = NULL, *key = NULL;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_subgraph *g = state->steps[i];
        if (g->made_by.op == ERGO_OP_KEY && key)
            return false;
        key = g->made_by.op == ERGO_OP_KEY ? g : key;
    }
    for (size_t i = 0; key && i < state->n_steps; i++)
        if (state->steps[i]->test && state->steps[i]->made_by.label == key->made_by.label)
            held = state->steps[i];
    return held && held->made_by.op == ERGO_OP_IS && held->made_by.label != ERGO_NONE &&
           !held->made_by.variant && !held->unites && held->named.count == 1 &&
           !ergo_has_step(state, ERGO_OP_VIA) && !ergo_has_step(state, ERGO_OP_KEEP) &&
           ergo_has_step(state, ERGO_OP_TOP);
}

static bool sorts_numbers_as_text(const ergo_question *q, const ergo_state *state)
{
    bool sorts_numbers = false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->op != ERGO_OP_ORDER)
            continue;
        if (action->label == ERGO_NONE || !ergo_shown_relation(q, action->label)->ordered)
            return false;
        sorts_numbers = true;
    }
    return sorts_numbers && ergo_words_of(q, ERGO_WORD_ALPHABETICAL);
}

/* "Starting with the oldest" goes on to the rest. */
static bool stops_at_start(const ergo_question *q, const ergo_state *state)
{
    return ergo_occurrences(q, "starting") << 3 & q->cues.superlatives && !q->numbers.count &&
           ergo_has_step(state, ERGO_OP_TOP) && !ergo_has_step(state, ERGO_OP_ORDER);
}

/* The "most common price" is not the highest, and "closest to 100" are not the first 100. */
static bool mistakes_limit(const ergo_question *q, const ergo_action *action)
{
    if ((action->op != ERGO_OP_TOP && action->op != ERGO_OP_BEST) || action->label == ERGO_NONE)
        return false;
    const ergo_word_set common =
        ergo_after(ergo_ranking_words(&q->cues), ergo_words_of(q, ERGO_WORD_FREQUENT));
    const ergo_label *label = ergo_action_label(q, action);
    return (ergo_after(common, label->matches) && !(label->matches & common)) ||
           (action->number && !q->earlier.count &&
            ergo_says(q, action->number->place.first - 1, "to") &&
            !ergo_says(q, action->number->place.first - 2, "up"));
}

/* It gives the cheapest, for "the cheapest and the most expensive". */
static bool gives_one_end(const ergo_question *q, const ergo_state *state,
                          const ergo_leftovers *left)
{
    const ergo_word_set ands = ergo_occurrences(q, "and");
    const ergo_word_set second = (ands << 1 | ergo_after(ands, ergo_occurrences(q, "the")) << 1) &
                                 ergo_ranking_words(&q->cues);
    const ergo_word_set other = second & q->cues.greatest ? q->cues.least : q->cues.greatest;
    return second && other && (second | other) & left->cues &&
           !ergo_has_step(state, ERGO_OP_ORDER) &&
           (ergo_has_step(state, ERGO_OP_TOP) || ergo_has_step(state, ERGO_OP_BEST));
}

/* "The lowest paid of the top 10" ranks twice. */
static bool ranks_once(const ergo_question *q, const ergo_action *action)
{
    if (action->op != ERGO_OP_TOP || !action->number || ergo_number_is_earlier(action->number))
        return false;
    const size_t at = action->number->place.first;
    return ergo_says(q, at - 1, "top") &&
           (ergo_says(q, at - 3, "of") || ergo_says(q, at - 3, "among")) &&
           ergo_action_variant(action)->direction < 0 && q->cues.least & ergo_word_span(0, at);
}

/* "Mostly remote" is about a share of each one's rows. */
static bool ignores_majority(const ergo_question *q, const ergo_state *state,
                             const ergo_leftovers *left)
{
    const ergo_word_set claimed = (ergo_words_of(q, ERGO_WORD_MOST_OF_ALL) & left->unknown) << 1;
    for (size_t i = 0; i < state->n_steps; i++)
        if (state->steps[i]->test && ergo_word_set_has(claimed, state->steps[i]->cursor))
            return true;
    return false;
}

/* It only filters, for "most recently before 2000". */
static bool ignores_most(const ergo_question *q, const ergo_state *state,
                         const ergo_leftovers *left)
{
    const ergo_word_set most = ergo_occurrences(q, "most") | ergo_occurrences(q, "least");
    return most & left->cues & left->unknown >> 1 && ergo_state_result(state)->query &&
           ergo_state_result(state)->query->stage == ERGO_FILTERING &&
           !ergo_has_step(state, ERGO_OP_VERIFY);
}

/* It groups by year, for "by decade". */
static bool groups_too_finely(const ergo_question *q, const ergo_state *state,
                              const ergo_leftovers *left)
{
    return ergo_words_of(q, ERGO_WORD_MANY_YEARS) & left->unknown &&
           ergo_has_step(state, ERGO_OP_KEY);
}

/* No reading can say whether a named thing is the greatest. */
static bool asks_if_greatest(const ergo_question *q)
{
    const ergo_word_set the = ergo_occurrences(q, "the");
    ERGO_EACH (mention, q->mentions)
        if (q->cues.of[ERGO_CUE_VERIFY] & 1 && !q->cues.of[ERGO_CUE_EITHER] &&
            mention->place.first == 1u + ergo_says(q, 1, "the") &&
            ergo_word_set_has(ergo_after(the, ergo_ranking_words(&q->cues)),
                              mention->place.end + 1))
            return true;
    return false;
}

/* Nor can one give a thing's place. */
static bool asks_for_place(const ergo_question *q)
{
    const ergo_word_set rank =
        ergo_occurrences(q, "rank") & ~ergo_matched_words(q->relations.items, q->relations.count);
    ERGO_EACH (mention, q->mentions)
        if (ergo_word_set_has(rank, mention->place.end) ||
            (ergo_word_set_has(rank, mention->place.first - 2) &&
             ergo_says(q, mention->place.first - 1, "of")))
            return true;
    return false;
}

static uint32_t cell_of(const ergo_question *q, uint32_t row, const ergo_label *column)
{
    const ergo_edges edges = ergo_graph_edges(q->graph, row, ergo_role(column->index, false));
    return edges.count ? ergo_edges_end(edges, 0) : ERGO_NONE;
}

/* Whether no two of the table's first rows agree in both columns. */
static bool tell_rows_apart(const ergo_question *q, const ergo_label *a, const ergo_label *b)
{
    const ergo_u32s *rows = ergo_shown_members(q, a->target[1]);
    uint64_t pairs[ROWS_SEEN];
    for (size_t i = 0; i < ERGO_MIN(rows->count, ROWS_SEEN); i++) {
        pairs[i] = (uint64_t)cell_of(q, rows->items[i], a) << 32 | cell_of(q, rows->items[i], b);
        for (size_t j = 0; j < i; j++)
            if (pairs[j] == pairs[i])
                return false;
    }
    return true;
}

/* Whether the table of a dated column has a row for each of its things at each of its times. */
static bool is_panel(const ergo_question *q, const ergo_label *dated)
{
    const ergo_relation *times = &q->graph->relations.items[dated->index];
    ERGO_EACH (label, q->relations) {
        const ergo_relation *things = &q->graph->relations.items[label->index];
        const double cells = (double)things->holders[1] * (double)times->holders[1];
        if (label->target[1] == dated->target[1] && !things->ordered && times->holders[1] > 1 &&
            cells >= (double)times->triples && cells <= 1.3 * (double)times->triples &&
            things->holders[1] > 1 && dated->target[1] != ERGO_NONE &&
            tell_rows_apart(q, dated, label))
            return true;
    }
    return false;
}

/* A population is not the sum of each year's. */
static bool adds_up_years(const ergo_question *q, const ergo_state *state)
{
    const ergo_label *stock = NULL;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_label *label =
            ergo_action_has_role(action) ? ergo_action_label(q, action) : NULL;
        if (action->part || (label && ergo_shown_relation(q, action->label)->temporal))
            return false;
        if (label && action->op == ERGO_OP_TALLY && ergo_action_cue(action) == ERGO_CUE_SUM &&
            ergo_label_has(label, ERGO_WORD_STOCK_NAME))
            stock = label;
    }
    ERGO_EACH (label, q->relations)
        if (stock && label->target[1] == stock->target[1] &&
            q->graph->relations.items[label->index].temporal && is_panel(q, label))
            return true;
    return false;
}

int ergo_misread_rankings(const ergo_question *q, const ergo_state *state,
                          const ergo_leftovers *left)
{
    int count = gives_one_end(q, state, left) + asks_if_greatest(q) + asks_for_place(q);
    for (size_t i = 0; i < state->n_steps; i++)
        count +=
            mistakes_limit(q, &state->steps[i]->made_by) + ranks_once(q, &state->steps[i]->made_by);
    if (!ergo_state_is_query(state))
        return count;
    return count + ignores_most(q, state, left) + groups_too_finely(q, state, left) +
           ignores_majority(q, state, left) + adds_up_years(q, state) +
           skips_groups(q, state, left) + ignores_own_group(q, state, left) +
           ranks_one_group(state) + sorts_numbers_as_text(q, state) + stops_at_start(q, state);
}
