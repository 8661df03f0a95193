#include "core/grammar/leftovers.h"

#include "core/grammar/action.h"
#include "core/grammar/query.h"

static ergo_word_set words_like(const ergo_label *label)
{
    return label->matches | label->alias_matches;
}

/* The words for the tables on a route, and for the links between them. */
static ergo_word_set words_on_route(const ergo_question *q, const ergo_action *action)
{
    const ergo_query *query = action->source ? action->source->query : NULL;
    const ergo_routes *routes = !query ? NULL : query->via ? query->via_routes : query->routes;
    const ergo_join_route *route =
        ergo_action_has_role(action) ? ergo_route_to(routes, action->label) : NULL;
    ergo_word_set words = 0;
    for (size_t hop = 0; route && hop < route->length; hop++)
        for (size_t r = 0; r < q->relations.count; r++)
            if (q->relations.items[r].index == ergo_role_relation(route->roles[hop]))
                words |= words_like(&q->relations.items[r]);
    return words;
}

/* The words that resemble a label that the reading takes, or the class at either end of one. */
static ergo_word_set words_of_labels(const ergo_question *q, const ergo_state *state, int *unsaid)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_label *label = ergo_action_label(q, action);
        if (!label)
            continue;
        ergo_word_set own = words_like(label);
        for (size_t end = 0; ergo_action_has_role(action) && end < 2; end++)
            if (label->target[end] != ERGO_NONE)
                *(end == ergo_role_is_inverse(action->label) ? &own : &words) |=
                    words_like(&q->classes.items[label->target[end]]);
        *unsaid += !own && ergo_action_has_role(action) && !action->other && !label->is_naming &&
                   !(action->number && action->number->temporal) &&
                   !ergo_earlier_uses(&q->earlier, label->index);
        words |= own | words_on_route(q, action);
    }
    return words;
}

ergo_leftovers ergo_state_leftovers(const ergo_question *q, const ergo_state *state)
{
    static const ergo_cue telling[] = {
        ERGO_CUE_RANK,       ERGO_CUE_AVERAGE, ERGO_CUE_MEDIAN,  ERGO_CUE_PERCENT, ERGO_CUE_RATIO,
        ERGO_CUE_DIFFERENCE, ERGO_CUE_RUNNING, ERGO_CUE_EACH,    ERGO_CUE_LEVELS,  ERGO_CUE_SIGN,
        ERGO_CUE_NEGATION,   ERGO_CUE_THAN,    ERGO_CUE_QUARTER, ERGO_CUE_MONTH,   ERGO_CUE_WEEK,
        ERGO_CUE_TIMES,      ERGO_CUE_PLUS};
    ergo_leftovers left = {0};
    const ergo_word_set open =
        q->content & ~state->read & ~state->met & ~words_of_labels(q, state, &left.unsaid);
    ergo_word_set any_cue = 0;
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        any_cue |= q->cues.of[cue];
    for (size_t i = 0; i < ERGO_COUNT(telling); i++)
        left.cues |= q->cues.of[telling[i]] & open;
    for (size_t i = 0; i < q->relations.count; i++)
        left.labels |= q->relations.items[i].share > 0.49f ? q->relations.items[i].matches : 0;
    left.labels =
        (left.labels | ergo_matched_words(q->classes.items, q->classes.count)) & open & ~any_cue;
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_word_set words = ergo_place_words(q->mentions.items[i].place);
        if (q->mentions.items[i].candidates.items->fit <= ERGO_VARIANT && !(words & state->used))
            left.values |= words & open & ~any_cue;
    }
    left.labels &= ~left.values;
    left.unknown = open & ~any_cue & ~left.labels & ~left.values;
    return left;
}
