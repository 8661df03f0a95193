/* The features that came with format 2: where a role leads, what could be read from there, and the
 * words that call for an operation. Their order is part of the policy's file format. */
#include <math.h>
#include <string.h>

#include "core/grammar/environment.h"

enum { ROLE_FEATURES = 20, TESTED_MEMBERS = 32 };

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
            out[0] = fmaxf(out[0], unread_share(&q->relations.items[role / 2], unread));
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
            if (rest & 1 && g->role_shares[role ^ 1] > 0)
                return true;
    }
    return false;
}

static bool is_key(const ergo_label *label)
{
    const ergo_words *words = &label->caption.words;
    return words->count && ergo_word_in(words->items[words->count - 1].folded, "id code key");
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
                              const ergo_action *action, ergo_word_set unread, float *out)
{
    const uint32_t role = action->label;
    const ergo_label *label = &q->relations.items[role / 2];
    const ergo_label *target = class_at(q, role), *holder = class_at(q, role ^ 1);
    const ergo_relation *relation = ergo_shown_relation(q, role);
    const ergo_role_set onward = label->onward[role % 2] & ~ergo_role_bit(role ^ 1);
    const ergo_word_set asked = ergo_asked_word(q);
    float next[2];
    best_matches(q, onward, unread & ~label->matches & ~target->matches, next);
    const float features[] = {
        unread_share(target, unread),
        target->share,
        (target->matches & asked) != 0,
        ergo_shown_target(q, role) != ERGO_NONE,
        closeness(target->matches, ergo_action_words(action)),
        holder->share,
        closeness(label->matches, holder->matches | target->matches),
        (label->matches & asked) != 0,
        next[0],
        next[1],
        reaches_another(state, action, onward),
        reaches_another(state, action, ergo_role_bit(role)),
        relation->ordered,
        relation->temporal,
        label->is_naming,
        relation->triples == relation->holders[role % 2],
        relation->triples == relation->holders[!(role % 2)],
        is_key(label),
        fminf((float)ergo_word_count(label->matches & unread), 3) / 2,
        is_outdone(q, label),
    };
    _Static_assert(ERGO_COUNT(features) == ROLE_FEATURES, "the count is in the format");
    memcpy(out, features, sizeof features);
}

static ergo_role_set roles_of_class(const ergo_question *q, uint32_t class)
{
    ergo_role_set roles = 0;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++)
        if (ergo_shown_target(q, role ^ 1) == class)
            roles |= ergo_role_bit(role);
    return roles;
}

/* In their place, for an operation that takes no role: what could be read from a set with these
 * roles. */
static void add_set_features(const ergo_question *q, const ergo_state *state,
                             const ergo_action *action, ergo_role_set roles, ergo_word_set unread,
                             float *out)
{
    const ergo_label *own = ergo_action_label(q, action);
    ergo_role_set onward = 0;
    ergo_word_set matched = 0, amounts = 0;
    bool named = false, dated = false, measured = false;
    unread &= own ? ~own->matches : unread;
    for (uint32_t role = 0; role < 2 * q->relations.count; role++) {
        const ergo_label *label = &q->relations.items[role / 2];
        const ergo_relation *relation = ergo_shown_relation(q, role);
        if (!(roles >> role & 1))
            continue;
        onward |= relation->literal && role % 2 == 0 ? 0 : label->onward[role % 2];
        if (role % 2)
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
    best_matches(q, roles, unread, out);
    best_matches(q, onward & ~roles, unread & ~matched, out + 2);
    out[4] = fminf((float)ergo_word_count(matched), 4) / 2;
    out[5] = amounts != 0;
    out[6] = (matched & ergo_asked_word(q)) != 0;
    out[7] = own && own->matches & ergo_asked_word(q);
    out[8] = named;
    out[9] = about_time ? dated ? 1 : -1 : 0;
    out[10] = q->numbers.count || q->cues.of[ERGO_CUE_RANK] ? measured ? 1 : -1 : 0;
    out[11] = reaches_another(state, action, roles);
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

void ergo_foresight_features(const ergo_question *q, const ergo_state *state,
                             const ergo_action *action, float *out)
{
    const ergo_subgraph *source = action->source;
    const ergo_label *label = ergo_action_label(q, action);
    const ergo_word_set *of = q->cues.of, own = ergo_action_words(action);
    const ergo_word_set unread = ~(state->read | own), cues = of[ergo_action_cue(action)] & unread;
    const ergo_word_set owed = q->cues.binding & ~state->met & ~state->used;
    float here[2];
    best_matches(q, source && !label ? source->allowed : 0, unread, here);
    const float features[] = {
        cues != 0,
        label ? closeness(cues, label->matches & unread) : 0,
        closeness(cues, ergo_place_words(ergo_action_place(action))),
        own & state->used ? -1 : action->label == ERGO_NONE,
        source && source->tree.groups,
        source && ergo_subgraph_is_number(source),
        source && source->made_by.op == ERGO_OP_ALL,
        source && source->is_named,
        source && !source->members.count,
        source && source->columns,
        (owed & of[ERGO_CUE_NEGATION]) != 0,
        (owed & of[ERGO_CUE_EITHER]) != 0,
        (owed & of[ERGO_CUE_THAN]) != 0,
        (of[ERGO_CUE_AVERAGE] & unread) != 0,
        (of[ERGO_CUE_SUM] & unread) != 0,
        (of[ERGO_CUE_GROUP] & unread) != 0,
        of[ERGO_CUE_VERIFY] != 0,
        (ergo_matched_words(q->classes.items, q->classes.count) & unread) != 0,
        action->number ? (float)(action->number->hint_words != 0) - action->number->is_place : 0,
        action->op == ERGO_OP_COMBINE && source && overlaps(action),
        here[0],
        here[1],
    };
    _Static_assert(ERGO_ACTION_FEATURES_1 + ERGO_COUNT(features) + ROLE_FEATURES ==
                       ERGO_ACTION_FEATURES,
                   "the count is in the format");
    memcpy(out, features, sizeof features);
    out += ERGO_COUNT(features);
    memset(out, 0, ROLE_FEATURES * sizeof *out);
    if (ergo_op_takes_class(action->op))
        add_set_features(q, state, action, roles_of_class(q, action->label), unread, out);
    else if (label)
        add_role_features(q, state, action, unread, out);
    else if (source && (ergo_op_ends(action->op) || action->op == ERGO_OP_TAKE))
        add_set_features(q, state, action, source->allowed, unread, out);
}
