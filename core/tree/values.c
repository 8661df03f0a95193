/* Filtering and ranking by numbers and dates. */
#include <math.h>
#include <stdlib.h>

#include "core/tree/operations.h"

static bool passes(const ergo_tree *filter, double value, bool is_date)
{
    double low = filter->bound.low, high = filter->bound.high;
    const bool whole_years = value == floor(value) || (low == floor(low) && high == floor(high));
    if (filter->bound.is_date && (!is_date || whole_years)) {
        low = floor(low);
        high = floor(high);
        value = floor(value);
    } else if (is_date && !filter->bound.is_date) {
        value = floor(value);
    }
    switch (filter->comparator) {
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

static bool is_date(const ergo_graph *graph, uint32_t term)
{
    return ergo_graph_kind(graph, term) == ERGO_DATE;
}

/* Of `edges`, one that passes a filter, or the best for a ranking. */
static const ergo_edge *decide(const ergo_graph *graph, const ergo_tree *tree, ergo_edges edges)
{
    const ergo_edge *best = NULL;
    for (size_t e = 0; e < edges.count; e++) {
        const uint32_t term = edges.items[e].term;
        if (!ergo_graph_is_ordered(graph, term))
            continue;
        if (tree->op == ERGO_TREE_FILTER) {
            if (passes(tree, graph->values[term], is_date(graph, term)))
                return &edges.items[e];
        } else if (!best || (graph->values[term] > graph->values[best->term]) == tree->greatest) {
            best = &edges.items[e];
        }
    }
    return best;
}

const ergo_edge *ergo_tree_deciding_edge(const ergo_graph *graph, const ergo_tree *tree,
                                         uint32_t member)
{
    return decide(graph, tree, ergo_graph_edges(graph, member, tree->role));
}

/* The value that decides for a member, or NaN. */
static double deciding_value(const ergo_graph *graph, const ergo_tree *tree, uint32_t member)
{
    if (tree->role == ERGO_NONE && tree->groups) {
        const double measure = ergo_tree_measure(tree, member);
        return tree->op != ERGO_TREE_FILTER || passes(tree, measure, false) ? measure : (double)NAN;
    }
    ergo_edge self;
    const ergo_edge *edge = decide(graph, tree, ergo_tree_edges(graph, member, tree->role, &self));
    return edge ? graph->values[edge->term] : (double)NAN;
}

double ergo_tree_rank(const ergo_graph *graph, const ergo_tree *tree, uint32_t member)
{
    const double value = deciding_value(graph, tree, member);
    return isnan(value) ? HUGE_VAL : tree->greatest ? -value : value;
}

static void widen(ergo_bound *bound, double value)
{
    bound->low = fmin(bound->low, value); /* These pass over a NaN. */
    bound->high = fmax(bound->high, value);
}

/* The range of the values that `role` gives the members of `set`. Its ends are NaN if none. */
static bool survey(ergo_tree_run *run, const ergo_tree *set, uint32_t role, ergo_bound *out)
{
    *out = (ergo_bound){(double)NAN, (double)NAN, false};
    for (size_t i = 0; i < set->members.count; i++) {
        ergo_edge self;
        const ergo_edges edges = ergo_tree_edges(run->graph, set->members.items[i], role, &self);
        if (!ergo_tree_charge(run, ERGO_MAX(edges.count, 1)))
            return false;
        if (role == ERGO_NONE && set->groups) {
            widen(out, ergo_tree_measure(set, set->members.items[i]));
            continue;
        }
        for (size_t e = 0; e < edges.count; e++)
            if (ergo_graph_is_ordered(run->graph, edges.items[e].term)) {
                widen(out, run->graph->values[edges.items[e].term]);
                out->is_date |= is_date(run->graph, edges.items[e].term);
            }
    }
    return true;
}

uint32_t ergo_tree_bound_role(const ergo_graph *graph, const ergo_tree *filter)
{
    const ergo_u32s *others = &filter->other->members;
    return others->count && ergo_graph_is_ordered(graph, others->items[0]) ? ERGO_NONE
                                                                           : filter->role;
}

/* Pay for reading the source's values, and note whether any is a date. */
static bool begin(ergo_tree_run *run, ergo_tree *tree)
{
    ergo_bound values;
    const bool within_budget = survey(run, tree->source, tree->role, &values);
    tree->met_dates = values.is_date;
    return within_budget;
}

bool ergo_tree_filter(ergo_tree_run *run, ergo_tree *tree)
{
    const ergo_tree *other = tree->other;
    if (other && ergo_tree_is_number(other))
        tree->bound = (ergo_bound){other->number, other->number, false};
    else if (other && !survey(run, other, ergo_tree_bound_role(run->graph, tree), &tree->bound))
        return false;
    if (!begin(run, tree))
        return false;
    const ergo_u32s *members = &tree->source->members;
    for (size_t i = 0; i < members->count; i++)
        if (!isnan(deciding_value(run->graph, tree, members->items[i])))
            ERGO_PUSH(run->arena, &tree->members, members->items[i]);
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The rank in the last place that is kept; NaN if an exact place is past the end. */
static double last_kept(const ergo_tree *tree, const double *sorted, size_t count)
{
    if (!tree->exact_place)
        return sorted[ERGO_MIN(tree->limit, count) - 1];
    for (size_t i = 0, place = 0; i < count; i++)
        if ((!i || sorted[i] != sorted[i - 1]) && ++place == tree->limit)
            return sorted[i];
    return (double)NAN;
}

bool ergo_tree_best(ergo_tree_run *run, ergo_tree *tree)
{
    if (!begin(run, tree))
        return false;
    const ergo_u32s *members = &tree->source->members;
    double *ranks = ERGO_NEW(run->arena, double, 2 * members->count);
    if (!ranks || !members->count)
        return true;
    double *sorted = ranks + members->count;
    for (size_t i = 0; i < members->count; i++)
        ranks[i] = sorted[i] = ergo_tree_rank(run->graph, tree, members->items[i]);
    qsort(sorted, members->count, sizeof *sorted, compare_doubles);
    const double last = last_kept(tree, sorted, members->count);
    for (size_t i = 0; i < members->count; i++)
        if (isfinite(ranks[i]) && (tree->exact_place ? ranks[i] == last : ranks[i] <= last))
            ERGO_PUSH(run->arena, &tree->members, members->items[i]);
    return true;
}
