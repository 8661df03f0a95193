#include "core/grammar/doubts.h"

#include "core/grammar/earlier.h"
#include "core/grammar/offering.h"

ergo_word_set ergo_key_words(const ergo_question *q, ergo_word_class openers)
{
    const ergo_word_set own = ergo_words_of(q, openers);
    return own | (ergo_occurrences(q, "and") & (own << 2 | own << 3 | own << 4));
}

static bool is_contrary(const ergo_question *q, const ergo_subgraph *g)
{
    const ergo_word_set *of = q->cues.of;
    const ergo_cue cue = ergo_action_cue(&g->made_by);
    if (cue == ERGO_CUE_SIGN)
        return of[cue] && !ergo_occurrences(q, ergo_action_variant(&g->made_by)->name);
    if (cue == ERGO_CUE_DISTINCT)
        return !(of[cue] | of[ERGO_CUE_COUNT] | of[ERGO_CUE_GROUP] | q->cues.more | q->cues.less);
    return g->unites && ergo_occurrences(q, "both") && !of[ERGO_CUE_EITHER];
}

static ergo_word_set words_for_amounts(const ergo_question *q)
{
    ergo_word_set words = 0;
    ERGO_EACH (label, q->relations)
        if (label->share > 0.99f && q->graph->relations.items[label->index].kind == ERGO_NUMBER)
            words |= label->matches;
    return words;
}

static void weigh_column(const ergo_question *q, const ergo_action *action,
                         const ergo_leftovers *left, ergo_doubts *out)
{
    const ergo_label *label = ergo_action_label(q, action);
    const bool is_said =
        label->matches | label->alias_matches || ergo_earlier_uses(&q->earlier, label->index);
    const bool is_flag = action->op == ERGO_OP_FLAG &&
                         (action->variant == ERGO_HAS_YES || action->variant == ERGO_HAS_NO);
    out->unsaid_flags += is_flag && !is_said;
    out->unsaid_outputs += action->op == ERGO_OP_OUTPUT && !is_said && !label->is_naming &&
                           label->target[ergo_role_is_inverse(action->label)] == ERGO_NONE;
    if (action->op == ERGO_OP_TALLY && !is_said &&
        ergo_shown_relation(q, action->label)->kind == ERGO_NUMBER) {
        const ergo_word_set measured = q->cues.of[ergo_action_cue(action)] << 1;
        out->stand_ins += (measured & left->unknown) != 0;
        out->contrary += (measured & left->labels & words_for_amounts(q)) != 0;
    }
    out->partly_said += label->matches && label->share < 0.34f && !action->other;
}

static int count_keys_left(const ergo_question *q, const ergo_state *state, ergo_word_set used)
{
    const ergo_word_set places = ergo_key_words(q, ERGO_WORD_GROUPS_BY) << 1;
    ergo_word_set named = 0;
    for (size_t r = 0; r < q->relations.count; r++)
        named |= q->relations.items[r].share > 0.99f ? q->relations.items[r].matches : 0;
    return ergo_word_count(named & places & ~used & ~state->read & ~state->met);
}

static bool counts_repeats(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set counts = q->cues.of[ERGO_CUE_COUNT];
    const ergo_word_set counted = counts << 1 | (counts << 1 & ergo_occurrences(q, "of")) << 1;
    ergo_word_set named = 0, taken = 0;
    bool counts_rows = false;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        counts_rows |= action->op == ERGO_OP_TALLY && action->label == ERGO_NONE &&
                       ergo_action_cue(action) == ERGO_CUE_COUNT;
        taken |= ergo_action_has_role(action) ? ergo_action_label(q, action)->matches : 0;
    }
    ERGO_EACH (label, q->relations) {
        const ergo_relation *column = &q->graph->relations.items[label->index];
        if (counts_rows && label->share > 0.99f && column->kind == ERGO_STRING &&
            3 * column->holders[1] <= 2 * column->triples &&
            label->target[1] == state->steps[0]->made_by.label)
            named |= label->matches;
    }
    return named & counted & ~taken && !(q->content & ~state->used & (named & counted) << 1 &
                                         ergo_matched_words(q->classes.items, q->classes.count));
}

static bool has_other_form(const ergo_question *q, const ergo_state *state)
{
    const ergo_operation *rows = ergo_state_result(state)->operation;
    const ergo_action *last = &state->steps[state->n_steps - 1]->made_by.source->made_by;
    ergo_kinds kinds = 0;
    for (size_t c = 0; c < rows->width; c++)
        kinds |= ERGO_KIND(rows->columns[c].type.kind);
    const bool is_yes_or_no = kinds & ERGO_KIND(ERGO_BOOLEAN);
    if (ergo_after(ergo_occurrences(q, "how"), ergo_occurrences(q, "many")) &&
        ergo_says(q, 0, "how"))
        return !(kinds & ERGO_AMOUNTS);
    if (!(q->cues.of[ERGO_CUE_VERIFY] & 1))
        return rows->has_one_row && kinds == ERGO_KIND(ERGO_BOOLEAN) && q->cues.count;
    return !is_yes_or_no && !ergo_says(q, 1, "you") &&
           !ergo_says_any(q, 1, ERGO_WORD_FIRST_PERSON) && !q->cues.of[ERGO_CUE_EITHER] &&
           !(last->op == ERGO_OP_OUTPUT && ergo_action_has_role(last) &&
             ergo_role_is_flag(q, last->label));
}

/* All that it shows is a value that the question gave: the team, where the team is Sales. */
static bool only_echoes(const ergo_state *state)
{
    if (state->n_steps != 4) /* The table, the condition, the column and the end. */
        return false;
    const ergo_action *test = &state->steps[1]->made_by, *shown = &state->steps[2]->made_by;
    return test->op == ERGO_OP_IS && !test->variant && state->steps[1]->named.count == 1 &&
           shown->op == ERGO_OP_OUTPUT && shown->label == test->label && test->label != ERGO_NONE;
}

static void weigh_earlier(const ergo_question *q, const ergo_state *state, ergo_doubts *out)
{
    const bool follows_up = ergo_state_follows_up(state);
    if (follows_up || q->cues.of[ERGO_CUE_EARLIER])
        out->conditions_lost = ergo_parts_open(q, state, ERGO_PART_CONDITION);
    out->earlier_ignored = q->earlier.count && !follows_up;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        out->unsaid_drops += action->part && action->variant == ERGO_DROP_CONDITION &&
                             !action->part->matches &&
                             !ergo_part_is_replaced(q, state, action->part);
    }
}

ergo_doubts ergo_state_doubts(const ergo_question *q, const ergo_state *state,
                              const ergo_leftovers *left)
{
    ergo_doubts doubts = {0};
    ergo_word_set used = state->used;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_label *label = ergo_action_label(q, action);
        const uint32_t target = ergo_action_target(q, action);
        doubts.contrary += is_contrary(q, state->steps[i]);
        doubts.kindred +=
            state->steps[i]->named.count && ergo_named_fit(state->steps[i]) == ERGO_KINDRED;
        used |= label ? label->matches | label->alias_matches : 0;
        used |= target == ERGO_NONE ? 0 : q->classes.items[target].matches;
        if (label && ergo_action_has_role(action))
            weigh_column(q, action, left, &doubts);
    }
    doubts.ungrounded = !used && left->unknown | ergo_words_of(q, ERGO_WORD_FOLLOWS_UP) &&
                        !ergo_state_follows_up(state);
    weigh_earlier(q, state, &doubts);
    doubts.contrary += only_echoes(state);
    doubts.repeats_counted = counts_repeats(q, state);
    doubts.parts_left =
        ergo_word_count(left->unknown & ergo_matched_words(q->relations.items, q->relations.count));
    doubts.other_form = ergo_state_is_query(state) && state->finished && has_other_form(q, state);
    doubts.keys_left = count_keys_left(q, state, used);
    for (size_t i = 0; i < q->numbers.count; i++)
        doubts.numbers_left += q->numbers.items[i].high != 1 &&
                               !ergo_number_is_earlier(&q->numbers.items[i]) &&
                               !(ergo_place_words(q->numbers.items[i].place) & used);
    return doubts;
}
