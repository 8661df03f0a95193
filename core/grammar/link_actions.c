/* The actions that start a set, walk from it, or test its members' links. */
#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/taking.h"

static const ergo_expr *denied_if(const ergo_taking *t, bool is_denied, const ergo_expr *test)
{
    return is_denied ? ERGO_APPLY(t->planner, "not", test) : test;
}

static const ergo_operation *scan_of_label(const ergo_taking *t)
{
    return ergo_scan_class(t->planner, t->q->classes.items[t->action->label].index);
}

/* From a subgraph along a role, with or without the entity that its walk started from. */

static bool can_return_to_origin(const ergo_question *q, const ergo_subgraph *g, uint32_t role)
{
    const uint32_t back = ergo_graph_role(q, ergo_role_reverse(role));
    for (size_t i = 0; i < g->origin.count; i++)
        if (ergo_graph_edges(q->graph, g->origin.items[i], back).count)
            return true;
    return false;
}

static void offer_follow(const ergo_offering *o, const ergo_subgraph *g)
{
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++)
        ergo_offer(o, (ergo_action){.label = role, .source = g}, 0,
                   !g->mention && ergo_subgraph_is_set(g) && can_return_to_origin(o->q, g, role));
}

static const ergo_operation *plan_follow(const ergo_taking *t)
{
    const ergo_subgraph *source = t->action->source;
    const ergo_operation *input = ergo_rows_of(t, source, ergo_taken_role(t));
    return ergo_operation_make(
        t->planner,
        (ergo_operation){.op = ERGO_FOLLOW,
                         .input = input,
                         .value = ergo_path_of(t, input, ergo_taken_role(t)),
                         .other = t->action->variant ? ergo_scan_terms(t->planner, &source->origin)
                                                     : NULL,
                         .keep = source->columns > 0});
}

static const char *word_follow(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                               const char *source)
{
    return ergo_arena_format(arena, "%s%s", ergo_action_variant(action)->words,
                             ergo_paraphrase_walk(arena, q, action, source));
}

const ergo_action_kind ergo_follow_action = {
    "follow",
    {{"all", .words = ""}, {"others", .words = "other "}},
    ERGO_ON_MENTION | ERGO_ON_SET | ERGO_ON_COLUMNS,
    offer_follow,
    plan_follow,
    word_follow,
    .walks = true,
};

/* Keep the members that a role links to another subgraph, or drop them. */

static void offer_intersect(const ergo_offering *o, const ergo_subgraph *g)
{
    /* To keep some of a whole class would be `follow` by a longer road. */
    const uint32_t first = g->made_by.op == ERGO_OP_ALL;
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++)
        for (size_t i = 0; i < o->state->n_sources; i++) {
            const ergo_subgraph *other = o->state->sources[i];
            const uint32_t back = ergo_role_reverse(role);
            const bool fits = other->role_shares[back] > 0 ||
                              (other->allowed >> back & 1 &&
                               (g->role_shares[role] > 0 || g->is_named || !other->mention));
            if (other != g && fits && ergo_subgraph_is_set(other))
                ergo_offer(o, (ergo_action){.label = role, .source = g, .other = other}, first, 1);
        }
}

static const ergo_operation *plan_intersect(const ergo_taking *t)
{
    const uint32_t role = ergo_taken_role(t);
    const ergo_expr *test =
        ergo_is_among(t, ergo_path_of(t, t->action->source->operation, role),
                      ergo_rows_of(t, t->action->other, ergo_role_reverse(role)));
    return ergo_filtered(t, denied_if(t, t->action->variant, test));
}

const ergo_action_kind ergo_intersect_action = {
    "intersect",     {{"keep", .words = ""}, {"drop", ERGO_CUE_NEGATION, .words = "not"}},
    ERGO_ON_SET,     offer_intersect,
    plan_intersect,  ergo_word_as_condition,
    .narrows = true,
};

/* Keep the members of a class. */

static void offer_restrict(const ergo_offering *o, const ergo_subgraph *g)
{
    for (uint32_t c = 0; c < o->q->classes.count; c++)
        if (g->class_shares[c] > 0 && g->class_shares[c] < 0.999f)
            ergo_offer(o, (ergo_action){.label = c, .source = g}, 0, 0);
}

static const ergo_operation *plan_restrict(const ergo_taking *t)
{
    const ergo_expr *member = ergo_path_of(t, t->action->source->operation, ERGO_NONE);
    return ergo_filtered(t, ergo_is_among(t, member, scan_of_label(t)));
}

const ergo_action_kind ergo_restrict_action = {
    "restrict",    {{"plain", .words = ", only"}}, ERGO_ON_SET,         offer_restrict,
    plan_restrict, ergo_word_after_source,         .takes_class = true, .narrows = true,
};

/* Start from every member of a class. */

static void offer_all(const ergo_offering *o, const ergo_subgraph *none)
{
    for (uint32_t c = 0; c < o->q->classes.count; c++)
        ergo_offer(o, (ergo_action){.label = c, .source = none}, 0, 0);
}

const ergo_action_kind ergo_all_action = {
    "all",         {{"plain", .words = "all"}}, ERGO_ON_NOTHING,     offer_all,
    scan_of_label, ergo_word_after_source,      .takes_class = true,
};

/* Start from what a mention names. */

static void offer_take(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g}, 0, 0);
}

static const ergo_operation *plan_take(const ergo_taking *t)
{
    return ergo_rows_of(t, t->action->source, ERGO_NONE);
}

const ergo_action_kind ergo_take_action = {
    "take", {{.name = "plain"}}, ERGO_ON_MENTION, offer_take, .plan = plan_take,
};

/* Meet another subgraph, take it away, or unite with it. */

static void offer_combine(const ergo_offering *o, const ergo_subgraph *g)
{
    for (size_t i = 0; i < o->state->n_sources; i++) {
        const ergo_subgraph *other = o->state->sources[i];
        if (other != g && ergo_subgraph_is_set(other) &&
            (!other->mention || other->allowed & g->allowed))
            ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g, .other = other}, ERGO_MEET,
                       ERGO_UNITE);
    }
}

/* A role that tells which of a mention's candidates could be among the subgraph's members. */
static uint32_t telling_role(const ergo_question *q, const ergo_subgraph *g,
                             const ergo_subgraph *mention)
{
    uint32_t best = ERGO_NONE;
    for (uint32_t role = 0; !g->is_named && role < 2 * q->relations.count; role++)
        if (mention->role_shares[role] > 0 &&
            g->role_shares[role] > (best == ERGO_NONE ? 0 : g->role_shares[best]))
            best = role;
    return best == ERGO_NONE ? ERGO_NONE : ergo_graph_role(q, best);
}

static const ergo_operation *plan_combine(const ergo_taking *t)
{
    static const ergo_operator operators[] = {ERGO_INTERSECT, ERGO_SUBTRACT, ERGO_UNION};
    const ergo_subgraph *source = t->action->source, *other = t->action->other;
    if (!ergo_action_unites(t->action))
        t->out->groups = source->groups;
    return ergo_operation_make(
        t->planner,
        (ergo_operation){.op = operators[t->action->variant],
                         .input = source->operation,
                         .other = ergo_rows_of(t, other, telling_role(t->q, source, other)),
                         .count = 1});
}

const ergo_action_kind ergo_combine_action = {
    "combine",
    {{"meet", ERGO_CUE_BOTH, .words = " and also"},
     {"minus", ERGO_CUE_NEGATION, .words = " except"},
     {"unite", ERGO_CUE_EITHER, .words = " or"}},
    ERGO_ON_SET,
    offer_combine,
    plan_combine,
    ergo_word_after_source,
    .narrows = true,
};

/* Keep the members for which a role has a value or none; or, if it is a flag, a yes or a no. */

static void offer_has(const ergo_offering *o, const ergo_subgraph *g)
{
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++) {
        const uint32_t first = ergo_role_is_flag(o->q, role) ? ERGO_HAS_YES : ERGO_HAS_ANY;
        ergo_offer(o, (ergo_action){.label = role, .source = g}, first, first + 1);
    }
}

static const ergo_operation *plan_has(const ergo_taking *t)
{
    return ergo_filtered(t, ergo_presence_test(t, ergo_path_of(t, t->action->source->operation,
                                                               ergo_taken_role(t))));
}

const ergo_action_kind ergo_has_action = {
    "has",
    {{"any", .words = "any"},
     {"none", ERGO_CUE_NEGATION, .words = "none"},
     {"yes", .words = "yes"},
     {"no", ERGO_CUE_NEGATION, .words = "no"}},
    ERGO_ON_SET,
    offer_has,
    plan_has,
    ergo_word_as_condition,
    .narrows = true,
};
