#include "core/plan/operation.h"

#include <string.h>

#include "core/plan/defined.h"
#include "core/plan/reading.h"

#define REFUSE(m, ...) (ergo_error_set((m)->planner->err, ERGO_INVALID, "", __VA_ARGS__), false)

typedef struct {
    const ergo_planner *planner;
    ergo_operation *made;
    ERGO_VEC(ergo_heading) columns;
} maker;

static size_t find_column(const ergo_heading *columns, size_t width, const char *name)
{
    for (size_t c = width; c--;)
        if (strcmp(columns[c].name, name) == 0)
            return c;
    return width;
}

size_t ergo_column_named(const ergo_operation *operation, const char *name)
{
    return find_column(operation->columns, operation->width, name);
}

/* The column after the first that has this name, or 0. */
static size_t later_column(const maker *m, const char *name)
{
    const size_t found = find_column(m->columns.items, m->columns.count, name);
    return found < m->columns.count ? found : 0;
}

/* With no name it gets `usual`, and a number if that is taken. */
static bool add_column(maker *m, const char *name, const char *usual, ergo_type type)
{
    ergo_arena *arena = m->planner->arena;
    if (name && later_column(m, name))
        return REFUSE(m, "two columns are named \"%s\"", name);
    if (m->columns.count == ERGO_MAX_TABLE_COLUMNS)
        return REFUSE(m, "a table may have %d columns at most", ERGO_MAX_TABLE_COLUMNS);
    name = name ? name : usual;
    for (size_t n = 2; later_column(m, name) && !arena->failed; n++)
        name = ergo_arena_format(arena, "%s %zu", usual, n);
    type.many = false;
    ERGO_PUSH(arena, &m->columns, (ergo_heading){name, type});
    return true;
}

static void keep_columns(maker *m, size_t first)
{
    const ergo_operation *input = m->made->input;
    for (size_t c = first; c < input->width; c++)
        ERGO_PUSH(m->planner->arena, &m->columns, input->columns[c]);
}

static bool add_columns(maker *m, ergo_specs specs)
{
    for (const ergo_spec *it = specs.items; it < specs.items + specs.count; it++)
        if (!add_column(m, it->name,
                        it->name ? NULL : ergo_expr_name(m->planner, m->made->input, it->value),
                        it->value->type))
            return false;
    return true;
}

static bool check_scan(maker *m)
{
    const ergo_graph *graph = m->planner->graph;
    const ergo_operation *scan = m->made;
    ergo_type type = ergo_type_of(graph, scan->things, scan->n_things);
    if (scan->class != ERGO_NONE)
        type = (ergo_type){ERGO_THINGS, ERGO_NODE, .class = scan->class, .role = ERGO_NONE};
    return add_column(m, scan->name, ergo_type_noun(graph, type), type);
}

static bool check_follow(maker *m)
{
    const ergo_operation *follow = m->made;
    const ergo_expr *path = follow->value;
    if (path->written && !path->n_hops)
        return REFUSE(m, "a definition's values cannot be followed; show them with a project");
    if (!path->n_hops)
        return REFUSE(m, "\"to\" must be a path of one relation or more");
    add_column(m, follow->name, ergo_type_noun(m->planner->graph, path->type), path->type);
    if (follow->keep)
        keep_columns(m, 1);
    return true;
}

static bool check_sets(maker *m)
{
    const ergo_operation *made = m->made, *input = made->input, *other = made->other;
    if (!made->count || made->count > ERGO_MIN(input->width, other->width))
        return REFUSE(m, "\"width\" is %zu, and the inputs have %zu and %zu columns", made->count,
                      input->width, other->width);
    keep_columns(m, 0);
    if (made->op == ERGO_UNION && !m->planner->arena->failed) {
        m->columns.count = made->count;
        for (size_t c = 0; c < made->count; c++)
            m->columns.items[c].type =
                ergo_type_either(input->columns[c].type, other->columns[c].type);
    }
    return true;
}

/* Whether it reads the row anywhere but inside an aggregate. */
static bool reads_row(const ergo_expr *expr)
{
    bool reads = expr->form == ERGO_PATH;
    for (size_t i = 0; !ergo_expr_is_aggregate(expr) && i < expr->n_args; i++)
        reads |= reads_row(expr->args[i]);
    return reads;
}

static bool check_aggregate(maker *m)
{
    ergo_operation *made = m->made;
    if (!made->keys.count && !made->outputs.count)
        return REFUSE(m, "an aggregate needs a key or a measure");
    if (made->other && (!made->keys.count || made->keys.count > made->other->width))
        return REFUSE(m, "\"for\" needs a column for each key; it has %zu, and there are %zu keys",
                      made->other->width, made->keys.count);
    for (size_t i = 0; i < made->outputs.count; i++)
        if (reads_row(made->outputs.items[i].value))
            return REFUSE(m, "measure %zu reads a column outside an aggregate such as \"sum\"",
                          i + 1);
    made->has_one_row = !made->keys.count;
    if (!add_columns(m, made->keys) || !add_columns(m, made->outputs))
        return false;
    for (size_t c = 0; made->other && c < ERGO_MIN(made->keys.count, m->columns.count); c++)
        m->columns.items[c].type =
            ergo_type_either(m->columns.items[c].type, made->other->columns[c].type);
    return true;
}

static bool check_project(maker *m)
{
    ergo_operation *made = m->made;
    if (!made->outputs.count)
        return REFUSE(m, "a project needs a column");
    if (made->keep)
        keep_columns(m, 0);
    made->has_one_row = made->input->has_one_row;
    for (size_t i = 0; i < made->outputs.count; i++)
        made->has_one_row &= !made->outputs.items[i].value->type.many;
    return add_columns(m, made->outputs);
}

static bool check_sort(maker *m)
{
    const ergo_specs by = m->made->by;
    if (!by.count)
        return REFUSE(m, "\"by\" is empty; give it a key");
    if (m->made->op == ERGO_LIMIT && !m->made->count)
        return REFUSE(m, "a limit must keep at least 1 row");
    keep_columns(m, 0);
    for (const ergo_spec *key = by.items; key < by.items + by.count; key++) {
        const size_t replaced = key->name ? later_column(m, key->name) : 0;
        if (replaced && replaced < m->made->input->width) {
            m->columns.items[replaced].type = key->value->type;
            m->columns.items[replaced].type.many = false;
        } else if (key->name && !add_column(m, key->name, NULL, key->value->type)) {
            return false;
        }
    }
    return true;
}

/* A share, a change or a running total. */
static bool check_window(maker *m, const char *frame)
{
    const ergo_operation *made = m->made;
    const ergo_expr *value = made->value;
    if (!ergo_expr_fits(m->planner, value, ERGO_NUMBERS, "\"value\""))
        return false;
    if (made->op != ERGO_CHANGE && !ergo_expr_adds_up(m->planner, value))
        return false;
    if (value->type.many || ergo_expr_owner(value).n_hops)
        return REFUSE(m, "\"value\" must be one number of each row's own; aggregate it first");
    if (made->op != ERGO_SHARE && !made->by.count)
        return REFUSE(m, "\"by\" is empty; give it a key");
    if (made->op == ERGO_CHANGE &&
        (made->by.count > 1
             ? !REFUSE(m, "a change is by one key, and there are %zu", made->by.count)
             : !ergo_expr_fits(m->planner, made->by.items->value, ERGO_NUMBERS | ERGO_DATES,
                               "the key of a change")))
        return false;
    keep_columns(m, 0);
    const char *usual = ergo_arena_format(m->planner->arena, "%s %s", frame,
                                          ergo_expr_name(m->planner, made->input, value));
    return add_column(
        m, made->name, usual,
        (ergo_type){ERGO_NUMBERS, ERGO_NUMBER, .class = ERGO_NONE, .role = ERGO_NONE});
}

static bool check(maker *m)
{
    ergo_operation *made = m->made;
    switch (made->op) {
    case ERGO_SCAN:
        return check_scan(m);
    case ERGO_FOLLOW:
        return check_follow(m);
    case ERGO_FILTER:
        keep_columns(m, 0);
        made->has_one_row = made->input->has_one_row;
        return ergo_expr_fits(m->planner, made->value, ERGO_CONDITION, "\"where\"");
    case ERGO_UNION:
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
        return check_sets(m);
    case ERGO_EXISTS:
        made->has_one_row = true;
        return add_column(
            m, made->name, "answer",
            (ergo_type){ERGO_CONDITION, ERGO_BOOLEAN, .class = ERGO_NONE, .role = ERGO_NONE});
    case ERGO_AGGREGATE:
        return check_aggregate(m);
    case ERGO_PROJECT:
        return check_project(m);
    case ERGO_SORT:
    case ERGO_LIMIT:
        return check_sort(m);
    case ERGO_SHARE:
        return check_window(m, "share of");
    case ERGO_CHANGE:
        return check_window(m, made->percent ? "percentage change in" : "change in");
    case ERGO_RUNNING_TOTAL:
        return check_window(m, "running total of");
    }
    return false;
}

static bool copy_specs(maker *m, ergo_specs *specs)
{
    ergo_spec *copy = ERGO_NEW(m->planner->arena, ergo_spec, specs->count);
    for (size_t i = 0; i < specs->count; i++) {
        const ergo_spec *it = &specs->items[i];
        if (!copy || !it->value ||
            !ergo_expr_fits(m->planner, it->value, ERGO_ANY_VALUE, "a column or key"))
            return false;
        copy[i] = *it;
    }
    specs->items = copy;
    return true;
}

void ergo_operation_visit(const ergo_operation *operation,
                          void (*visit)(const ergo_expr *expr, void *context), void *context)
{
    const ergo_specs lists[] = {operation->keys, operation->outputs, operation->by};
    if (operation->value)
        visit(operation->value, context);
    for (size_t l = 0; l < ERGO_COUNT(lists); l++)
        for (size_t i = 0; i < lists[l].count; i++)
            visit(lists[l].items[i].value, context);
}

static void count_in(const ergo_expr *expr, void *operation)
{
    ergo_operation *made = operation;
    made->hash = ergo_hash(made->hash, &expr->hash, sizeof expr->hash);
    made->size += expr->size;
}

static void measure(ergo_operation *made)
{
    const uint64_t parts[] = {
        made->op,         made->input ? made->input->hash : 0,
        made->class,      made->other ? made->other->hash : 0,
        made->keys.count, made->outputs.count,
        made->count,      made->keep,
        made->distinct,   made->drop_missing,
        made->percent,    made->exact_place,
    };
    made->hash = ergo_hash(0, parts, sizeof parts);
    made->size = 1 + made->n_things + (made->input ? made->input->size : 0) +
                 (made->other ? made->other->size : 0);
    for (size_t i = 0; i < made->n_things; i++)
        made->hash = ergo_value_hash(made->hash, made->things[i]);
    for (size_t i = 0; i < made->by.count; i++) {
        const bool flags[] = {made->by.items[i].descending, made->by.items[i].name != NULL};
        made->hash = ergo_hash(made->hash, flags, sizeof flags);
    }
    ergo_operation_visit(made, count_in, made);
}

static bool lacks_a_part(const ergo_operation *draft)
{
    const ergo_operator op = draft->op;
    const bool takes_value = op == ERGO_FOLLOW || op == ERGO_FILTER || op >= ERGO_SHARE;
    const bool takes_other = op == ERGO_UNION || op == ERGO_INTERSECT || op == ERGO_SUBTRACT;
    return (op != ERGO_SCAN && !draft->input) || (takes_value && !draft->value) ||
           (takes_other && !draft->other);
}

const ergo_operation *ergo_operation_make(const ergo_planner *planner, ergo_operation draft)
{
    maker m = {planner, &draft, {0}};
    const bool fits = !lacks_a_part(&draft) && copy_specs(&m, &draft.keys) &&
                      copy_specs(&m, &draft.outputs) && copy_specs(&m, &draft.by) && check(&m);
    ergo_operation *made = fits ? ERGO_NEW(planner->arena, ergo_operation, 1) : NULL;
    if (ergo_arena_check(planner->arena, planner->err) != ERGO_OK || !made)
        return NULL;
    *made = draft;
    made->columns = m.columns.items;
    made->width = m.columns.count;
    measure(made);
    if (made->size <= ERGO_MAX_PLAN_SIZE)
        return made;
    ergo_error_set(planner->err, ERGO_TOO_LONG, "",
                   "the plan has %zu parts, counting a step each time that it is used; the limit "
                   "is %d",
                   made->size, ERGO_MAX_PLAN_SIZE);
    return NULL;
}

const ergo_operation *ergo_scan_class(const ergo_planner *planner, uint32_t class)
{
    return ergo_operation_make(planner, (ergo_operation){.op = ERGO_SCAN, .class = class});
}

const ergo_operation *ergo_scan_terms(const ergo_planner *planner, const ergo_u32s *terms)
{
    ergo_value *things = ERGO_NEW(planner->arena, ergo_value, terms->count);
    for (size_t i = 0; things && i < terms->count; i++)
        things[i] = ergo_graph_value(planner->graph, terms->items[i]);
    return ergo_operation_make(planner, (ergo_operation){.op = ERGO_SCAN,
                                                         .class = ERGO_NONE,
                                                         .things = things,
                                                         .n_things = things ? terms->count : 0});
}
