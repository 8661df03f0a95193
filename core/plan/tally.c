#include "core/plan/tally.h"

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

bool ergo_tally_add(ergo_tally *tally, const ergo_frame *outer, const uint32_t *groups)
{
    const ergo_expr *aggregate = tally->aggregate;
    const ergo_expr *argument = aggregate->n_args ? aggregate->args[0] : NULL;
    const ergo_owner owner = argument ? ergo_expr_owner(argument) : (ergo_owner){0};
    ergo_frame frame = ergo_frame_inside(outer, false);
    if ((owner.path && !ergo_frame_bind(&frame, owner.path, owner.n_hops)) ||
        (argument && !ergo_bind_paths(&frame, argument)))
        return false;
    const ergo_value *values = argument ? ergo_evaluate(&frame, argument) : NULL;
    const bool *passes =
        aggregate->where ? ergo_evaluate_condition(&frame, aggregate->where) : NULL;
    if ((argument && !values) || (aggregate->where && !passes))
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
            (values && !(takes & ERGO_KIND(values[i].kind))) ||
            (may_repeat && !is_first_time(tally, key, &places, i)))
            continue;
        ERGO_PUSH(&tally->arena, &tally->values, values ? values[i] : ergo_missing());
        ERGO_PUSH(&tally->arena, &tally->groups, key[0]);
    }
    return !tally->arena.failed;
}

const ergo_value *ergo_tally_results(ergo_tally *tally, ergo_run *run, ergo_arena *arena,
                                     size_t groups)
{
    const size_t count = tally->values.count;
    size_t *ends = ERGO_NEW(&tally->arena, size_t, groups + 1);
    ergo_value *sorted = ERGO_NEW(&tally->arena, ergo_value, count);
    ergo_value *results = ERGO_NEW(arena, ergo_value, groups);
    if (!ends || !sorted || !results)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ends[tally->groups.items[i] + 1]++;
    for (size_t g = 0; g < groups; g++)
        ends[g + 1] += ends[g];
    for (size_t i = 0; i < count; i++)
        sorted[ends[tally->groups.items[i]]++] = tally->values.items[i];
    for (size_t g = 0, first = 0; g < groups; first = ends[g++])
        results[g] = tally->aggregate->function->run(
            &(ergo_arguments){sorted + first, ends[g] - first, run->arena, &tally->arena});
    return results;
}

void ergo_tally_free(ergo_tally *tally, ergo_run *run)
{
    run->arena->failed |= tally->arena.failed;
    ergo_arena_free(&tally->arena);
}
