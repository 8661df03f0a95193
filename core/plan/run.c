#include "core/plan/run.h"

#include "core/plan/batch_filter.h"
#include "core/plan/behind.h"
#include "core/plan/evaluate.h"
#include "core/plan/groups.h"
#include "core/plan/order.h"
#include "core/plan/sets.h"
#include "core/plan/windows.h"

typedef ERGO_VEC(ergo_value) value_list;

static bool is_plain_set(const ergo_rows *rows)
{
    return rows->width == 1 && !rows->ranks && ergo_rows_are_distinct_terms(rows);
}

static const ergo_rows *rows_of_tuples(ergo_run *run, const ergo_tuples *tuples)
{
    const size_t width = tuples->width, count = tuples->count;
    ergo_cells *columns = ERGO_NEW(run->arena, ergo_cells, width);
    ergo_value *cells = ERGO_NEW(run->arena, ergo_value, width * count);
    if (!columns || !cells)
        return NULL;
    for (size_t i = 0; i < width * count; i++)
        cells[i % width * count + i / width] = tuples->values.items[i];
    for (size_t c = 0; c < width; c++)
        columns[c].values = cells + c * count;
    return ergo_rows_make(run->arena, (ergo_rows){count, width, .columns = columns});
}

static const ergo_rows *run_scan(ergo_run *run, const ergo_operation *scan)
{
    if (scan->class != ERGO_NONE)
        return ergo_rows_of_set(run->arena, run->graph->classes.items[scan->class].members);
    ergo_tuples things = {.width = 1};
    for (size_t i = 0; i < scan->n_things; i++) {
        ergo_value thing = scan->things[i];
        thing.term = ergo_value_term(run->graph, run->arena, thing);
        ergo_tuples_add(run->arena, &things, &thing);
    }
    return rows_of_tuples(run, &things);
}

/* Of rows that are alike, the one of the best rank stays. */
static const ergo_rows *without_repeats(ergo_run *run, const ergo_rows *rows)
{
    ergo_tuples seen = {.width = rows->width};
    ergo_u32s kept = {0};
    for (uint32_t row = 0; row < rows->count; row++) {
        ergo_value tuple[ERGO_MAX_TABLE_COLUMNS];
        for (size_t c = 0; c < rows->width; c++)
            tuple[c] = ergo_rows_cell(run->graph, rows, row, c);
        const uint32_t at = ergo_tuples_add(run->arena, &seen, tuple);
        if (at == kept.count)
            ERGO_PUSH(run->arena, &kept, row);
        else if (at < kept.count && rows->ranks && rows->ranks[row] < rows->ranks[kept.items[at]])
            kept.items[at] = row;
    }
    return ergo_rows_subset(run->arena, rows, &kept);
}

typedef struct {
    ergo_specs specs;
    value_list columns[ERGO_MAX_TABLE_COLUMNS];
    ergo_u32s rows; /* The input's row for each. */
} projection;

static bool project_block(ergo_frame *frame, void *context)
{
    projection *p = context;
    ergo_arena *arena = frame->run->arena;
    const ergo_value **values = ergo_evaluate_all(frame, p->specs);
    for (size_t i = 0; values && i < frame->count; i++) {
        ERGO_PUSH(arena, &p->rows, frame->row[i]);
        for (size_t c = 0; c < p->specs.count; c++)
            ERGO_PUSH(arena, &p->columns[c], values[c][i]);
    }
    return values != NULL;
}

/* The input's first `width` columns, with those from `first` on made from `specs`. */
static const ergo_rows *project(ergo_run *run, const ergo_rows *input, ergo_specs specs,
                                size_t first, size_t width)
{
    projection p = {.specs = specs};
    ergo_rows draft;
    ergo_cells *columns = ergo_frame_each(run, input, project_block, &p)
                              ? ergo_rows_choose(run->arena, input, &p.rows, width, &draft)
                              : NULL;
    if (!columns)
        return NULL;
    for (size_t c = 0; c < specs.count; c++)
        columns[first + c] = (ergo_cells){.values = p.columns[c].items};
    return ergo_rows_make(run->arena, draft);
}

static const ergo_rows *run_project(ergo_run *run, const ergo_operation *operation,
                                    const ergo_rows *input)
{
    const ergo_rows *rows = project(run, input, operation->outputs,
                                    operation->keep ? input->width : 0, operation->width);
    return rows && operation->distinct ? without_repeats(run, rows) : rows;
}

/* The rows whose first term is in the set, or those whose is not. */
static const ergo_rows *choose_by_term(ergo_run *run, const ergo_rows *rows, const ergo_u32s *set,
                                       bool inside)
{
    ergo_u32s chosen = {0};
    for (uint32_t row = 0; row < rows->count; row++)
        if (ergo_u32s_has(set, ergo_rows_term(rows, row, 0)) == inside)
            ERGO_PUSH(run->arena, &chosen, row);
    return ergo_run_charge(run, rows->count) ? ergo_rows_subset(run->arena, rows, &chosen) : NULL;
}

static ergo_u32s terms_of_column(ergo_run *run, const ergo_rows *rows, size_t column)
{
    if (!column && ergo_rows_are_distinct_terms(rows))
        return rows->members;
    ergo_u32s terms = {0};
    for (size_t row = 0; row < rows->count; row++) {
        const uint32_t term =
            ergo_value_term(run->graph, run->arena, ergo_rows_cell(run->graph, rows, row, column));
        if (term != ERGO_NONE)
            ERGO_PUSH(run->arena, &terms, term);
    }
    ergo_u32s_make_set(&terms);
    return terms;
}

static const ergo_rows *follow_each_row(ergo_run *run, const ergo_operation *follow,
                                        const ergo_rows *input, const ergo_u32s *left_out)
{
    const ergo_spec path = {.value = follow->value};
    const ergo_rows *rows = project(run, input, (ergo_specs){&path, 1}, 0, input->width);
    ergo_u32s chosen = {0};
    for (uint32_t row = 0; rows && row < rows->count; row++) {
        const uint32_t term = ergo_rows_term(rows, row, 0);
        if (term != ERGO_NONE && !ergo_u32s_has(left_out, term))
            ERGO_PUSH(run->arena, &chosen, row);
    }
    rows = rows ? ergo_rows_subset(run->arena, rows, &chosen) : NULL;
    return rows ? without_repeats(run, rows) : NULL;
}

static const ergo_rows *run_follow(ergo_run *run, const ergo_operation *follow,
                                   const ergo_rows *input, const ergo_rows *other)
{
    const ergo_expr *path = follow->value;
    const ergo_u32s left_out = other ? terms_of_column(run, other, 0) : (ergo_u32s){0};
    if (follow->keep)
        return follow_each_row(run, follow, input, &left_out);
    ergo_u32s reached = terms_of_column(run, input, path->column);
    for (size_t hop = 0; hop < path->n_hops; hop++) {
        const ergo_u32s from = reached;
        reached = (ergo_u32s){0};
        if (!ergo_set_follow(run, run->arena, &from, path->hops[hop], &reached))
            return NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < reached.count; i++)
        if (!ergo_u32s_has(&left_out, reached.items[i]))
            reached.items[kept++] = reached.items[i];
    reached.count = kept;
    return ergo_rows_of_set(run->arena, reached);
}

typedef struct {
    const ergo_expr *condition;
    ergo_u32s chosen;
} selection;

static bool filter_block(ergo_frame *frame, void *context)
{
    selection *s = context;
    const bool *holds = ergo_evaluate_condition(frame, s->condition);
    for (size_t i = 0; holds && i < frame->count; i++)
        if (holds[i])
            ERGO_PUSH(frame->run->arena, &s->chosen, frame->row[i]);
    return holds != NULL;
}

/* A test of one link can start from its other end, and need not read every edge. */
static const ergo_rows *filter_by_link(ergo_run *run, ergo_link_test link, const ergo_rows *input)
{
    const ergo_rows *ends = link.ends ? ergo_run_operation(run, link.ends) : NULL;
    if (link.ends && !ends)
        return NULL;
    const ergo_u32s others = ends ? terms_of_column(run, ends, 0) : (ergo_u32s){0};
    ergo_u32s linked = {0};
    if (!ergo_set_linked(run, &input->members, link.role, ends ? &others : NULL, &linked))
        return NULL;
    return !link.is_denied && is_plain_set(input)
               ? ergo_rows_of_set(run->arena, linked)
               : choose_by_term(run, input, &linked, !link.is_denied);
}

static const ergo_rows *run_filter(ergo_run *run, const ergo_operation *filter,
                                   const ergo_rows *input)
{
    const ergo_rows *rows;
    if (ergo_batch_filter(run, input, filter->value, &rows))
        return rows;
    const bool is_denied = ergo_expr_is(filter->value, "not");
    if (ergo_test_behind(run, input, is_denied ? filter->value->args[0] : filter->value, &rows))
        return rows ? choose_by_term(run, input, &rows->members, !is_denied) : NULL;
    ergo_link_test link;
    if (ergo_expr_link_test(filter->value, &link) && ergo_rows_are_distinct_terms(input))
        return filter_by_link(run, link, input);
    selection s = {.condition = filter->value};
    return ergo_frame_each(run, input, filter_block, &s)
               ? ergo_rows_subset(run->arena, input, &s.chosen)
               : NULL;
}

static const ergo_rows *run_union(ergo_run *run, size_t width, const ergo_rows *a,
                                  const ergo_rows *b)
{
    if (width == 1 && ergo_rows_are_distinct_terms(a) && ergo_rows_are_distinct_terms(b)) {
        ergo_u32s both = {0};
        for (size_t i = 0; i < a->count + b->count; i++)
            ERGO_PUSH(run->arena, &both,
                      i < a->count ? a->members.items[i] : b->members.items[i - a->count]);
        ergo_u32s_make_set(&both);
        return ergo_run_charge(run, a->count + b->count) ? ergo_rows_of_set(run->arena, both)
                                                         : NULL;
    }
    ergo_tuples both = {0};
    return ergo_rows_tuples(run, a, 0, width, &both) && ergo_rows_tuples(run, b, 0, width, &both)
               ? rows_of_tuples(run, &both)
               : NULL;
}

/* The rows that match one of the other's in their first columns, or those that match none. */
static const ergo_rows *run_match(ergo_run *run, size_t width, const ergo_rows *input,
                                  const ergo_rows *other, bool matching)
{
    if (width == 1 && ergo_rows_are_distinct_terms(input) && ergo_rows_are_distinct_terms(other))
        return choose_by_term(run, input, &other->members, matching);
    ergo_tuples others = {0};
    ergo_u32s chosen = {0};
    if (!ergo_rows_tuples(run, other, 0, width, &others) || !ergo_run_charge(run, input->count))
        return NULL;
    for (uint32_t row = 0; row < input->count; row++) {
        ergo_value tuple[ERGO_MAX_TABLE_COLUMNS];
        for (size_t c = 0; c < width; c++)
            tuple[c] = ergo_rows_cell(run->graph, input, row, c);
        if ((ergo_tuples_find(&others, tuple) != ERGO_NONE) == matching)
            ERGO_PUSH(run->arena, &chosen, row);
    }
    return ergo_rows_subset(run->arena, input, &chosen);
}

static const ergo_rows *run_limit(ergo_run *run, const ergo_operation *limit,
                                  const ergo_rows *input)
{
    const ergo_rows *few;
    if (!ergo_batch_shortlist(run, input, limit, &few))
        few = input;
    return few ? ergo_run_sort(run, limit, few) : NULL;
}

static const ergo_rows *run_on(ergo_run *run, const ergo_operation *operation,
                               const ergo_rows *input, const ergo_rows *other)
{
    switch (operation->op) {
    case ERGO_SCAN:
        return run_scan(run, operation);
    case ERGO_FOLLOW:
        return run_follow(run, operation, input, operation->other ? other : NULL);
    case ERGO_FILTER:
        return run_filter(run, operation, input);
    case ERGO_UNION:
        return run_union(run, operation->count, input, other);
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
        return run_match(run, operation->count, input, other, operation->op == ERGO_INTERSECT);
    case ERGO_EXISTS:
        return ergo_rows_of_value(run->arena, ergo_value_of(ERGO_BOOLEAN, input->count > 0));
    case ERGO_AGGREGATE:
        return ergo_run_aggregate(run, operation, input, operation->other ? other : NULL);
    case ERGO_PROJECT:
        return run_project(run, operation, input);
    case ERGO_LIMIT:
        return run_limit(run, operation, input);
    case ERGO_SORT:
        return ergo_run_sort(run, operation, input);
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        return ergo_run_window(run, operation, input);
    }
    return NULL;
}

const ergo_rows *ergo_run_operation(ergo_run *run, const ergo_operation *operation)
{
    static const ergo_rows none;
    const ergo_rows *rows = ergo_run_recall(run, operation);
    if (rows)
        return rows;
    const ergo_rows *input = operation->input ? ergo_run_operation(run, operation->input) : &none;
    const ergo_rows *other = operation->other ? ergo_run_operation(run, operation->other) : &none;
    if (input && other)
        rows = run_on(run, operation, input, other);
    if (rows)
        ERGO_PUSH(run->arena, &run->memos, (ergo_memo){operation, rows});
    return run->arena->failed ? NULL : rows;
}
