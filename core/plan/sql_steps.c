#include "core/plan/sql_steps.h"

#include <string.h>

#include "core/plan/formula_calls.h"
#include "core/plan/formula_paths.h"
#include "core/plan/sql_groups.h"
#include "core/plan/sql_tables.h"
#include "core/plan/sql_values.h"
#include "core/plan/sql_windows.h"

static const char *label(ergo_scope *scope, const ergo_case *thing)
{
    (void)scope;
    return thing->label;
}

static ergo_test any(ergo_scope *inner, ergo_test test)
{
    ergo_texts_add(inner, &inner->conditions, test.text);
    return (ergo_test){
        ERGO_TEXT(inner, "EXISTS %s", ergo_sql_brackets(inner, ergo_sql_query(inner, "1"))), true};
}

static ergo_test among(ergo_scope *scope, const ergo_formula *sought, const ergo_operation *rows,
                       size_t column)
{
    if (rows->op == ERGO_SCAN && ergo_sql_table(scope, rows->class)) {
        const ergo_case *own =
            ergo_case_like(sought, &(ergo_case){.kind = ERGO_NODE, .class = rows->class});
        const ergo_formula thing =
            own ? ergo_formula_of(scope, *own, sought->is_total && sought->cases.count == 1)
                : (ergo_formula){0};
        return ergo_formula_present(scope, &thing);
    }
    ergo_select listed;
    ergo_sql_rows(scope->writer, rows, false, &listed);
    return ergo_sql_among_rows(scope, sought, &listed, column);
}

static ergo_formula only_cell(ergo_select *rows, size_t column)
{
    if (rows->width > 1 && !rows->groups.count)
        ergo_select_make_plain(rows);
    ergo_formula value = ergo_formula_only(&rows->scope, &rows->columns[column], ERGO_ANY_VALUE);
    for (size_t i = 0; i < value.cases.count; i++) {
        ergo_case *it = &value.cases.items[i];
        it->text = ergo_select_one(rows, it->text);
        it->label = it->label ? ergo_select_one(rows, it->label) : NULL;
        it->source = NULL;
        it->constant = NULL;
    }
    value.is_total &= rows->is_grouped && !rows->groups.count;
    value.whole = NULL;
    return value;
}

static ergo_formula cell(ergo_scope *scope, const ergo_operation *rows, size_t column)
{
    ergo_select select;
    ergo_sql_rows(scope->writer, rows, false, &select);
    return only_cell(&select, column);
}

static ergo_formula aggregate(ergo_scope *scope, const ergo_expr *call)
{
    if (!call->rows)
        return ergo_sql_row_aggregate(scope, call);
    ergo_select select;
    ergo_expr over_all = *call;
    over_all.rows = NULL;
    ergo_sql_rows(scope->writer, call->rows, false, &select);
    ergo_sql_group(&select, &(ergo_operation){.outputs = {&(ergo_spec){.value = &over_all}, 1}},
                   NULL);
    return only_cell(&select, 0);
}

ergo_dialect ergo_sql_dialect(ergo_dialect values)
{
    values.label = label;
    values.is_single = ergo_sql_is_single;
    values.hop = ergo_sql_hop;
    values.any = any;
    values.among = among;
    values.cell = cell;
    values.aggregate = aggregate;
    return values;
}

static void name_columns(ergo_select *select, const ergo_operation *step)
{
    select->width = step->width;
    for (size_t c = 0; c < step->width; c++)
        select->names[c] = step->columns[c].name;
    select->scope.reached.count = 0;
    select->scope.has_multiplied = false;
}

/* Add the texts that a row of `own` has for each case of `shape`. */
static const char *in_shape(const ergo_select *shape, const ergo_formula *own,
                            const ergo_formula_texts *names, ergo_formula_texts *out)
{
    const ergo_scope *scope = &shape->scope;
    for (size_t c = 0; c < shape->width; c++)
        for (size_t i = 0; i < shape->columns[c].cases.count; i++) {
            const char *text = ergo_text_like(scope, &own[c], &shape->columns[c].cases.items[i]);
            const char *name = names && out->count < names->count ? names->items[out->count] : NULL;
            ERGO_PUSH(scope->writer->arena, out,
                      name ? ERGO_TEXT(scope, "%s AS %s", text, name) : text);
        }
    return out->count ? ergo_texts_join(scope, out, ", ") : "NULL";
}

static void select_listed(ergo_writer *writer, const ergo_operation *scan, ergo_select *out)
{
    ergo_select_start(writer, out);
    ergo_scope *scope = &out->scope;
    const ergo_formula things = ergo_scope_things(scope, scan, out->columns);
    const ergo_case *only =
        out->columns->is_total && out->columns->cases.count == 1 ? out->columns->cases.items : NULL;
    if (!things.cases.count || (only && only->kind == ERGO_NODE)) {
        ergo_sql_scan(writer, only ? ergo_sql_table(scope, only->class) : NULL, out);
        ergo_select_require(out, ergo_scope_listed(scope, out->columns, scan));
        return;
    }
    name_columns(out, scan);
    ergo_formula_texts rows = {0}, names = {0};
    for (size_t i = 0; i < things.cases.count; i++) {
        const ergo_formula one = {.cases = {&things.cases.items[i], 1, 1}};
        ERGO_PUSH(writer->arena, &rows,
                  ERGO_TEXT(scope, "(%s)", in_shape(out, &one, NULL, &(ergo_formula_texts){0})));
    }
    for (size_t i = 0; i < out->columns->cases.count; i++)
        ergo_texts_add(scope, &names, ERGO_TEXT(scope, "column%zu", i + 1));
    const char *values = ERGO_TEXT(scope, "VALUES %s", ergo_texts_join(scope, &rows, ", "));
    ergo_select_from(out, ergo_sql_with(scope, "listed", values), &names);
    out->is_set = true;
}

/* Whether it reads nothing of a row but its columns, and so may stand beside an aggregate. */
static bool is_simple(const ergo_expr *expr)
{
    bool simple = !expr->n_hops && (!ergo_expr_is_aggregate(expr) || expr->rows);
    for (size_t i = 0; !expr->rows && i < expr->n_args; i++)
        simple &= is_simple(expr->args[i]);
    return simple;
}

static void note_simple(const ergo_expr *expr, void *simple)
{
    *(bool *)simple &= is_simple(expr);
}

/* Nest the select, unless the step's expressions can be worked out in it as it is. */
static void make_room(ergo_select *select, const ergo_operation *step)
{
    bool simple = true;
    ergo_operation_visit(step, note_simple, &simple);
    const bool adds_columns = step->op == ERGO_SORT || step->op == ERGO_PROJECT;
    const bool keeps_rows = step->op == ERGO_SORT || step->op == ERGO_FILTER;
    if (!simple || (select->is_grouped && !select->groups.count) ||
        (select->is_windowed && !adds_columns) || (select->is_distinct && !keeps_rows))
        ergo_select_make_plain(select);
}

static void leave_out(ergo_select *select, const ergo_operation *rows)
{
    if (rows)
        ergo_select_require(
            select, ergo_test_not(&select->scope,
                                  ergo_scope_among(&select->scope, select->columns, rows, 0)));
}

static void select_follow(ergo_writer *writer, const ergo_operation *follow, bool ordered,
                          ergo_select *out)
{
    const ergo_expr *path = follow->value;
    const ergo_operation *input = follow->input;
    const bool reads_cell =
        !ergo_role_is_inverse(path->hops->role) &&
        !(ergo_graph_relation(writer->graph, path->hops->role)->kinds & ERGO_THINGS);
    const bool is_listed = input->op == ERGO_SCAN && input->class == ERGO_NONE && !follow->keep &&
                           !reads_cell && !ergo_is_postgres(&out->scope);
    if (is_listed) {
        ergo_select_start(writer, out);
        ergo_scope_things(&out->scope, input, out->columns);
    } else {
        ergo_sql_rows(writer, input, ordered && follow->keep, out);
    }
    if (!follow->keep) {
        for (size_t hop = 0; hop < path->n_hops; hop++)
            ergo_sql_follow(out, hop ? 0 : path->column, is_listed && !hop ? input : NULL,
                            path->hops[hop]);
        leave_out(out, follow->other);
        return;
    }
    ergo_select_make_plain(out);
    out->scope.is_strict = true;
    out->columns[0] = ergo_scope_value(&out->scope, path);
    out->scope.is_strict = out->is_set = false;
    ergo_select_require(out, ergo_formula_present(&out->scope, out->columns));
    leave_out(out, follow->other);
    ergo_select_make_distinct(out);
}

/* The first columns of two selects, tidied, and in `shape` the cases of both. */
static void align(ergo_select *a, ergo_select *b, const ergo_operation *step, ergo_select *shape)
{
    ergo_select_start(a->scope.writer, shape);
    name_columns(shape, step);
    shape->width = step->count;
    for (ergo_select *it = a; it; it = it == a ? b : NULL)
        if (it->is_grouped && !it->groups.count)
            ergo_select_nest(it);
    for (size_t c = 0; c < step->count; c++) {
        a->columns[c] = ergo_formula_tidy(&a->scope, &a->columns[c]);
        b->columns[c] = ergo_formula_tidy(&b->scope, &b->columns[c]);
        shape->columns[c] = ergo_formula_either(&a->scope, &a->columns[c], &b->columns[c]);
    }
}

static void select_union(const ergo_operation *step, ergo_select *out)
{
    ergo_select sides[2];
    for (size_t i = 0; i < 2; i++)
        ergo_sql_rows(out->scope.writer, i ? step->other : step->input, false, &sides[i]);
    align(&sides[0], &sides[1], step, out);
    const ergo_formula_texts names = ergo_select_case_names(out);
    ergo_formula_texts columns[2] = {0};
    for (size_t i = 0; i < 2; i++)
        in_shape(out, sides[i].columns, i ? NULL : &names, &columns[i]);
    const char *both =
        ERGO_TEXT(&out->scope, "%s\nUNION\n%s", ergo_select_text(&sides[0], &columns[0]),
                  ergo_select_text(&sides[1], &columns[1]));
    ergo_select_from(out, ergo_sql_with(&out->scope, "step", both), &names);
    out->is_set = step->count == 1;
}

/* Whether a row's first columns are those of one of the other's, missing ones too. */
static ergo_test matches(ergo_select *select, const ergo_operation *step)
{
    ergo_scope *scope = &select->scope;
    if (step->count == 1 && select->columns->is_total)
        return ergo_scope_among(scope, select->columns, step->other, 0);
    ergo_select other, shape;
    ergo_sql_rows(scope->writer, step->other, false, &other);
    ergo_select_make_plain(select);
    ergo_select_make_plain(&other);
    align(select, &other, step, &shape);
    ergo_formula_texts own = {0}, others = {0};
    in_shape(&shape, select->columns, NULL, &own);
    in_shape(&shape, other.columns, NULL, &others);
    for (size_t c = 0, i = 0; c < shape.width; c++)
        ERGO_EACH (it, shape.columns[c].cases) {
            if (i < ERGO_MIN(own.count, others.count))
                ergo_select_require(
                    &other,
                    (ergo_test){ergo_sql_same(scope, it, others.items[i], own.items[i]), true});
            i++;
        }
    return any(&other.scope, ergo_test_of(scope, true));
}

static void select_project(ergo_select *select, const ergo_operation *project)
{
    ergo_formula made[ERGO_MAX_TABLE_COLUMNS];
    ergo_scope_values(&select->scope, project->outputs, made);
    const ergo_expr *first = project->outputs.items->value;
    const bool keeps_first =
        project->keep || (first->form == ERGO_PATH && !first->column && !first->n_hops);
    select->is_set &= keeps_first && !select->scope.has_multiplied;
    memcpy(select->columns + project->width - project->outputs.count, made,
           project->outputs.count * sizeof *made);
    name_columns(select, project);
    if (project->distinct && !select->is_set)
        ergo_select_make_distinct(select);
}

static void select_exists(ergo_writer *writer, const ergo_operation *input, ergo_select *out)
{
    ergo_sql_rows(writer, input, false, out);
    const char *text = ERGO_TEXT(&out->scope, "EXISTS %s", ergo_select_one(out, "1"));
    ergo_select_start(writer, out);
    out->columns[0] = ergo_formula_of(&out->scope, (ergo_case){text, .kind = ERGO_BOOLEAN}, true);
}

static void select_aggregate(ergo_writer *writer, const ergo_operation *step, bool ordered,
                             ergo_select *out)
{
    ergo_select wanted;
    ergo_sql_rows(writer, step->input, false, out);
    if (step->other)
        ergo_sql_rows(writer, step->other, false, &wanted);
    ergo_sql_group(out, step, step->other ? &wanted : NULL);
    if (ordered)
        out->order = ergo_order_of_groups(&out->scope, step, out->columns);
}

void ergo_sql_rows(ergo_writer *writer, const ergo_operation *step, bool ordered, ergo_select *out)
{
    ergo_select_start(writer, out);
    switch (step->op) {
    case ERGO_SCAN:
        if (step->class == ERGO_NONE)
            select_listed(writer, step, out);
        else
            ergo_sql_scan(writer, ergo_sql_table(&out->scope, step->class), out);
        break;
    case ERGO_FOLLOW:
        select_follow(writer, step, ordered, out);
        break;
    case ERGO_FILTER:
        ergo_sql_rows(writer, step->input, ordered, out);
        make_room(out, step);
        ergo_select_require(out, ergo_scope_test(&out->scope, step->value, true));
        break;
    case ERGO_UNION:
        select_union(step, out);
        break;
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT: {
        ergo_sql_rows(writer, step->input, ordered, out);
        make_room(out, step);
        const ergo_test found = matches(out, step);
        ergo_select_require(out,
                            step->op == ERGO_INTERSECT ? found : ergo_test_not(&out->scope, found));
        break;
    }
    case ERGO_EXISTS:
        select_exists(writer, step->input, out);
        break;
    case ERGO_AGGREGATE:
        select_aggregate(writer, step, ordered, out);
        break;
    case ERGO_PROJECT:
        ergo_sql_rows(writer, step->input, ordered, out);
        make_room(out, step);
        select_project(out, step);
        break;
    case ERGO_SORT:
    case ERGO_LIMIT:
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        ergo_sql_rows(writer, step->input, ordered && !step->by.count, out);
        make_room(out, step);
        ergo_sql_window(out, step, ordered);
        break;
    }
    name_columns(out, step);
}
