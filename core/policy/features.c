/* What the policy knows besides the encoder's states: word matches, types and fan-out. Nothing
 * here depends on a particular graph. Their order is part of the policy's file format. */
#include <math.h>
#include <string.h>

#include "core/grammar/environment.h"

enum { TESTED_MEMBERS = 64 };

static float scaled_log(double count)
{
    return (float)log1p(count) / 5;
}

static ergo_word_set label_words(const ergo_question *q, float least_share)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < q->relations.count; i++)
        if (q->relations.items[i].share >= least_share)
            words |= q->relations.items[i].matches;
    return words;
}

static float word_count(ergo_word_set words)
{
    return (float)ergo_word_count(words);
}

static bool is_literal(const ergo_question *q, const ergo_subgraph *g)
{
    return g->arrival != ERGO_NONE && g->arrival % 2 == 0 &&
           ergo_shown_relation(q, g->arrival)->literal;
}

void ergo_subgraph_features(const ergo_question *q, const ergo_state *state, const ergo_subgraph *g,
                            float out[ERGO_SUBGRAPH_FEATURES])
{
    const ergo_word_set words = g->mention ? ergo_place_words(g->place) : 0;
    const int fit = g->mention ? (int)g->mention->candidates.items[0].fit : -1;
    const float features[] = {
        g->mention != NULL,
        (words & q->names) != 0,
        (words & q->required) != 0,
        fminf(word_count(words), 4) / 2,
        fit == ERGO_EXACT,
        fit == ERGO_FOLDED || fit == ERGO_VARIANT,
        fit >= ERGO_PARTIAL,
        (words & label_words(q, 0)) != 0,
        scaled_log((double)g->members.count),
        g->members.count == 0,
        g->members.count == 1,
        is_literal(q, g),
        state->n_steps && g == state->steps[state->n_steps - 1],
        (float)g->depth / 2,
    };
    _Static_assert(ERGO_COUNT(features) == ERGO_SUBGRAPH_FEATURES, "the count is in the format");
    memcpy(out, features, sizeof features);
}

/* Whether an intersection would keep anything, judged on a bounded number of edges. */
static bool would_meet(const ergo_question *q, const ergo_action *action)
{
    const bool from_source = action->source->members.count <= action->other->members.count;
    const ergo_u32s *from = &(from_source ? action->source : action->other)->members;
    const ergo_u32s *to = &(from_source ? action->other : action->source)->members;
    const uint32_t role = ergo_graph_role(q, action->label) ^ !from_source;
    for (size_t i = 0; i < ERGO_MIN(from->count, TESTED_MEMBERS); i++) {
        const ergo_edges edges = ergo_graph_edges(q->graph, from->items[i], role);
        for (size_t e = 0; e < ERGO_MIN(ERGO_MIN(edges.count, to->count), 1024); e++)
            if (edges.count < to->count ? ergo_u32s_has(to, edges.items[e].term)
                                        : ergo_edges_reach(edges, to->items[e]))
                return true;
    }
    return false;
}

/* 1 when the question's cue agrees with the action's variant, -1 when it disagrees. */
static float cue_agreement(const ergo_question *q, const ergo_state *state,
                           const ergo_action *action)
{
    if (action->op == ERGO_OP_FILTER)
        return action->number->hint == action->variant ? 1 : -1;
    if (action->op == ERGO_OP_FOLLOW)
        return !action->variant ? 0 : q->cues.others ? 1 : -1;
    const bool sorts = ergo_action_cue(action) == ERGO_CUE_SORT;
    if (action->op != ERGO_OP_BEST && ergo_action_cue(action) != ERGO_CUE_THAN && !sorts)
        return 0;
    const bool temporal = ergo_action_reads_time(q, action);
    const ergo_cues *cues = &q->cues;
    ergo_word_set up = cues->greatest | (temporal ? cues->youngest : cues->oldest);
    ergo_word_set down = cues->least | (temporal ? cues->oldest : cues->youngest);
    if (action->op == ERGO_OP_COMPARE || !((up | down) & ~state->read)) {
        up = cues->more | (temporal ? cues->younger : cues->older);
        down = cues->less | (temporal ? cues->older : cues->younger);
    }
    if (sorts) { /* "From the newest to the oldest", "highest first" */
        const ergo_word_set both = (up | down) & ~state->read, first = both & ~(both - 1);
        up &= first;
        down &= first;
    }
    const bool upward = action->op == ERGO_OP_BEST ? action->variant
                        : sorts                    ? action->variant == ERGO_FALLING
                                                   : action->variant >= ERGO_ABOVE;
    return (upward ? up : down) & ~state->read ? 1 : -1;
}

/* 1 when the action's relation is about time just when the question is, else -1. */
static float time_agreement(const ergo_question *q, const ergo_action *action,
                            const ergo_relation *relation)
{
    const bool about_time = action->op == ERGO_OP_FILTER ? action->number->temporal
                            : action->op == ERGO_OP_BEST ? q->cues.about_time != 0
                                                         : q->cues.when;
    if (action->op < ERGO_OP_FILTER && !relation->temporal)
        return 0;
    return about_time == relation->temporal ? 1 : -1;
}

static float *add_word_features(const ergo_question *q, const ergo_state *state,
                                const ergo_action *action, float *out)
{
    static const ergo_label none = {0};
    const ergo_label *label = action->label == ERGO_NONE ? &none : ergo_action_label(q, action);
    const ergo_word_set own = ergo_action_words(action);
    const ergo_word_set unread = ~(state->read | own), matches = label->matches & unread;
    const uint32_t cursor = ergo_action_cursor(action);
    const uint32_t nearest = ergo_nearest_word(matches, cursor);
    const bool placed = matches && cursor != ERGO_NONE;
    *out++ = label->matches & ~own ? label->share : 0;
    *out++ = matches ? label->share : 0;
    *out++ = matches != 0;
    *out++ = (label->alias_matches & unread) != 0;
    *out++ = placed ? 2 / (1 + fabsf((float)nearest - (float)cursor)) : 0;
    *out++ = !placed ? 0 : nearest < cursor ? 1 : -1;
    *out++ = placed && nearest == ergo_nearest_word(label_words(q, 0) & unread, cursor);
    *out++ = fminf(word_count(label_words(q, 0.5f) & unread & ~matches), 3) / 2;
    return out;
}

static float *add_graph_features(const ergo_question *q, const ergo_state *state,
                                 const ergo_action *action, float *out)
{
    enum { COUNT = 13 };
    memset(out, 0, COUNT * sizeof *out);
    const ergo_subgraph *source = action->source, *focus = ergo_action_focus(action);
    if (ergo_op_takes_class(action->op)) {
        out[0] = source ? source->class_shares[action->label] : 0;
        out[2] = scaled_log((double)ergo_shown_members(q, action->label)->count);
    } else if (action->label != ERGO_NONE) {
        const uint32_t role = action->label, outward = role ^ (action->op == ERGO_OP_INTERSECT);
        const ergo_relation *relation = ergo_shown_relation(q, role);
        const ergo_number *n = action->number;
        out[0] = source->role_shares[role];
        out[1] = source->role_shares[role] > 0 && focus->role_shares[outward] > 0;
        out[2] = scaled_log((double)relation->triples /
                            (double)ERGO_MAX(relation->holders[role % 2], 1));
        out[3] = (float)(role % 2);
        out[4] = relation->literal;
        out[5] = time_agreement(q, action, relation);
        out[6] = source->arrival == (role ^ 1);
        out[7] = source->arrival == role;
        out[8] = action->op == ERGO_OP_INTERSECT
                     ? would_meet(q, action)
                     : n && n->high >= floor(relation->least) && n->low <= relation->most;
        out[9] = focus->mention &&
                 ergo_settle_mention(q->graph, focus->mention, ergo_graph_role(q, outward), NULL,
                                     NULL) > focus->mention->candidates.items[0].fit;
        for (size_t i = 0; i < state->n_steps; i++)
            if (ergo_action_label(q, &state->steps[i]->made_by) == ergo_action_label(q, action))
                out[10] = 1;
    }
    out[11] = source && is_literal(q, source);
    out[12] = cue_agreement(q, state, action);
    return out + COUNT;
}

ergo_word_set ergo_asked_word(const ergo_question *q)
{
    const ergo_word_set words =
        (label_words(q, 0) | ergo_matched_words(q->classes.items, q->classes.count)) & ~q->names;
    return words & ~(words - 1);
}

/* From -1 to 1: whether the members are of the class that the word names, or the objects of the
 * relation that it names. `shares` has `stride` values for each label. 0 if it names none. */
static float kind_agreement(ergo_word_set word, const ergo_label *labels, size_t count,
                            const float *shares, size_t stride)
{
    float best = -1;
    for (size_t i = 0; i < count; i++)
        if (labels[i].matches & word)
            best = fmaxf(best, shares[i * stride]);
    return best < 0 ? 0 : 2 * best - 1;
}

static void add_state_features(const ergo_question *q, const ergo_state *state,
                               const ergo_action *action, float *out)
{
    const ergo_cues *cues = &q->cues;
    const ergo_subgraph *focus = ergo_action_focus(action);
    bool long_mention_left = false, whole_mention_left = false, number_left = false;
    for (size_t i = state->n_branches; i < state->n_sources; i++) {
        const ergo_subgraph *g = state->sources[i];
        const bool whole = g != focus && g->mention->candidates.items[0].fit <= ERGO_VARIANT;
        whole_mention_left |= whole;
        long_mention_left |= whole && g->place.end > g->place.first + 1;
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        number_left |= !(state->used & ergo_place_words(q->numbers.items[i].place));
    const ergo_subgraph *source = action->source;
    const ergo_word_set asked = source ? ergo_asked_word(q) : 0;
    const float features[] = {
        (q->required & ~state->used) != 0,
        long_mention_left,
        whole_mention_left,
        number_left,
        (ergo_ranking_words(cues) & ~state->read) != 0,
        cues->count,
        cues->others,
        cues->who,
        cues->when,
        cues->where,
        state->n_steps == 0,
        state->n_branches > 1,
        focus && focus->mention && ergo_place_words(focus->place) & q->names,
        source && source->members.count == 1,
        action->number != NULL,
        asked ? kind_agreement(asked, q->classes.items, q->classes.count, source->class_shares, 1)
              : 0,
        asked ? kind_agreement(asked, q->relations.items, q->relations.count,
                               source->role_shares + 1, 2)
              : 0,
    };
    _Static_assert(8 + 13 + ERGO_COUNT(features) == ERGO_ACTION_FEATURES_1,
                   "the count is in the format");
    memcpy(out, features, sizeof features);
}

void ergo_action_features(const ergo_question *q, const ergo_state *state,
                          const ergo_action *action, float out[ERGO_ACTION_FEATURES])
{
    if (q->format > 1)
        ergo_foresight_features(q, state, action, out + ERGO_ACTION_FEATURES_1);
    else
        memset(out, 0, ERGO_ACTION_FEATURES * sizeof *out);
    out = add_word_features(q, state, action, out);
    out = add_graph_features(q, state, action, out);
    add_state_features(q, state, action, out);
}
