#include "core/policy/features.h"

#include <math.h>

#include "core/grammar/demands.h"
#include "core/grammar/doubts.h"
#include "core/grammar/earlier.h"
#include "core/grammar/taking.h"
#include "core/policy/feature_earlier.h"
#include "core/policy/feature_lookahead.h"
#include "core/policy/feature_query.h"
#include "core/policy/large_tables.h"

enum { TESTED_MEMBERS = 64 };

static float scaled_log(const ergo_question *q, double count)
{
    return (float)log1p(q->graph->packed.rows ? fmin(count, ERGO_ROWS_SEEN) : count) / 5;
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
    return g->arrival != ERGO_NONE && !ergo_role_is_inverse(g->arrival) &&
           ergo_shown_relation(q, g->arrival)->literal;
}

ergo_subgraph_features ergo_features_of_subgraph(const ergo_question *q, const ergo_state *state,
                                                 const ergo_subgraph *g)
{
    const ergo_word_set words = g->mention ? ergo_place_words(g->place) : 0;
    const int fit = g->mention ? (int)g->mention->candidates.items[0].fit : -1;
    return (ergo_subgraph_features){{
        .mention = g->mention != NULL,
        .capitalised = (words & q->names) != 0,
        .required = (words & q->required) != 0,
        .words = fminf(word_count(words), 4) / 2,
        .exact = fit == ERGO_EXACT,
        .folded = fit == ERGO_FOLDED || fit == ERGO_VARIANT,
        .partial = fit >= ERGO_PARTIAL,
        .like_label = (words & label_words(q, 0)) != 0,
        .size = scaled_log(q, (double)g->members.count),
        .empty = g->members.count == 0,
        .single = g->members.count == 1,
        .literal = is_literal(q, g),
        .latest = state->n_steps && g == state->steps[state->n_steps - 1],
        .kindred = fit == ERGO_KINDRED,
        .depth = (float)g->depth / 2,
    }};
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
            if (edges.count < to->count ? ergo_u32s_has(to, ergo_edges_end(edges, e))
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
        return ergo_hinted_comparator(q, action) == action->variant ? 1 : -1;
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
    const ergo_word_set turned = ergo_words_turned_by(q, action) & (up | down);
    up ^= turned;
    down ^= turned;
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
    const bool about_time =
        action->op == ERGO_OP_FILTER || action->op == ERGO_OP_WHERE ? action->number->temporal
        : action->op == ERGO_OP_BEST || action->op == ERGO_OP_TOP   ? q->cues.about_time != 0
                                                                    : q->cues.when;
    if ((action->op == ERGO_OP_FOLLOW || action->op == ERGO_OP_INTERSECT) && !relation->temporal)
        return 0;
    return about_time == relation->temporal ? 1 : -1;
}

static void add_word_features(const ergo_question *q, const ergo_state *state,
                              const ergo_action *action, ergo_features *out)
{
    static const ergo_label none = {0};
    const ergo_label *label = action->label == ERGO_NONE ? &none : ergo_action_label(q, action);
    const ergo_word_set own = ergo_action_words(action);
    const ergo_word_set unread = ~(state->read | own), matches = label->matches & unread;
    const uint32_t cursor = ergo_action_cursor(action);
    const uint32_t nearest = ergo_nearest_word(matches, cursor);
    const bool placed = matches && cursor != ERGO_NONE;
    out->label_share = label->matches & ~own ? label->share : 0;
    out->label_unread_share = matches ? label->share : 0;
    out->label_unread = matches != 0;
    out->alias_unread = (label->alias_matches & unread) != 0;
    out->label_nearness = placed ? 2 / (1 + fabsf((float)nearest - (float)cursor)) : 0;
    out->label_before = !placed ? 0 : nearest < cursor ? 1 : -1;
    out->label_nearest = placed && nearest == ergo_nearest_word(label_words(q, 0) & unread, cursor);
    out->other_labels_unread = fminf(word_count(label_words(q, 0.5f) & unread & ~matches), 3) / 2;
}

static void add_graph_features(const ergo_question *q, const ergo_state *state,
                               const ergo_action *action, ergo_features *out)
{
    const ergo_subgraph *source = action->source, *focus = ergo_action_focus(action);
    if (ergo_op_kind(action->op)->takes_class) {
        out->source_share = source ? source->class_shares[action->label] : 0;
        out->fan_out = scaled_log(q, (double)ergo_shown_members(q, action->label)->count);
    } else if (action->label != ERGO_NONE) {
        const uint32_t role = action->label, outward = role ^ (action->op == ERGO_OP_INTERSECT ||
                                                               action->op == ERGO_OP_IS);
        const ergo_relation *relation = ergo_shown_relation(q, role);
        const ergo_quantity *n = action->number;
        out->source_share = source->role_shares[role];
        out->both_have_role = source->role_shares[role] > 0 && focus->role_shares[outward] > 0;
        out->fan_out =
            relation->packed && ergo_role_is_inverse(role)
                ? scaled_log(q, 1 / ergo_variety_seen(relation))
                : scaled_log(
                      q, (double)relation->triples /
                             (double)ERGO_MAX(relation->holders[ergo_role_is_inverse(role)], 1));
        out->inverse = ergo_role_is_inverse(role);
        out->literal = relation->literal;
        out->time_agreement = time_agreement(q, action, relation);
        out->goes_back = source->arrival == ergo_role_reverse(role);
        out->goes_on = source->arrival == role;
        out->would_meet = action->op == ERGO_OP_INTERSECT
                              ? would_meet(q, action)
                              : n && n->high >= floor(relation->least) && n->low <= relation->most;
        out->worse_fit = focus->mention &&
                         ergo_settle_mention(q->graph, focus->mention, ergo_graph_role(q, outward),
                                             NULL, NULL) > focus->mention->candidates.items[0].fit;
        for (size_t i = 0; i < state->n_steps; i++)
            if (ergo_action_label(q, &state->steps[i]->made_by) == ergo_action_label(q, action))
                out->label_repeated = 1;
    }
    out->source_literal = source && is_literal(q, source);
    out->cue_agreement = ergo_state_is_query(state) ? 0 : cue_agreement(q, state, action);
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
                               const ergo_action *action, ergo_features *out)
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
        number_left |= !ergo_number_is_earlier(&q->numbers.items[i]) &&
                       !(state->used & ergo_place_words(q->numbers.items[i].place));
    const ergo_subgraph *source = action->source;
    const ergo_word_set asked = source ? ergo_asked_word(q) : 0;
    out->required_left = (q->required & ~state->used) != 0;
    out->long_mention_left = long_mention_left;
    out->whole_mention_left = whole_mention_left;
    out->number_left = number_left;
    out->ranking_left = (ergo_ranking_words(cues) & ~state->read) != 0;
    out->asks_count = cues->count;
    out->asks_others = cues->others;
    out->asks_who = cues->who;
    out->asks_when = cues->when;
    out->asks_where = cues->where;
    out->first_step = state->n_steps == 0;
    out->several_branches = state->n_branches > 1;
    out->takes_name = focus && focus->mention && ergo_place_words(focus->place) & q->names;
    out->source_single = source && source->members.count == 1;
    out->takes_number = action->number != NULL;
    out->asked_class_agreement =
        asked ? kind_agreement(asked, q->classes.items, q->classes.count, source->class_shares, 1)
              : 0;
    out->asked_relation_agreement =
        asked ? kind_agreement(asked, q->relations.items, q->relations.count,
                               source->role_shares + 1, 2)
              : 0;
}

ergo_situation ergo_situation_of(const ergo_question *q, const ergo_state *state)
{
    ergo_situation s = {.question = q, .state = state};
    for (ergo_part_kind kind = ERGO_PART_CONDITION; kind <= ERGO_PART_STEP; kind++)
        s.parts_open[kind] = ergo_parts_open(q, state, kind) > 0;
    if (!ergo_state_is_query(state))
        return s;
    const ergo_word_set unread = label_words(q, 0) & ~state->read;
    s.left = ergo_state_leftovers(q, state);
    s.key_words = ergo_key_words(q, ERGO_WORD_BEFORE_KEY);
    s.first_content = unread & ~(unread - 1);
    for (size_t i = 0; i < q->relations.count; i++)
        if (q->relations.items[i].matches & unread)
            s.best_share_left = fmaxf(s.best_share_left, q->relations.items[i].share);
    return s;
}

ergo_features ergo_features_of_action(const ergo_situation *situation, const ergo_action *action)
{
    const ergo_question *q = situation->question;
    const ergo_state *state = situation->state;
    ergo_features features = {.all = {0}};
    add_word_features(q, state, action, &features);
    add_graph_features(q, state, action, &features);
    add_state_features(q, state, action, &features);
    ergo_add_lookahead_features(q, state, action, &features);
    ergo_add_query_features(situation, action, &features);
    ergo_add_earlier_features(situation, action, &features);
    return features;
}
