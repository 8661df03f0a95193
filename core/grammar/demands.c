/* Which words of the question an action is about, and which a reading has accounted for. */
#include "core/grammar/environment.h"

const ergo_label *ergo_action_label(const ergo_question *q, const ergo_action *action)
{
    if (action->label == ERGO_NONE)
        return NULL;
    return ergo_op_takes_class(action->op) ? &q->classes.items[action->label]
                                           : &q->relations.items[action->label / 2];
}

uint32_t ergo_action_target(const ergo_question *q, const ergo_action *action)
{
    const bool has_role = action->label != ERGO_NONE && !ergo_op_takes_class(action->op);
    return has_role ? ergo_shown_target(q, action->label) : ERGO_NONE;
}

bool ergo_action_reads_time(const ergo_question *q, const ergo_action *action)
{
    const uint32_t role = action->label != ERGO_NONE    ? action->label
                          : action->source->tree.groups ? ERGO_NONE
                                                        : action->source->arrival;
    return role != ERGO_NONE && ergo_shown_relation(q, role)->temporal;
}

ergo_place ergo_action_place(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    return action->number  ? action->number->place
           : action->piece ? action->piece->place
           : focus         ? focus->place
                           : (ergo_place){0};
}

uint32_t ergo_action_cursor(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    if (action->number || action->piece)
        return ergo_action_place(action).first;
    return focus ? focus->cursor : ERGO_NONE;
}

ergo_word_set ergo_action_words(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    const bool takes = action->number || action->piece || (focus && focus->mention);
    return takes ? ergo_place_words(ergo_action_place(action)) : 0;
}

ergo_cue ergo_action_cue(const ergo_action *action)
{
    static const ergo_cue cues[ERGO_OPS][ERGO_VARIANTS] = {
        [ERGO_OP_INTERSECT] = {ERGO_CUE_NONE, ERGO_CUE_NEGATION},
        [ERGO_OP_BEST] = {ERGO_CUE_RANK, ERGO_CUE_RANK},
        [ERGO_OP_COUNT] = {ERGO_CUE_COUNT},
        [ERGO_OP_COMBINE] = {ERGO_CUE_BOTH, ERGO_CUE_NEGATION, ERGO_CUE_EITHER},
        [ERGO_OP_HAS] = {ERGO_CUE_NONE, ERGO_CUE_NEGATION, ERGO_CUE_NONE, ERGO_CUE_NEGATION},
        [ERGO_OP_COMPARE] = {ERGO_CUE_NONE, ERGO_CUE_THAN, ERGO_CUE_THAN, ERGO_CUE_THAN,
                             ERGO_CUE_THAN},
        [ERGO_OP_MATCH] = {ERGO_CUE_CONTAINS, ERGO_CUE_STARTS, ERGO_CUE_ENDS},
        [ERGO_OP_GROUP] = {ERGO_CUE_GROUP},
        [ERGO_OP_MEASURE] = {ERGO_CUE_COUNT, ERGO_CUE_DISTINCT, ERGO_CUE_SUM, ERGO_CUE_AVERAGE},
        [ERGO_OP_AGGREGATE] = {ERGO_CUE_COUNT, ERGO_CUE_DISTINCT, ERGO_CUE_SUM, ERGO_CUE_AVERAGE},
        [ERGO_OP_SHOW] = {ERGO_CUE_COLUMN, ERGO_CUE_SORT, ERGO_CUE_SORT},
        [ERGO_OP_VERIFY] = {ERGO_CUE_VERIFY},
    };
    return cues[action->op][action->variant];
}

uint32_t ergo_nearest_word(ergo_word_set words, uint32_t cursor)
{
    cursor = cursor == ERGO_NONE ? 0 : cursor;
    for (uint32_t distance = 0; words && distance < ERGO_MAX_WORDS; distance++) {
        if (distance <= cursor && ergo_word_set_has(words, cursor - distance))
            return cursor - distance;
        if (cursor + distance < ERGO_MAX_WORDS && ergo_word_set_has(words, cursor + distance))
            return cursor + distance;
    }
    return ERGO_NONE;
}

/* The run of unread words nearest to the cursor that resembles the label. */
static ergo_word_set nearest_run(const ergo_label *label, ergo_word_set read, uint32_t *cursor)
{
    const ergo_word_set matches = (label->matches | label->alias_matches) & ~read;
    if (!matches)
        return 0;
    *cursor = ergo_nearest_word(matches, *cursor);
    return matches &
           ergo_word_span(*cursor - ERGO_MIN(*cursor, 2), ERGO_MIN(*cursor + 3, ERGO_MAX_WORDS));
}

/* English is loose about these: "neither A nor B" is one denial or two, "not A or B" needs no
 * union, and "not older than" is a comparison. */
static ergo_word_set cues_met(const ergo_question *q, const ergo_action *action)
{
    const ergo_word_set *of = q->cues.of;
    const ergo_cue cue = ergo_action_cue(action);
    if (action->op == ERGO_OP_VERIFY || action->op == ERGO_OP_COMPARE)
        return of[ERGO_CUE_THAN] | of[ERGO_CUE_NEGATION] | of[ERGO_CUE_EITHER];
    if (action->op == ERGO_OP_FILTER || action->op == ERGO_OP_BEST)
        return of[ERGO_CUE_THAN];
    return of[cue] | (cue == ERGO_CUE_NEGATION ? of[ERGO_CUE_EITHER] & ~(of[cue] - 1) : 0);
}

void ergo_state_account(const ergo_question *q, ergo_state *state, ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    const ergo_label *label = ergo_action_label(q, action);
    const uint32_t target = ergo_action_target(q, action);
    const ergo_cue cue = ergo_action_cue(action);
    ergo_word_set read = label ? nearest_run(label, state->read, &g->cursor) : 0;
    if (target != ERGO_NONE)
        read |= nearest_run(&q->classes.items[target], state->read, &(uint32_t){g->cursor});
    if (cue == ERGO_CUE_RANK && action->number) /* "The top three with the largest area". */
        read |= ergo_words_in(q, "top");
    const uint32_t word = ergo_nearest_word(q->cues.of[cue] & ~state->read & ~read, g->cursor);
    if (word != ERGO_NONE)
        read |= ergo_word_span(word, word + 1);
    state->used |= ergo_action_words(action);
    state->read |= read | state->used;
    state->met |= cues_met(q, action);
    if (cue == ERGO_CUE_SORT || action->op == ERGO_OP_VERIFY) /* "From newest to oldest". */
        state->met |= q->cues.superlatives;
}

ergo_word_set ergo_state_unexplained(const ergo_question *q, const ergo_state *state)
{
    bool names_something = false;
    for (size_t i = 0; i < state->n_steps; i++)
        names_something |= state->steps[i]->named.count > 0;
    return ((q->required | (names_something ? 0 : q->rare)) & ~state->used) |
           (q->cues.superlatives & ~state->read & ~state->met) |
           (q->cues.binding & ~state->used & ~state->met);
}
