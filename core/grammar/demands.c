#include "core/grammar/demands.h"

#include "core/grammar/defined_terms.h"
#include "core/question/polarity.h"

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

/* English is loose about these: "neither A nor B" is one denial or two, and "not A or B" needs no
 * union. */
static ergo_word_set cues_met(const ergo_question *q, const ergo_action *action)
{
    const ergo_word_set *of = q->cues.of;
    const ergo_cue cue = ergo_action_cue(action);
    const uint64_t meets = ergo_op_kind(action->op)->meets;
    ergo_word_set met = meets ? 0 : of[cue];
    for (unsigned other = 0; other < ERGO_CUES; other++)
        met |= meets >> other & 1 ? of[other] : 0;
    return met | (cue == ERGO_CUE_NEGATION ? of[ERGO_CUE_EITHER] & ~(of[cue] - 1) : 0);
}

/* A query is held to more. Each denial needs an action of its own, though "nor" and a later "or" go
 * with the denial before them. */
static ergo_word_set cues_met_in_query(const ergo_question *q, const ergo_state *state,
                                       const ergo_subgraph *g)
{
    const ergo_word_set *of = q->cues.of;
    const ergo_variant *variant = ergo_action_variant(&g->made_by);
    const uint64_t meets = g->made_by.op == ERGO_OP_VERIFY ? 0 : ergo_op_kind(g->made_by.op)->meets;
    ergo_word_set met = g->unites ? of[ERGO_CUE_EITHER] : 0;
    for (unsigned cue = 0; cue < ERGO_CUES; cue++)
        if (meets & ERGO_CUE_BIT(cue) ||
            (cue == variant->cue && cue != ERGO_CUE_NEGATION && cue != ERGO_CUE_RANK))
            met |= of[cue] & (cue == ERGO_CUE_GROUP ? ~q->cues.superlatives : ~(ergo_word_set)0);
    const ergo_word_set denials = of[ERGO_CUE_NEGATION] & ~state->met & ~state->used;
    const uint32_t denial = ergo_nearest_word(
        denials & q->cues.binding ? denials & q->cues.binding : denials, g->cursor);
    if (denial < ERGO_MAX_WORDS && (variant->cue == ERGO_CUE_NEGATION || variant->may_deny))
        met |= ergo_word_span(denial, denial + 1) |
               (of[ERGO_CUE_EITHER] & ergo_word_span(denial, ERGO_MAX_WORDS));
    if (g->made_by.op == ERGO_OP_KEY ||
        ergo_op_kind(g->made_by.op)->counts_as == ERGO_SHAPE_ARITHMETIC)
        met |= of[ERGO_CUE_EACH];
    return met;
}

/* Groups are ranked and tested by their last measure, so an action on them has no column. */
static uint32_t column_compared(const ergo_action *action)
{
    if (action->label != ERGO_NONE)
        return ergo_action_has_role(action) ? action->label : ERGO_NONE;
    for (const ergo_subgraph *g = action->source; g; g = g->made_by.source) {
        const ergo_action *step = &g->made_by;
        const ergo_cue cue = step->op == ERGO_OP_TALLY ? ergo_action_cue(step) : ERGO_CUE_NONE;
        if (step->op == ERGO_OP_RELATE || step->op == ERGO_OP_CALCULATE || cue == ERGO_CUE_COUNT ||
            cue == ERGO_CUE_DISTINCT)
            break;
        if (step->op == ERGO_OP_TALLY)
            return step->label;
    }
    return ERGO_NONE;
}

bool ergo_reads_excess_for_shortfall(const ergo_question *q, const ergo_action *action)
{
    const ergo_action *last = action->source ? &action->source->made_by : NULL;
    return last && last->op == ERGO_OP_CALCULATE && last->label != ERGO_NONE &&
           ergo_action_cue(last) == ERGO_CUE_DIFFERENCE &&
           ergo_after(ergo_words_of(q, ERGO_WORD_SHORT_OF), ergo_action_label(q, last)->matches);
}

ergo_word_set ergo_words_turned_by(const ergo_question *q, const ergo_action *action)
{
    if (ergo_reads_excess_for_shortfall(q, action))
        return ergo_ranking_words(&q->cues);
    const uint32_t column = column_compared(action);
    return column == ERGO_NONE ? 0 : ergo_turned_words(q, column);
}

static ergo_word_set toward(const ergo_question *q, const ergo_action *action, int direction,
                            const ergo_word_set plain[2], const ergo_word_set of_age[2])
{
    const bool is_time =
        action->label != ERGO_NONE && ergo_shown_relation(q, action->label)->temporal;
    const bool is_up = direction > 0;
    const ergo_word_set turned = plain[0] | plain[1] ? ergo_words_turned_by(q, action) : 0;
    return (plain[is_up] & ~turned) | (plain[!is_up] & turned) | of_age[is_up != is_time];
}

ergo_word_set ergo_ranking_words_toward(const ergo_question *q, const ergo_action *action,
                                        int direction)
{
    const ergo_cues *cues = &q->cues;
    return toward(q, action, direction, (ergo_word_set[]){cues->least, cues->greatest},
                  (ergo_word_set[]){cues->youngest, cues->oldest});
}

ergo_word_set ergo_comparing_words_toward(const ergo_question *q, const ergo_action *action,
                                          int direction)
{
    const ergo_cues *cues = &q->cues;
    return toward(q, action, direction, (ergo_word_set[]){cues->less, cues->more},
                  (ergo_word_set[]){cues->younger, cues->older});
}

ergo_comparator ergo_hinted_comparator(const ergo_question *q, const ergo_action *action)
{
    static const ergo_comparator turned[] = {[ERGO_BELOW] = ERGO_ABOVE,
                                             [ERGO_AT_MOST] = ERGO_AT_LEAST,
                                             [ERGO_ABOVE] = ERGO_BELOW,
                                             [ERGO_AT_LEAST] = ERGO_AT_MOST};
    const ergo_quantity *n = action->number;
    return n->hint_words && n->hint_words & ergo_words_turned_by(q, action) ? turned[n->hint]
                                                                            : n->hint;
}

/* In a query, "fewest" is left for the action that ranks, and "highest" for one that ranks so. */
static ergo_word_set words_calling_for(const ergo_question *q, const ergo_subgraph *g,
                                       ergo_word_set unread)
{
    const ergo_action *action = &g->made_by;
    const ergo_cue cue = ergo_action_cue(action);
    const ergo_word_set words = q->cues.of[cue] & unread;
    if (!g->query || (cue != ERGO_CUE_GROUP && cue != ERGO_CUE_RANK))
        return words;
    if (cue == ERGO_CUE_GROUP)
        return words & ~ergo_ranking_words(&q->cues);
    const ergo_word_set agreeing =
        words & ergo_ranking_words_toward(q, action, ergo_action_variant(action)->direction);
    return agreeing ? agreeing : words;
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
        read |= ergo_occurrences(q, "top");
    const uint32_t word =
        ergo_nearest_word(words_calling_for(q, g, ~state->read & ~read), g->cursor);
    if (word < ERGO_MAX_WORDS)
        read |= ergo_word_span(word, word + 1);
    state->used |= ergo_action_words(action);
    state->read |= read | state->used;
    state->met |= g->query ? cues_met_in_query(q, state, g) : cues_met(q, action);
    if (cue == ERGO_CUE_SORT || action->op == ERGO_OP_VERIFY) /* "From newest to oldest". */
        state->met |= q->cues.superlatives;
}

ergo_word_set ergo_state_unexplained(const ergo_question *q, const ergo_state *state)
{
    const ergo_word_set firm =
        ergo_state_is_query(state) ? q->firm_cues & ~state->met : q->unsupported;
    return ((q->required | firm) & ~state->used) | ergo_terms_left(q, state) |
           (q->cues.superlatives & ~state->read & ~state->met) |
           (q->cues.binding & ~state->used & ~state->met);
}
