/* Counts, sums and averages: of a whole set, or for each of its groups. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/tree/operations.h"

typedef struct {
    size_t pairs, numbers;
    long double sum;
    ergo_u32s values; /* For ERGO_DISTINCT. */
} tally;

static void add_number(tally *t, double number)
{
    t->numbers += isnan(number) ? 0 : 1;
    t->sum += isnan(number) ? 0 : (long double)number;
}

static bool add_item(ergo_tree_run *run, const ergo_tree *tree, uint32_t item, tally *t)
{
    ergo_edge self;
    const ergo_edges edges = ergo_tree_edges(run->graph, item, tree->role, &self);
    if (!ergo_tree_charge(run, ERGO_MAX(edges.count, 1)))
        return false;
    t->pairs += edges.count;
    for (size_t e = 0; tree->function != ERGO_PAIRS && e < edges.count; e++) {
        const uint32_t term = edges.items[e].term;
        if (tree->function == ERGO_DISTINCT)
            ERGO_PUSH(run->arena, &t->values, term);
        else if (ergo_graph_kind(run->graph, term) == ERGO_NUMBER)
            add_number(t, run->graph->values[term]);
    }
    return true;
}

/* To the 15 digits that a double is good for, so that 0.1 + 0.2 is 0.3, and ties with it. */
static double tidy(long double value)
{
    if (value == floorl(value))
        return (double)value;
    char text[32];
    snprintf(text, sizeof text, "%.15Lg", value);
    return strtod(text, NULL);
}

static double result_of(tally *t, ergo_function function)
{
    ergo_u32s_make_set(&t->values);
    if (function == ERGO_PAIRS || function == ERGO_DISTINCT)
        return (double)(function == ERGO_PAIRS ? t->pairs : t->values.count);
    const double result = tidy(function == ERGO_SUM ? t->sum : t->sum / ERGO_MAX(t->numbers, 1));
    return t->numbers && isfinite(result) ? result : (double)NAN;
}

bool ergo_tree_aggregate(ergo_tree_run *run, ergo_tree *tree)
{
    const ergo_tree *source = tree->source;
    if (tree->role == ERGO_NONE && tree->function <= ERGO_DISTINCT) {
        tree->number = (double)source->members.count;
        return true;
    }
    tally t = {0};
    for (size_t i = 0; i < source->members.count; i++)
        if (tree->role == ERGO_NONE && source->groups)
            add_number(&t, ergo_tree_measure(source, source->members.items[i]));
        else if (!add_item(run, tree, source->members.items[i], &t))
            return false;
    tree->number = result_of(&t, tree->function);
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static int compare_pairs(const void *a, const void *b)
{
    const ergo_pair *x = a, *y = b;
    return x->key != y->key ? compare_keys(&x->key, &y->key) : compare_keys(&x->item, &y->item);
}

double ergo_tree_measure(const ergo_tree *tree, uint32_t member)
{
    const ergo_tree *groups = tree->groups;
    if (!groups || !groups->members.count)
        return (double)NAN;
    const uint32_t *found =
        bsearch(&member, groups->members.items, groups->members.count, sizeof member, compare_keys);
    return found ? groups->measures[found - groups->members.items] : (double)NAN;
}

/* Measure each member's group. With `counting`, by its size. */
static bool measure_groups(ergo_tree_run *run, ergo_tree *tree, bool counting)
{
    if (!(tree->measures = ERGO_NEW(run->arena, double, tree->members.count)))
        return true;
    tree->groups = tree;
    tally t = {0};
    for (size_t i = 0, at = 0; i < tree->members.count; i++) {
        t = (tally){.values = {t.values.items, 0, t.values.capacity}};
        for (; at < tree->pairs.count && tree->pairs.items[at].key <= tree->members.items[i];
             at++) {
            const ergo_pair pair = tree->pairs.items[at];
            if (pair.key == tree->members.items[i] && counting)
                t.pairs++;
            else if (pair.key == tree->members.items[i] && !add_item(run, tree, pair.item, &t))
                return false;
        }
        tree->measures[i] = result_of(&t, counting ? ERGO_PAIRS : tree->function);
    }
    return true;
}

/* File `item` under each key that the tree's role leads to from `from`. */
static bool file_item(ergo_tree_run *run, ergo_tree *tree, uint32_t from, uint32_t item)
{
    const ergo_edges edges = ergo_graph_edges(run->graph, from, tree->role);
    if (!ergo_tree_charge(run, ERGO_MAX(edges.count, 1)))
        return false;
    for (size_t e = 0; e < edges.count; e++)
        ERGO_PUSH(run->arena, &tree->pairs, (ergo_pair){edges.items[e].term, item});
    return true;
}

bool ergo_tree_group(ergo_tree_run *run, ergo_tree *tree)
{
    const ergo_tree *source = tree->source;
    const ergo_u32s *members = &source->members;
    for (size_t i = 0; !source->groups && i < members->count; i++)
        if (!file_item(run, tree, members->items[i], members->items[i]))
            return false;
    for (size_t i = 0; source->groups && i < source->groups->pairs.count; i++) {
        const ergo_pair pair = source->groups->pairs.items[i];
        if (ergo_u32s_has(members, pair.key) && !file_item(run, tree, pair.key, pair.item))
            return false;
    }
    ergo_pair *pairs = tree->pairs.items;
    size_t kept = 0;
    if (pairs)
        qsort(pairs, tree->pairs.count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; pairs && i < tree->pairs.count; i++) {
        if (!tree->other && (!kept || pairs[kept - 1].key != pairs[i].key))
            ERGO_PUSH(run->arena, &tree->members, pairs[i].key);
        if (!kept || compare_pairs(&pairs[kept - 1], &pairs[i]))
            pairs[kept++] = pairs[i];
    }
    tree->pairs.count = kept;
    if (tree->other)
        tree->members = tree->other->members;
    return measure_groups(run, tree, true);
}

bool ergo_tree_remeasure(ergo_tree_run *run, ergo_tree *tree)
{
    tree->members = tree->source->members;
    tree->pairs = tree->source->groups->pairs;
    return measure_groups(run, tree, false);
}
