#include "core/plan/tally.h"

#include "core/plan/aggregates.h"
#include "core/plan/behind.h"
#include "core/plan/evaluate.h"

typedef ERGO_VEC(const uint32_t *) term_lists;

/* What each hop of the expression's paths has reached, from the owner on. */
static void list_places(const ergo_frame *frame, const ergo_expr *expr, size_t owner_hops,
                        term_lists *out)
{
    for (size_t n_hops = owner_hops + 1; n_hops <= expr->n_hops; n_hops++)
        ERGO_PUSH(frame->scratch, out, ergo_frame_terms(frame, expr, n_hops));
    if (ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr))
        return;
    for (size_t i = 0; i < expr->n_args; i++)
        if (ergo_function_takes(expr->function, i) != ERGO_CONDITION)
            list_places(frame, expr->args[i], owner_hops, out);
}

static bool is_first_time(ergo_tally *tally, uint32_t *key, const term_lists *places, size_t entry)
{
    for (size_t p = 0; p < places->count; p++)
        key[1 + p] = places->items[p][entry];
    const uint32_t before = ergo_names_count(&tally->seen);
    return ergo_names_add(&tally->arena, &tally->seen, (const char *)key,
                          (1 + places->count) * sizeof *key) == before;
}

/* [entries] A column's value owns its measures whether or not the graph has it. */
static const uint32_t *owners_of(ergo_tally *tally, const ergo_frame *frame, ergo_owner owner)
{
    const ergo_graph *graph = frame->run->graph;
    const uint32_t *terms = ergo_frame_terms(frame, owner.path, owner.n_hops);
    uint32_t *owners =
        terms && !owner.n_hops ? ERGO_NEW(frame->scratch, uint32_t, frame->count) : NULL;
    tally->strangers.width = 1;
    for (size_t i = 0; owners && i < frame->count; i++) {
        const ergo_value cell =
            terms[i] == ERGO_NONE
                ? ergo_rows_cell(graph, frame->rows, frame->row[i], owner.path->column)
                : ergo_missing();
        owners[i] = cell.kind == ERGO_MISSING
                        ? terms[i]
                        : ergo_graph_terms(graph) +
                              ergo_tuples_add(&tally->arena, &tally->strangers, &cell);
    }
    return owners ? owners : terms;
}

/* NULL when memory runs out. */
static ergo_total *total_of(ergo_tally *tally, size_t group)
{
    const size_t count = ERGO_MAX(tally->totals.count, group + 1);
    if (!ERGO_RESERVE(&tally->arena, &tally->totals, count - tally->totals.count))
        return NULL;
    tally->totals.count = count;
    return &tally->totals.items[group];
}

/* Add a total of one value or more to a group's. */
static void add_total(ergo_tally *tally, uint32_t group, const ergo_total *more)
{
    const ergo_function *function = tally->aggregate->function;
    ergo_total *total = total_of(tally, group);
    if (!total)
        return;
    total->one = total->count ? total->one : more->one;
    total->count += more->count;
    if (function->keeps == ERGO_KEEPS_BEST) {
        total->one =
            function->run(&(ergo_arguments){(ergo_value[]){total->one, more->one}, .count = 2});
    } else if (function->keeps == ERGO_KEEPS_SUM) {
        total->one = total->one.kind == more->one.kind ? total->one : ergo_missing();
        ergo_sum_merge(&total->sum, &more->sum);
    }
}

void ergo_tally_put(ergo_tally *tally, uint32_t group, ergo_value value)
{
    const ergo_keeping keeps = tally->aggregate->function->keeps;
    if (keeps == ERGO_KEEPS_ALL) {
        ERGO_PUSH(&tally->arena, &tally->values, value);
        ERGO_PUSH(&tally->arena, &tally->groups, group);
    } else {
        add_total(
            tally, group,
            &(ergo_total){keeps == ERGO_KEEPS_SUM ? ergo_sum_of(value) : (ergo_sum){0}, value, 1});
    }
}

void ergo_tally_set_total(ergo_tally *tally, uint32_t group, size_t count, ergo_sum sum)
{
    ergo_total *total = total_of(tally, group);
    if (total)
        *total = (ergo_total){sum, ergo_value_of(ERGO_NUMBER, 0), count};
}

static ergo_value result_of(const ergo_function *function, const ergo_total *total)
{
    if (function->keeps != ERGO_KEEPS_SUM && function->keeps != ERGO_KEEPS_BEST)
        return ergo_value_of(ERGO_NUMBER, (int64_t)total->count);
    if (!total->count || function->keeps == ERGO_KEEPS_BEST)
        return total->count ? total->one : ergo_missing();
    return ergo_divide_sum(&total->sum, total->one.kind, function->divides ? total->count : 1);
}

/* Each row behind a thing is behind no other, so a group's total is that of its different things.
 */
static bool add_totals_behind(ergo_tally *tally, const ergo_frame *frame, const uint32_t *groups,
                              const ergo_totals_behind *totals)
{
    const term_lists places = {
        (const uint32_t *[]){ergo_frame_terms(frame, &(ergo_expr){.column = 0}, 0)}, 1, 1};
    const uint32_t *things = places.items[0];
    for (size_t i = 0; things && i < frame->count; i++) {
        uint32_t key[2] = {groups ? groups[i] : 0};
        const ergo_total *total = ergo_total_of_thing(frame->run->graph, totals, things[i]);
        if (total && key[0] != ERGO_NONE && is_first_time(tally, key, &places, i))
            add_total(tally, key[0], total);
    }
    return things && !tally->arena.failed;
}

bool ergo_tally_add(ergo_tally *tally, const ergo_frame *outer, const uint32_t *groups)
{
    const ergo_expr *aggregate = tally->aggregate;
    const ergo_totals_behind *totals = ergo_total_behind(outer, aggregate);
    if (!totals || totals->link)
        return totals && add_totals_behind(tally, outer, groups, totals);
    const ergo_expr *argument = aggregate->n_args ? aggregate->args[0] : NULL;
    const ergo_owner owner = argument ? ergo_expr_owner(argument) : (ergo_owner){0};
    ergo_frame frame = ergo_frame_inside(outer, false);
    if ((owner.path && !ergo_frame_bind(&frame, owner.path, owner.n_hops)) ||
        (argument && !ergo_bind_paths(&frame, argument)))
        return false;
    /* To count the ends of a path, their values need not be read. */
    const uint32_t *ends =
        argument && argument->n_hops && aggregate->function->keeps == ERGO_KEEPS_COUNT
            ? ergo_frame_terms(&frame, argument, argument->n_hops)
            : NULL;
    const ergo_value *values = argument && !ends ? ergo_evaluate(&frame, argument) : NULL;
    const bool *passes =
        aggregate->where ? ergo_evaluate_condition(&frame, aggregate->where) : NULL;
    if ((argument && !values && !ends) || (aggregate->where && !passes))
        return false;

    const bool is_row = !owner.path || (!owner.n_hops && !owner.path->column &&
                                        ergo_rows_are_distinct_terms(frame.rows));
    const bool may_repeat = !is_row || outer->has_multiplied;
    const uint32_t *owners = is_row ? frame.row : owners_of(tally, &frame, owner);
    term_lists places = {0};
    ERGO_PUSH(frame.scratch, &places, owners);
    if (argument && may_repeat)
        list_places(&frame, argument, owner.n_hops, &places);
    uint32_t *key = ERGO_NEW(frame.scratch, uint32_t, 1 + places.count);
    if (frame.scratch->failed)
        return false;

    const ergo_kinds takes = aggregate->function->takes[0];
    for (size_t i = 0; i < frame.count; i++) {
        key[0] = groups ? groups[frame.origin[i]] : 0;
        if (key[0] == ERGO_NONE || owners[i] == ERGO_NONE || (passes && !passes[i]) ||
            (ends && ends[i] == ERGO_NONE) || (values && !(takes & ERGO_KIND(values[i].kind))) ||
            (may_repeat && !is_first_time(tally, key, &places, i)))
            continue;
        ergo_tally_put(tally, key[0], values ? values[i] : ergo_missing());
    }
    return !tally->arena.failed;
}

const ergo_value *ergo_tally_results(ergo_tally *tally, ergo_run *run, ergo_arena *arena,
                                     size_t groups)
{
    const ergo_function *function = tally->aggregate->function;
    ergo_value *results = ERGO_NEW(arena, ergo_value, groups);
    if (function->keeps != ERGO_KEEPS_ALL || tally->totals.count) {
        for (size_t g = 0; results && g < groups; g++)
            results[g] = result_of(function, g < tally->totals.count ? &tally->totals.items[g]
                                                                     : &(ergo_total){0});
        return results;
    }
    const size_t count = tally->values.count;
    size_t *ends = ERGO_NEW(&tally->arena, size_t, groups + 1);
    ergo_value *sorted = ERGO_NEW(&tally->arena, ergo_value, count);
    if (!ends || !sorted || !results)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ends[tally->groups.items[i] + 1]++;
    for (size_t g = 0; g < groups; g++)
        ends[g + 1] += ends[g];
    for (size_t i = 0; i < count; i++)
        sorted[ends[tally->groups.items[i]]++] = tally->values.items[i];
    for (size_t g = 0, first = 0; g < groups; first = ends[g++])
        results[g] = function->run(
            &(ergo_arguments){sorted + first, ends[g] - first, run->arena, &tally->arena});
    return results;
}

void ergo_tally_free(ergo_tally *tally, ergo_run *run)
{
    run->arena->failed |= tally->arena.failed;
    ergo_arena_free(&tally->arena);
}
