/* The actions that count, add up or average: a whole set, or each of its groups. */
#include "core/english/nouns.h"
#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/taking.h"
#include "core/plan/reading.h"

/* The groups, each with `measure` of its items. `keys` are those to list, or NULL for all. */
static const ergo_operation *measured(const ergo_taking *t, ergo_groups groups, const char *name,
                                      const ergo_expr *measure, const ergo_operation *keys)
{
    if (measure && groups.where) {
        ergo_expr narrowed = *measure;
        narrowed.where = groups.where;
        measure = ergo_expr_call(t->planner, narrowed);
    }
    groups.made = ergo_operation_make(
        t->planner, (ergo_operation){.op = ERGO_AGGREGATE,
                                     .input = groups.items->operation,
                                     .other = keys,
                                     .keys = {&(ergo_spec){.value = groups.key}, 1},
                                     .outputs = {&(ergo_spec){name, .value = measure}, 1},
                                     .drop_missing = true});
    t->out->groups = groups;
    return groups.made;
}

/* Group by what a role leads to, and count. Groups that are grouped again are merged. */

static void offer_group(const ergo_offering *o, const ergo_subgraph *g)
{
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++)
        ergo_offer(o, (ergo_action){.label = role, .source = g}, 0, 0);
}

/* "Customers with fewer than two orders" takes in those with none. Keys that count 0 can be known
 * only where the groups' keys are most of a class. */
static const ergo_operation *every_key(const ergo_taking *t)
{
    const ergo_question *q = t->q;
    const uint32_t class = ergo_action_target(q, t->action), role = t->action->label;
    bool wanted = false;
    for (const ergo_quantity *n = q->numbers.items; n && n < q->numbers.items + q->numbers.count;
         n++)
        wanted |=
            !n->temporal && (n->hint == ERGO_BELOW || n->hint == ERGO_AT_MOST || n->high == 0);
    if (!wanted || class == ERGO_NONE)
        return NULL;
    const size_t members = ergo_shown_members(q, class)->count;
    const size_t keys = ergo_shown_relation(q, role)->holders[!ergo_role_is_inverse(role)];
    return keys <= members && 2 * keys >= members
               ? ergo_scan_class(t->planner, q->classes.items[class].index)
               : NULL;
}

static const ergo_operation *plan_group(const ergo_taking *t)
{
    const ergo_subgraph *source = t->action->source;
    const ergo_hop hop = {ergo_taken_role(t), false};
    ergo_groups groups = source->groups;
    const ergo_operation *keys = every_key(t);
    if (!groups.items)
        groups = (ergo_groups){source, .key = ergo_path_of(t, source->operation, ERGO_NONE)};
    if (groups.made && (groups.made != source->operation || groups.where)) {
        const ergo_expr *kept = ergo_is_among(t, groups.key, source->operation);
        groups.where = groups.where ? ERGO_APPLY(t->planner, "and", groups.where, kept) : kept;
        keys = keys ? keys
                    : ergo_operation_make(
                          t->planner,
                          (ergo_operation){.op = ERGO_FOLLOW,
                                           .input = source->operation,
                                           .value = ergo_path_of(t, source->operation, hop.role)});
        if (!keys || !groups.where)
            return NULL;
    }
    groups.key = ergo_expr_hop(t->planner, groups.key, hop);
    const ergo_subgraph *items = groups.items;
    const char *noun = ergo_class_noun(t->q->graph, &items->members);
    ergo_arena *arena = t->planner->arena;
    return measured(t, groups,
                    noun ? ergo_arena_format(arena, "number of %s", ergo_plural(arena, noun))
                         : "count",
                    ergo_row_count(t), keys);
}

static const char *word_group(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                              const char *source)
{
    return ergo_arena_format(
        arena, "each %s",
        ergo_paraphrase_walk(arena, q, action, ergo_arena_format(arena, "(%s)", source)));
}

const ergo_action_kind ergo_group_action = {
    "group",       {{"count", .cue = ERGO_CUE_GROUP}},
    ERGO_ON_SET,   offer_group,
    plan_group,    word_group,
    .walks = true, .counts_as = ERGO_SHAPE_KEYS,
};

/* Measure each group by its items' values, whose roles are not its key's. */

static void offer_measure(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_subgraph *items = g->groups.items;
    for (uint32_t role = 0; items && role < 2 * o->q->relations.count; role += 2)
        if (items->allowed >> role & 1 && ergo_shown_relation(o->q, role)->ordered)
            ergo_offer(o, (ergo_action){.label = role, .source = g}, 0, 1);
}

static const ergo_operation *plan_measure(const ergo_taking *t)
{
    const ergo_subgraph *source = t->action->source;
    const ergo_groups groups = source->groups;
    const char *function = ergo_action_variant(t->action)->name;
    const char *name =
        ergo_arena_format(t->planner->arena, "%s %s", t->action->variant ? function : "total",
                          ergo_action_label(t->q, t->action)->caption.label);
    const ergo_expr *value = ergo_path_of(t, groups.items->operation, ergo_taken_role(t));
    return measured(t, groups, name, ergo_aggregate_of(t, function, value, NULL),
                    groups.made == source->operation ? groups.made->other : source->operation);
}

const ergo_action_kind ergo_measure_action = {
    "measure",
    {{"sum", ERGO_CUE_SUM, .words = " by total"},
     {"average", ERGO_CUE_AVERAGE, .words = " by average"}},
    ERGO_ON_SET,
    offer_measure,
    plan_measure,
    .wording = ergo_word_after_source,
    .counts_as = ERGO_SHAPE_MEASURES,
};

/* One number for the whole set. Two equal values both count. */

static void offer_sums(const ergo_offering *o, ergo_action action)
{
    if (action.label != ERGO_NONE || ergo_subgraph_has_groups(action.source))
        ergo_offer(o, action, 1, 2);
}

static void offer_aggregate(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer_on_values(o, g, offer_sums);
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++) {
        const ergo_relation *relation = ergo_shown_relation(o->q, role);
        if (o->q->cues.of[ERGO_CUE_COUNT] &&
            relation->triples > relation->holders[ergo_role_is_inverse(role)])
            ergo_offer(o, (ergo_action){.label = role, .source = g}, 0, 0);
    }
}

static const ergo_operation *plan_aggregate(const ergo_taking *t)
{
    const ergo_spec measure = {.value = ergo_aggregate_of(t, ergo_action_variant(t->action)->name,
                                                          ergo_value_read(t), NULL)};
    return ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_AGGREGATE,
                                                            .input = t->action->source->operation,
                                                            .outputs = {&measure, 1}});
}

const ergo_action_kind ergo_aggregate_action = {
    "aggregate",
    {{"count", ERGO_CUE_COUNT, .words = "number of"},
     {"sum", ERGO_CUE_SUM, .words = "total"},
     {"average", ERGO_CUE_AVERAGE, .words = "average"}},
    ERGO_ON_SET,
    offer_aggregate,
    plan_aggregate,
    .wording = ergo_word_before_source,
    .counts_as = ERGO_SHAPE_MEASURES,
};
