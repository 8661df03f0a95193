#include "core/policy/feature_lookahead.h"

#include <math.h>

enum { TESTED_MEMBERS = 32 };

/* 1 for words that stand side by side, and less as they part. 0 if either set is empty. */
static float closeness(ergo_word_set a, ergo_word_set b)
{
    for (int distance = 1; a && b && distance <= 8; distance++)
        if ((a << distance | a >> distance) & b)
            return 1 / (float)distance;
    return 0;
}

static float unread_share(const ergo_label *label, ergo_word_set unread)
{
    return label->matches & unread ? label->share : 0;
}

static const ergo_label *class_at(const ergo_question *q, uint32_t role)
{
    static const ergo_label none = {0};
    const uint32_t class = ergo_shown_target(q, role);
    return class == ERGO_NONE ? &none : &q->classes.items[class];
}

/* The best match of unread words among the roles: by their own labels, and by their classes'. */
static void best_matches(const ergo_question *q, ergo_role_set roles, ergo_word_set unread,
                         float out[2])
{
    out[0] = out[1] = 0;
    for (uint32_t role = 0; roles; role++, roles >>= 1)
        if (roles & 1) {
            out[0] =
                fmaxf(out[0], unread_share(&q->relations.items[ergo_role_relation(role)], unread));
            out[1] = fmaxf(out[1], unread_share(class_at(q, role), unread));
        }
}

/* Whether one of the roles would link to a subgraph that the action leaves waiting. */
static bool reaches_another(const ergo_state *state, const ergo_action *action, ergo_role_set roles)
{
    for (size_t i = 0; i < state->n_sources; i++) {
        const ergo_subgraph *g = state->sources[i];
        if (g == action->source || g == action->other)
            continue;
        uint32_t role = 0;
        for (ergo_role_set rest = roles; rest; role++, rest >>= 1)
            if (rest & 1 && g->role_shares[ergo_role_reverse(role)] > 0)
                return true;
    }
    return false;
}

static bool is_key(const ergo_label *label)
{
    const ergo_words *words = &label->caption.words;
    return words->count && ergo_word_is(words->items[words->count - 1].folded, ERGO_WORD_PLAIN_KEY);
}

/* "Start date" beside "date". */
static bool is_outdone(const ergo_question *q, const ergo_label *label)
{
    for (size_t i = 0; label->matches && i < q->relations.count; i++) {
        const ergo_label *other = &q->relations.items[i];
        if (other->share > 0.99f && other->matches != label->matches &&
            (other->matches & label->matches) == label->matches)
            return true;
    }
    return false;
}

static void add_role_features(const ergo_question *q, const ergo_state *state,
                              const ergo_action *action, ergo_word_set unread, ergo_features *out)
{
    const uint32_t role = action->label;
    const ergo_label *label = &q->relations.items[ergo_role_relation(role)];
    const ergo_label *target = class_at(q, role), *holder = class_at(q, ergo_role_reverse(role));
    const ergo_relation *relation = ergo_shown_relation(q, role);
    const ergo_role_set onward =
        label->onward[ergo_role_is_inverse(role)] & ~ergo_role_bit(ergo_role_reverse(role));
    const ergo_word_set asked = ergo_asked_word(q);
    float next[2];
    best_matches(q, onward, unread & ~label->matches & ~target->matches, next);
    out->target_unread_share = unread_share(target, unread);
    out->target_share = target->share;
    out->target_asked = (target->matches & asked) != 0;
    out->has_target = ergo_shown_target(q, role) != ERGO_NONE;
    out->target_near_place = closeness(target->matches, ergo_action_words(action));
    out->holder_share = holder->share;
    out->label_near_class = closeness(label->matches, holder->matches | target->matches);
    out->label_asked = (label->matches & asked) != 0;
    out->next_label_match = next[0];
    out->next_class_match = next[1];
    out->next_reaches_branch = reaches_another(state, action, onward);
    out->reaches_branch = reaches_another(state, action, ergo_role_bit(role));
    out->ordered = relation->ordered;
    out->temporal = relation->temporal;
    out->naming = label->is_naming;
    out->single_valued = relation->triples == relation->holders[ergo_role_is_inverse(role)];
    out->uniquely_valued = relation->triples == relation->holders[!ergo_role_is_inverse(role)];
    out->key_like = is_key(label);
    out->label_unread_words = fminf((float)ergo_word_count(label->matches & unread), 3) / 2;
    out->label_outdone = is_outdone(q, label);
}

static ergo_role_set roles_of_class(const ergo_question *q, uint32_t class)
{
    ergo_role_set roles = 0;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        if (ergo_shown_target(q, ergo_role_reverse(role)) == class)
            roles |= ergo_role_bit(role);
    return roles;
}

/* For an action that takes no role: what could be read from a set with these
 * roles. */
static void add_set_features(const ergo_question *q, const ergo_state *state,
                             const ergo_action *action, ergo_role_set roles, ergo_word_set unread,
                             ergo_features *out)
{
    const ergo_label *own = ergo_action_label(q, action);
    ergo_role_set onward = 0;
    ergo_word_set matched = 0, amounts = 0;
    bool named = false, dated = false, measured = false;
    unread &= own ? ~own->matches : unread;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++) {
        const ergo_label *label = &q->relations.items[ergo_role_relation(role)];
        const ergo_relation *relation = ergo_shown_relation(q, role);
        if (!(roles >> role & 1))
            continue;
        onward |= relation->literal && !ergo_role_is_inverse(role)
                      ? 0
                      : label->onward[ergo_role_is_inverse(role)];
        if (ergo_role_is_inverse(role))
            continue;
        matched |= label->matches & unread;
        amounts |= relation->ordered ? label->matches & unread : 0;
        named |= label->is_naming;
        dated |= relation->temporal;
        measured |= relation->ordered && !relation->temporal && !is_key(label);
    }
    bool about_time = q->cues.about_time != 0;
    for (size_t i = 0; i < q->numbers.count; i++)
        about_time |= q->numbers.items[i].temporal;
    float own_match[2], next_match[2];
    best_matches(q, roles, unread, own_match);
    best_matches(q, onward & ~roles, unread & ~matched, next_match);
    out->set_label_match = own_match[0];
    out->set_class_match = own_match[1];
    out->set_next_label_match = next_match[0];
    out->set_next_class_match = next_match[1];
    out->set_matched_words = fminf((float)ergo_word_count(matched), 4) / 2;
    out->set_amount_matched = amounts != 0;
    out->set_holds_asked = (matched & ergo_asked_word(q)) != 0;
    out->set_is_asked = own && own->matches & ergo_asked_word(q);
    out->set_has_names = named;
    out->set_time_agreement = about_time ? dated ? 1 : -1 : 0;
    out->set_amount_agreement =
        q->numbers.count || q->cues.of[ERGO_CUE_RANK] ? measured ? 1 : -1 : 0;
    out->set_reaches_branch = reaches_another(state, action, roles);
}

/* For a combination: whether the two sets share members. */
static bool overlaps(const ergo_action *action)
{
    const ergo_u32s *a = &action->source->members, *b = &action->other->members;
    const ergo_u32s *fewer = a->count < b->count ? a : b;
    for (size_t i = 0; i < ERGO_MIN(fewer->count, TESTED_MEMBERS); i++)
        if (ergo_u32s_has(fewer == a ? b : a, fewer->items[i]))
            return true;
    return false;
}

void ergo_add_lookahead_features(const ergo_question *q, const ergo_state *state,
                                 const ergo_action *action, ergo_features *out)
{
    const ergo_subgraph *source = action->source;
    const ergo_label *label = ergo_action_label(q, action);
    const ergo_word_set *of = q->cues.of, own = ergo_action_words(action);
    const ergo_word_set unread = ~(state->read | own), cues = of[ergo_action_cue(action)] & unread;
    const ergo_word_set owed = q->cues.binding & ~state->met & ~state->used;
    float here[2];
    best_matches(q, source && !label ? source->allowed : 0, unread, here);
    out->cue_unread = cues != 0;
    out->cue_near_label = label ? closeness(cues, label->matches & unread) : 0;
    out->cue_near_place = closeness(cues, ergo_place_words(ergo_action_place(action)));
    out->unlabelled_or_reused = own & state->used ? -1 : action->label == ERGO_NONE;
    out->source_grouped = source && ergo_subgraph_has_groups(source);
    out->source_number = source && ergo_subgraph_is_number(source);
    out->source_all = source && source->made_by.op == ERGO_OP_ALL;
    out->source_named = source && source->is_named;
    out->source_empty = source && !source->members.count;
    out->source_has_columns = source && source->columns;
    out->denial_owed = (owed & of[ERGO_CUE_NEGATION]) != 0;
    out->either_owed = (owed & of[ERGO_CUE_EITHER]) != 0;
    out->than_owed = (owed & of[ERGO_CUE_THAN]) != 0;
    out->average_unread = (of[ERGO_CUE_AVERAGE] & unread) != 0;
    out->sum_unread = (of[ERGO_CUE_SUM] & unread) != 0;
    out->group_unread = (of[ERGO_CUE_GROUP] & unread) != 0;
    out->asks_yes_or_no = of[ERGO_CUE_VERIFY] != 0;
    out->class_unread = (ergo_matched_words(q->classes.items, q->classes.count) & unread) != 0;
    out->number_hinted =
        action->number ? (float)(action->number->hint_words != 0) - action->number->is_place : 0;
    out->sets_overlap = action->op == ERGO_OP_COMBINE && source && overlaps(action);
    out->here_label_match = here[0];
    out->here_class_match = here[1];
    if (ergo_op_kind(action->op)->takes_class)
        add_set_features(q, state, action, roles_of_class(q, action->label), unread, out);
    else if (label)
        add_role_features(q, state, action, unread, out);
    else if (source && (ergo_op_ends(action->op) || action->op == ERGO_OP_TAKE))
        add_set_features(q, state, action, source->allowed, unread, out);
}
