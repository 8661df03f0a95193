#include "core/plan/evaluate.h"

#include "core/plan/batch_tally.h"

static bool bind_arguments(ergo_frame *frame, const ergo_expr *call)
{
    for (size_t i = 0; i < call->n_args; i++)
        if (ergo_function_takes(call->function, i) != ERGO_CONDITION &&
            !ergo_bind_paths(frame, call->args[i]))
            return false;
    return true;
}

bool ergo_bind_paths(ergo_frame *frame, const ergo_expr *expr)
{
    if (expr->form == ERGO_PATH)
        return ergo_frame_bind(frame, expr, expr->n_hops);
    return ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr) || bind_arguments(frame, expr);
}

static const ergo_value *repeated(const ergo_frame *frame, const ergo_value *value)
{
    ergo_value *values = value ? ERGO_NEW(frame->scratch, ergo_value, frame->count) : NULL;
    for (size_t i = 0; values && i < frame->count; i++)
        values[i] = *value;
    return values;
}

static const ergo_value *path_values(const ergo_frame *frame, const ergo_expr *path)
{
    const ergo_graph *graph = frame->run->graph;
    const uint32_t *terms = path->n_hops ? ergo_frame_terms(frame, path, path->n_hops) : NULL;
    ergo_value *values =
        terms || !path->n_hops ? ERGO_NEW(frame->scratch, ergo_value, frame->count) : NULL;
    for (size_t i = 0; values && i < frame->count; i++)
        values[i] = terms ? ergo_graph_value(graph, terms[i])
                          : ergo_rows_cell(graph, frame->rows, frame->row[i], path->column);
    return values;
}

static const ergo_value *only_cell(const ergo_frame *frame, const ergo_expr *expr)
{
    const ergo_rows *rows = ergo_run_operation(frame->run, expr->rows);
    if (!rows)
        return NULL;
    const ergo_value cell =
        rows->count ? ergo_rows_cell(frame->run->graph, rows, 0, expr->column) : ergo_missing();
    return repeated(frame, &cell);
}

static const ergo_value *condition_values(const ergo_frame *frame, const ergo_expr *condition)
{
    const bool *holds = ergo_evaluate_condition(frame, condition);
    ergo_value *values = holds ? ERGO_NEW(frame->scratch, ergo_value, frame->count) : NULL;
    for (size_t i = 0; values && i < frame->count; i++)
        values[i] = ergo_value_of(ERGO_BOOLEAN, holds[i]);
    return values;
}

bool ergo_rows_tuples(ergo_run *run, const ergo_rows *rows, size_t first, size_t width,
                      ergo_tuples *out)
{
    ergo_value tuple[ERGO_MAX_TABLE_COLUMNS];
    out->width = width;
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t c = 0; c < width; c++)
            tuple[c] = ergo_rows_cell(run->graph, rows, row, first + c);
        ergo_tuples_add(run->arena, out, tuple);
        if (!ergo_run_charge(run, 1))
            return false;
    }
    return true;
}

static const ergo_tuples *listed_values(ergo_run *run, const ergo_expr *list, const ergo_rows *rows)
{
    const ergo_tuples *known = ergo_run_recall(run, &list->rows);
    ergo_tuples *made = known ? NULL : ERGO_NEW(run->arena, ergo_tuples, 1);
    if (!made || !ergo_rows_tuples(run, rows, list->column, 1, made))
        return known;
    ERGO_PUSH(run->arena, &run->memos, (ergo_memo){&list->rows, made});
    return made;
}

static const ergo_value *look_up(const ergo_frame *frame, const ergo_expr *call)
{
    const ergo_expr *list = call->args[1];
    const ergo_value *sought = ergo_evaluate(frame, call->args[0]);
    const ergo_rows *rows = sought ? ergo_run_operation(frame->run, list->rows) : NULL;
    ergo_value *found = rows ? ERGO_NEW(frame->scratch, ergo_value, frame->count) : NULL;
    if (!found)
        return NULL;
    const bool by_term = !list->column && ergo_rows_are_distinct_terms(rows);
    const ergo_tuples *values = by_term ? NULL : listed_values(frame->run, list, rows);
    if (!by_term && !values)
        return NULL;
    for (size_t i = 0; i < frame->count; i++)
        found[i] = ergo_value_of(
            ERGO_BOOLEAN,
            sought[i].kind != ERGO_MISSING &&
                (by_term ? ergo_u32s_has(&rows->members, ergo_value_term(frame->run->graph,
                                                                         frame->scratch, sought[i]))
                         : ergo_tuples_find(values, &sought[i]) != ERGO_NONE));
    return found;
}

/* For a call whose arguments are bound. */
static const ergo_value *apply(const ergo_frame *frame, const ergo_expr *call)
{
    const ergo_function *function = call->function;
    if (!function->run)
        return look_up(frame, call);
    const ergo_value *columns[ERGO_MAX_ARGUMENTS];
    for (size_t a = 0; a < call->n_args; a++)
        if (!(columns[a] = ergo_function_takes(function, a) == ERGO_CONDITION
                               ? condition_values(frame, call->args[a])
                               : ergo_evaluate(frame, call->args[a])))
            return NULL;
    ergo_value args[ERGO_MAX_ARGUMENTS];
    const ergo_arguments in = {args, call->n_args, frame->run->arena, frame->scratch};
    ergo_value *results = ERGO_NEW(frame->scratch, ergo_value, frame->count);
    for (size_t i = 0; results && i < frame->count; i++) {
        for (size_t a = 0; a < call->n_args; a++)
            args[a] = columns[a][i];
        results[i] = ergo_function_apply(function, &in);
    }
    return ergo_run_charge(frame->run, 0) ? results : NULL;
}

const bool *ergo_evaluate_condition(const ergo_frame *frame, const ergo_expr *condition)
{
    ergo_frame inner = ergo_frame_inside(frame, false);
    const bool is_test = ergo_expr_is_test(condition);
    if (!(is_test ? bind_arguments : ergo_bind_paths)(&inner, condition))
        return NULL;
    const ergo_value *values = (is_test ? apply : ergo_evaluate)(&inner, condition);
    bool *holds = values ? ERGO_NEW(frame->scratch, bool, frame->count) : NULL;
    for (size_t i = 0; holds && i < inner.count; i++)
        holds[inner.origin[i]] |= ergo_is_true(values[i]);
    for (size_t i = 0; holds && is_test && condition->function->is_denial && i < frame->count; i++)
        holds[i] = !holds[i];
    return holds;
}

static bool tally_block(ergo_frame *frame, void *tally)
{
    return ergo_tally_add(tally, frame, NULL);
}

/* An aggregate over all the rows of another operation is worked out once. */
static const ergo_value *over_rows(ergo_run *run, const ergo_expr *aggregate)
{
    const ergo_value *result = ergo_run_recall(run, aggregate);
    const ergo_rows *rows = result ? NULL : ergo_run_operation(run, aggregate->rows);
    if (!rows)
        return result;
    ergo_tally tally = {.aggregate = aggregate};
    ergo_batch batch;
    const bool is_batch = ergo_batch_open(run, rows, &batch);
    if (is_batch)
        ergo_batch_tally(&batch, &(ergo_slots){.count = 1}, &(uint32_t){0}, &tally);
    if (is_batch ? ergo_batch_close(&batch) : ergo_frame_each(run, rows, tally_block, &tally))
        result = ergo_tally_results(&tally, run, run->arena, 1);
    ergo_tally_free(&tally, run);
    ERGO_PUSH(run->arena, &run->memos, (ergo_memo){aggregate, result});
    return result;
}

static const ergo_value *aggregate_values(const ergo_frame *frame, const ergo_expr *aggregate)
{
    if (aggregate->rows)
        return repeated(frame, over_rows(frame->run, aggregate));
    for (size_t m = 0; m < frame->n_measured; m++)
        if (frame->measured[m].aggregate == aggregate && frame->count)
            return frame->measured[m].values + frame->row[0];
    ergo_tally tally = {.aggregate = aggregate};
    const ergo_frame alone = ergo_frame_inside(frame, true);
    const ergo_value *results =
        ergo_tally_add(&tally, &alone, alone.origin)
            ? ergo_tally_results(&tally, frame->run, frame->scratch, frame->count)
            : NULL;
    ergo_tally_free(&tally, frame->run);
    return results;
}

const ergo_value *ergo_evaluate(const ergo_frame *frame, const ergo_expr *expr)
{
    switch (expr->form) {
    case ERGO_CONSTANT:
        return repeated(frame, &expr->constant);
    case ERGO_PATH:
        return path_values(frame, expr);
    case ERGO_ROWS:
        return only_cell(frame, expr);
    case ERGO_CALL:
        return ergo_expr_is_aggregate(expr) ? aggregate_values(frame, expr)
               : ergo_expr_is_test(expr)    ? condition_values(frame, expr)
                                            : apply(frame, expr);
    }
    return NULL;
}

const ergo_value **ergo_evaluate_all(ergo_frame *frame, ergo_specs specs)
{
    const ergo_value **columns = ERGO_NEW(frame->scratch, const ergo_value *, specs.count);
    for (size_t i = 0; i < specs.count; i++)
        if (!columns || !ergo_bind_paths(frame, specs.items[i].value))
            return NULL;
    for (size_t i = 0; i < specs.count; i++)
        if (!(columns[i] = ergo_evaluate(frame, specs.items[i].value)))
            return NULL;
    return columns;
}
