#include "core/plan/formula_paths.h"

#include "core/plan/formula_calls.h"
#include "core/plan/tuples.h"

enum { MAX_DEPTH = 100 };

ergo_scope ergo_scope_inside(ergo_scope *outer, bool afresh)
{
    return (ergo_scope){.writer = outer->writer,
                        .outer = outer,
                        .columns = outer->columns,
                        .is_afresh = afresh,
                        .measure = outer->measure,
                        .grouping = outer->grouping};
}

ergo_scope *ergo_scope_root(ergo_scope *scope)
{
    while (scope->outer)
        scope = scope->outer;
    return scope;
}

static bool is_single(const ergo_scope *scope, ergo_hop hop)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    return dialect->is_single && dialect->is_single(scope->writer, hop);
}

static const ergo_reached *find_reached(const ergo_scope *scope, const ergo_expr *path,
                                        size_t n_hops)
{
    for (size_t i = 0; i < scope->reached.count; i++) {
        const ergo_reached *it = &scope->reached.items[i];
        bool same = it->n_hops == n_hops && it->path->column == path->column;
        for (size_t hop = 0; same && hop < n_hops; hop++)
            same = ergo_hop_same(it->path->hops[hop], path->hops[hop]);
        if (same)
            return it;
    }
    return NULL;
}

ergo_formula ergo_scope_reach(ergo_scope *scope, const ergo_expr *path, size_t n_hops)
{
    ergo_formula at = scope->columns[path->column];
    ergo_scope *home = ergo_scope_root(scope); /* Where `at` was reached. */
    bool is_one = true; /* The row has no other, so any scope may share it. */
    for (size_t n = 1; n <= n_hops; n++) {
        const ergo_hop hop = path->hops[n - 1];
        const ergo_reached *found = NULL;
        ergo_scope *it = scope;
        is_one &= is_single(scope, hop);
        while (!(found = find_reached(it, path, n)) && it->outer && (is_one || !it->is_afresh))
            it = it->outer;
        home = found ? it : is_single(scope, hop) ? home : scope;
        at = found ? found->end : scope->writer->dialect->hop(home, &at, hop);
        if (!found)
            ERGO_PUSH(scope->writer->arena, &home->reached, (ergo_reached){path, n, at});
        home->has_multiplied |= !found && !is_single(scope, hop);
    }
    return at;
}

static bool is_bound_with(const ergo_expr *call, size_t argument)
{
    return ergo_function_takes(call->function, argument) != ERGO_CONDITION;
}

static bool has_own_scope(const ergo_expr *expr)
{
    return ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr);
}

static void bind_arguments(ergo_scope *scope, const ergo_expr *call)
{
    for (size_t i = 0; i < call->n_args; i++)
        if (is_bound_with(call, i))
            ergo_scope_bind(scope, call->args[i]);
}

void ergo_scope_bind(ergo_scope *scope, const ergo_expr *expr)
{
    if (expr->form == ERGO_PATH)
        ergo_scope_reach(scope, expr, expr->n_hops);
    else if (!has_own_scope(expr))
        bind_arguments(scope, expr);
}

bool ergo_scope_would_multiply(const ergo_scope *scope, const ergo_expr *expr)
{
    bool would = false;
    for (size_t hop = 0; hop < expr->n_hops; hop++)
        would |= !is_single(scope, expr->hops[hop]);
    for (size_t i = 0; !has_own_scope(expr) && i < expr->n_args; i++)
        would |= is_bound_with(expr, i) && ergo_scope_would_multiply(scope, expr->args[i]);
    return would;
}

static bool has_strict_arguments(const ergo_expr *call)
{
    for (size_t i = 0; i < call->n_args; i++)
        if (ergo_function_takes(call->function, i) & ERGO_KIND(ERGO_MISSING) ||
            !ergo_expr_is_strict(call->args[i]))
            return false;
    return true;
}

bool ergo_expr_is_strict(const ergo_expr *expr)
{
    return has_own_scope(expr) || has_strict_arguments(expr);
}

static ergo_formula call_value(ergo_scope *scope, const ergo_expr *call)
{
    if (ergo_expr_is_aggregate(call))
        return scope->measure && !call->rows ? scope->measure(scope->grouping, call)
                                             : scope->writer->dialect->aggregate(scope, call);
    if (ergo_expr_is_test(call)) {
        const char *text = ergo_test_total(scope, ergo_scope_test(scope, call, false));
        return ergo_formula_of(scope, (ergo_case){text, .kind = ERGO_BOOLEAN}, true);
    }
    ergo_formula args[ERGO_MAX_ARGUMENTS];
    bind_arguments(scope, call);
    for (size_t i = 0; i < call->n_args; i++)
        if (is_bound_with(call, i))
            args[i] = ergo_scope_value(scope, call->args[i]);
    if (ergo_expr_is(call, "if"))
        return ergo_formula_if(scope, ergo_scope_test(scope, call->args[0], false), &args[1],
                               &args[2]);
    return ergo_expr_is(call, "otherwise")
               ? ergo_formula_otherwise(scope, &args[0], &args[1])
               : ergo_formula_call(scope, call->function, args, call->n_args);
}

static ergo_formula value_of(ergo_scope *scope, const ergo_expr *expr)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    switch (expr->form) {
    case ERGO_CONSTANT:
        return ergo_formula_of(scope, dialect->constant(scope, &expr->constant), true);
    case ERGO_PATH:
        return ergo_scope_reach(scope, expr, expr->n_hops);
    case ERGO_ROWS:
        return dialect->cell(scope, expr->rows, expr->column);
    case ERGO_CALL:
        return call_value(scope, expr);
    }
    return (ergo_formula){0};
}

/* Whether to go on, one level deeper. The caller comes back up in either case. */
static bool descend(ergo_scope *scope)
{
    ergo_writer *writer = scope->writer;
    writer->is_refused |= ++writer->depth > MAX_DEPTH;
    return !writer->is_refused && !writer->arena->failed;
}

ergo_formula ergo_scope_value(ergo_scope *scope, const ergo_expr *expr)
{
    const ergo_formula value = descend(scope) ? value_of(scope, expr) : (ergo_formula){0};
    scope->writer->depth--;
    return value;
}

void ergo_scope_values(ergo_scope *scope, ergo_specs specs, ergo_formula *out)
{
    for (size_t i = 0; i < specs.count; i++)
        ergo_scope_bind(scope, specs.items[i].value);
    for (size_t i = 0; i < specs.count; i++)
        out[i] = ergo_scope_value(scope, specs.items[i].value);
}

ergo_formula ergo_scope_things(ergo_scope *scope, const ergo_operation *scan, ergo_formula *shape)
{
    ergo_formula things = {.is_total = true};
    ergo_tuples seen = {.width = 1};
    *shape = (ergo_formula){0};
    for (const ergo_value *it = scan->things;
         seen.count < scan->n_things && it < scan->things + scan->n_things; it++) {
        const size_t before = seen.count;
        if (ergo_tuples_add(scope->writer->arena, &seen, it) != before)
            continue;
        ergo_case thing = scope->writer->dialect->constant(scope, it);
        ERGO_PUSH(scope->writer->arena, &things.cases, thing);
        things.is_total &= it->kind != ERGO_MISSING;
        if (it->kind != ERGO_MISSING)
            *shape = ergo_formula_either(scope, shape, &(ergo_formula){.cases = {&thing, 1, 1}});
    }
    shape->is_total = things.is_total && shape->cases.count;
    return things;
}

ergo_test ergo_scope_listed(ergo_scope *scope, const ergo_formula *sought,
                            const ergo_operation *scan)
{
    ergo_formula shape;
    const ergo_formula things = ergo_scope_things(scope, scan, &shape);
    const ergo_formula tidy = ergo_formula_tidy(scope, sought);
    ergo_test any = ergo_test_of(scope, false);
    for (size_t c = 0; c < tidy.cases.count; c++) {
        ergo_case *it = &tidy.cases.items[c];
        ergo_formula_texts list = {0};
        for (size_t i = 0; i < things.cases.count; i++)
            if (ergo_case_like(&(ergo_formula){.cases = {it, 1, 1}}, &things.cases.items[i]))
                ERGO_PUSH(scope->writer->arena, &list, things.cases.items[i].text);
        const char *text = ERGO_WRITE(scope, list.count == 1 ? "=" : "in", it->text,
                                      ergo_texts_join(scope, &list, ", "));
        if (list.count)
            any =
                ergo_test_or(scope, any, (ergo_test){text, tidy.is_total && tidy.cases.count == 1});
    }
    return any;
}

ergo_test ergo_scope_among(ergo_scope *scope, const ergo_formula *sought,
                           const ergo_operation *rows, size_t column)
{
    return rows->op == ERGO_SCAN && rows->class == ERGO_NONE
               ? ergo_scope_listed(scope, sought, rows)
               : scope->writer->dialect->among(scope, sought, rows, column);
}

/* For one entry, whose paths are bound. A denial is not yet denied. */
static ergo_test entry_test(ergo_scope *scope, const ergo_expr *test, bool is_required)
{
    if (!ergo_expr_is_test(test)) {
        const ergo_formula value = ergo_scope_value(scope, test);
        const ergo_case *truth = ergo_case_like(&value, &(ergo_case){.kind = ERGO_BOOLEAN});
        return truth ? (ergo_test){truth->text, value.is_total && value.cases.count == 1}
                     : ergo_test_of(scope, false);
    }
    ergo_formula args[ERGO_MAX_ARGUMENTS] = {ergo_scope_value(scope, test->args[0])};
    if (ergo_expr_is(test, "in")) {
        const bool was_required = scope->is_required;
        scope->is_required = is_required;
        const ergo_test found =
            ergo_scope_among(scope, args, test->args[1]->rows, test->args[1]->column);
        scope->is_required = was_required;
        return found;
    }
    for (size_t i = 1; i < test->n_args; i++)
        args[i] = ergo_scope_value(scope, test->args[i]);
    return test->n_args == 1 ? ergo_formula_present(scope, args)
                             : ergo_formula_test(scope, test->function, args, test->n_args);
}

static ergo_test test_of(ergo_scope *scope, const ergo_expr *condition, bool is_required)
{
    const bool is_and = ergo_expr_is(condition, "and");
    if (ergo_expr_is(condition, "not"))
        return ergo_test_not(scope, ergo_scope_test(scope, condition->args[0], false));
    if (is_and || ergo_expr_is(condition, "or")) {
        ergo_test all = ergo_test_of(scope, is_and);
        for (size_t i = 0; i < condition->n_args; i++)
            all = (is_and ? ergo_test_and : ergo_test_or)(
                scope, all, ergo_scope_test(scope, condition->args[i], is_and && is_required));
        return all;
    }
    const bool is_test = ergo_expr_is_test(condition);
    const bool is_denial = is_test && condition->function->is_denial;
    ergo_scope inner = ergo_scope_inside(scope, false);
    inner.is_strict = is_test ? has_strict_arguments(condition) : ergo_expr_is_strict(condition);
    inner.is_required = is_required && !is_denial;
    (is_test ? bind_arguments : ergo_scope_bind)(&inner, condition);
    if (!inner.lines.count) {
        for (size_t i = 0; i < inner.reached.count; i++) /* They lead nowhere. */
            ERGO_PUSH(scope->writer->arena, &scope->reached, inner.reached.items[i]);
        const ergo_test test = entry_test(scope, condition, inner.is_required);
        return is_denial ? ergo_test_not(scope, test) : test;
    }
    const ergo_test any = scope->writer->dialect->any(&inner, entry_test(&inner, condition, true));
    return is_denial ? ergo_test_not(scope, any) : any;
}

ergo_test ergo_scope_test(ergo_scope *scope, const ergo_expr *condition, bool is_required)
{
    const ergo_test test =
        descend(scope) ? test_of(scope, condition, is_required) : ergo_test_of(scope, false);
    scope->writer->depth--;
    return test;
}
