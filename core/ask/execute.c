/* The operations, on whole sets. Each edge or member looked at is charged to the budget. */
#include <math.h>
#include <stdlib.h>

#include "core/ask/environment.h"

static bool charge(ergo_environment *env, size_t edges)
{
    env->edges_touched += edges;
    return env->edges_touched <= env->edge_budget;
}

ergo_fit ergo_settle_mention(const ergo_graph *graph, const ergo_mention *mention, uint32_t role,
                             ergo_arena *arena, ergo_u32s *out)
{
    const ergo_candidate *candidates = mention->candidates.items;
    size_t first = 0;
    while (first < mention->candidates.count &&
           !ergo_graph_edges(graph, candidates[first].term, role).count)
        first++;
    const bool any = first < mention->candidates.count;
    const ergo_fit fit = candidates[any ? first : 0].fit;
    for (size_t i = 0; out && i < mention->candidates.count; i++)
        if (candidates[i].fit == fit &&
            (!any || ergo_graph_edges(graph, candidates[i].term, role).count))
            ERGO_PUSH(arena, out, candidates[i].term);
    return fit;
}

/* The terms that a subgraph stands for when a walk leaves it by `role`. */
static const ergo_u32s *starts(ergo_environment *env, const ergo_subgraph *from, uint32_t role,
                               ergo_subgraph *out)
{
    if (!from->mention)
        return &from->members;
    ergo_settle_mention(env->question->graph, from->mention, role, env->arena, &out->named);
    return &out->named;
}

/* Everything that `role` leads to from `from`, inside `within` and outside `without` if given. */
static bool expand(ergo_environment *env, const ergo_u32s *from, uint32_t role,
                   const ergo_u32s *within, const ergo_u32s *without, ergo_u32s *out)
{
    for (size_t i = 0; i < from->count; i++) {
        const ergo_edges edges = ergo_graph_edges(env->question->graph, from->items[i], role);
        if (!charge(env, ERGO_MAX(edges.count, 1)))
            return false;
        for (size_t e = 0; e < edges.count; e++) {
            const uint32_t term = edges.items[e].term;
            if ((!within || ergo_u32s_has(within, term)) &&
                !(without && ergo_u32s_has(without, term)))
                ERGO_PUSH(env->arena, out, term);
        }
    }
    ergo_u32s_make_set(out);
    return true;
}

/* Expand the other side or test each member, whichever is likely to touch fewer edges. */
static bool intersect(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_graph *graph = env->question->graph;
    const uint32_t role = ergo_graph_role(env->question, out->made_by.label);
    const ergo_u32s *members = &out->made_by.source->members;
    const ergo_u32s *others = starts(env, out->made_by.other, role ^ 1, out);
    size_t incoming = 0;
    for (size_t i = 0; i < others->count && incoming <= members->count; i++)
        incoming += ERGO_MAX(ergo_graph_edges(graph, others->items[i], role ^ 1).count, 1);
    if (incoming <= members->count)
        return expand(env, others, role ^ 1, members, NULL, &out->members);
    for (size_t i = 0; i < members->count; i++) {
        const ergo_edges edges = ergo_graph_edges(graph, members->items[i], role);
        const bool by_edge = edges.count < others->count;
        bool linked = false;
        size_t tried = 0;
        for (; !linked && tried < ERGO_MIN(edges.count, others->count); tried++)
            linked = by_edge ? ergo_u32s_has(others, edges.items[tried].term)
                             : ergo_edges_reach(edges, others->items[tried]);
        if (!charge(env, ERGO_MAX(tried, 1)))
            return false;
        if (linked)
            ERGO_PUSH(env->arena, &out->members, members->items[i]);
    }
    return true;
}

/* A date meets a plain number as its year. */
static bool passes(const ergo_graph *graph, const ergo_action *action, uint32_t term)
{
    const ergo_number *n = action->number;
    const bool is_date = ergo_graph_kind(graph, term) == ERGO_DATE;
    const double value = is_date && !n->is_date ? floor(graph->values[term]) : graph->values[term];
    const bool by_year = n->is_date && value == floor(value);
    const double low = by_year ? floor(n->low) : n->low, high = by_year ? floor(n->high) : n->high;
    switch ((ergo_comparator)action->variant) {
    case ERGO_BELOW:
        return value < low;
    case ERGO_AT_MOST:
        return value <= high;
    case ERGO_ABOVE:
        return value > high;
    case ERGO_AT_LEAST:
        return value >= low;
    default:
        return value >= low && value <= high;
    }
}

const ergo_edge *ergo_deciding_edge(const ergo_question *q, const ergo_action *action,
                                    uint32_t member)
{
    const ergo_graph *graph = q->graph;
    const ergo_edges edges = ergo_graph_edges(graph, member, ergo_graph_role(q, action->label));
    const ergo_edge *best = NULL;
    for (const ergo_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        if (!ergo_graph_is_ordered(graph, edge->term))
            continue;
        if (action->op == ERGO_OP_FILTER) {
            if (passes(graph, action, edge->term))
                return edge;
        } else if (!best || (graph->values[edge->term] > graph->values[best->term]) ==
                                (action->variant == 1)) {
            best = edge;
        }
    }
    return best;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double ergo_rank_of(const ergo_question *q, const ergo_action *action, uint32_t member)
{
    const ergo_edge *edge = ergo_deciding_edge(q, action, member);
    return edge ? q->graph->values[edge->term] * (action->variant ? -1 : 1) : HUGE_VAL;
}

/* Keep the best few, and whatever ties with the last of them. */
static void keep_best(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    const ergo_u32s *members = &action->source->members;
    double *ranks = ERGO_NEW(env->arena, double, 2 * members->count);
    if (!ranks || !members->count)
        return;
    double *sorted = ranks + members->count;
    for (size_t i = 0; i < members->count; i++)
        ranks[i] = sorted[i] = ergo_rank_of(env->question, action, members->items[i]);
    qsort(sorted, members->count, sizeof *sorted, compare_doubles);
    const size_t limit = action->number ? (size_t)action->number->low : 1;
    const double last = sorted[ERGO_MIN(limit, members->count) - 1];
    for (size_t i = 0; i < members->count; i++)
        if (ranks[i] <= last && isfinite(ranks[i]))
            ERGO_PUSH(env->arena, &out->members, members->items[i]);
}

static void keep_passing(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    const ergo_u32s *members = &action->source->members;
    for (size_t i = 0; i < members->count; i++)
        if (action->op == ERGO_OP_FILTER
                ? ergo_deciding_edge(env->question, action, members->items[i]) != NULL
                : ergo_u32s_has(ergo_shown_members(env->question, action->label),
                                members->items[i]))
            ERGO_PUSH(env->arena, &out->members, members->items[i]);
}

bool ergo_execute(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    switch (action->op) {
    case ERGO_OP_FOLLOW: {
        const uint32_t role = ergo_graph_role(env->question, action->label);
        return expand(env, starts(env, action->source, role, out), role, NULL,
                      action->variant ? &action->source->origin : NULL, &out->members);
    }
    case ERGO_OP_INTERSECT:
        return intersect(env, out);
    case ERGO_OP_ALL:
        out->members = *ergo_shown_members(env->question, action->label);
        return true;
    case ERGO_OP_RESTRICT:
    case ERGO_OP_FILTER:
    case ERGO_OP_BEST:
        if (!charge(env, action->source->members.count))
            return false;
        (action->op == ERGO_OP_BEST ? keep_best : keep_passing)(env, out);
        return true;
    default:
        out->members = action->source->members;
        return true;
    }
}
