#include "core/plan/to_json.h"

#include "core/plan/members.h"
#include "core/store/number.h"

typedef struct {
    const ergo_graph *graph;
    const ergo_plan *plan;
} writer;

/* These take `value` over. If either side is NULL, so is the result. */
static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *number_json(ergo_value number)
{
    const double largest = 1.79769313486231e308; /* Past it, 15 digits round up to infinity. */
    number = ergo_number_tidy(number);
    const double real = ergo_number_to_double(number);
    return number.scale ? json_real(ERGO_MAX(-largest, ERGO_MIN(real, largest)))
                        : json_integer(number.digits);
}

const char *ergo_cell_string(const ergo_graph *graph, ergo_value value,
                             char buffer[ERGO_FORMATTED_BYTES])
{
    return value.kind == ERGO_DATE && value.term != ERGO_NONE
               ? ergo_graph_term(graph, value.term).label
               : ergo_value_format(value, buffer);
}

json_t *ergo_cell_json(const ergo_graph *graph, ergo_value value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    switch ((ergo_term_kind)value.kind) {
    case ERGO_NUMBER:
    case ERGO_DURATION:
        return number_json(ergo_amount_of(value));
    case ERGO_BOOLEAN:
        return json_boolean(value.truth);
    case ERGO_DATE:
    case ERGO_NODE:
    case ERGO_STRING:
    case ERGO_TIME:
        return json_string(ergo_cell_string(graph, value, buffer));
    case ERGO_MISSING:
        break;
    }
    return json_null();
}

json_t *ergo_headings_json(const ergo_operation *operation)
{
    json_t *list = json_array();
    for (const ergo_heading *it = operation->columns; it < operation->columns + operation->width;
         it++) {
        const ergo_term_kind kind = it->type.kind == ERGO_MISSING ? ERGO_STRING : it->type.kind;
        list = appended(list, json_pack("{ss ss}", "name", it->name, "type", ergo_type_name(kind)));
    }
    return list;
}

/* Replies write 15 digits of a number that is not whole, so a longer one is spelt out. */
json_t *ergo_value_to_json(const ergo_graph *graph, ergo_value value)
{
    const int64_t most = 1000000000000000;
    const bool is_short =
        value.scale != ERGO_INEXACT && value.digits < most && value.digits > -most;
    if (value.kind == ERGO_STRING || value.kind == ERGO_BOOLEAN || value.kind == ERGO_MISSING ||
        (value.kind == ERGO_NUMBER && is_short))
        return ergo_cell_json(graph, value);
    char buffer[ERGO_FORMATTED_BYTES];
    return json_pack("{ss}", ergo_type_name(value.kind),
                     value.kind == ERGO_NODE ? ergo_graph_term(graph, value.term).id
                                             : ergo_value_format(value, buffer));
}

static json_t *things_json(const writer *w, const ergo_operation *scan)
{
    json_t *list = json_array();
    for (size_t i = 0; i < scan->n_things; i++)
        list = appended(list, ergo_value_to_json(w->graph, scan->things[i]));
    return list;
}

static json_t *class_json(const writer *w, const ergo_operation *scan)
{
    return json_string(w->graph->classes.items[scan->class].caption.id);
}

static json_t *rows_json(const writer *w, const ergo_operation *rows)
{
    const size_t order = ergo_plan_order(w->plan, rows);
    return order                      ? json_integer((json_int_t)order)
           : rows->class == ERGO_NONE ? things_json(w, rows)
                                      : with(json_object(), "class", class_json(w, rows));
}

static json_t *with_column(json_t *object, const ergo_operation *rows, size_t column)
{
    return column ? with(object, "column", json_string(rows->columns[column].name)) : object;
}

static json_t *path_json(const writer *w, const ergo_operation *input, const ergo_expr *path)
{
    json_t *json = with_column(json_object(), input, path->column);
    if (path->column && !path->n_hops)
        return json;
    json_t *hops = json_array();
    for (const ergo_hop *hop = path->hops; hop < path->hops + path->n_hops; hop++) {
        const bool inverse = ergo_role_is_inverse(hop->role);
        json_t *it = json_string(ergo_graph_relation(w->graph, hop->role)->caption.id);
        it = inverse || hop->repeats ? with(json_object(), "relation", it) : it;
        it = inverse ? with(it, "inverse", json_true()) : it;
        hops = appended(hops, hop->repeats ? with(it, "repeat", json_true()) : it);
    }
    return with(json, "path", hops);
}

static json_t *expr_json(const writer *w, const ergo_operation *input, const ergo_expr *expr);

static json_t *call_json(const writer *w, const ergo_operation *input, const ergo_expr *call)
{
    json_t *json = with(json_object(), "function", json_string(call->function->name));
    json_t *args = call->n_args ? json_array() : NULL;
    input = call->rows ? call->rows : input;
    for (size_t i = 0; i < call->n_args; i++)
        args = appended(args, expr_json(w, input, call->args[i]));
    json = call->n_args ? with(json, "args", args) : json;
    json = call->where ? with(json, "where", expr_json(w, input, call->where)) : json;
    return call->rows ? with(json, "over", rows_json(w, call->rows)) : json;
}

static json_t *expr_json(const writer *w, const ergo_operation *input, const ergo_expr *expr)
{
    expr = ergo_as_written(expr);
    switch (expr->form) {
    case ERGO_CONSTANT:
        return ergo_value_to_json(w->graph, expr->constant);
    case ERGO_PATH:
        return path_json(w, input, expr);
    case ERGO_ROWS:
        return ergo_plan_order(w->plan, expr->rows)
                   ? with_column(with(json_object(), "step", rows_json(w, expr->rows)), expr->rows,
                                 expr->column)
                   : rows_json(w, expr->rows);
    case ERGO_CALL:
        return call_json(w, input, expr);
    }
    return NULL;
}

/* Later steps find a column by its name, so a name that was made from labels is written out: the
 * labels may change. These are the headings of the columns that `specs` make, or NULL. */
static const ergo_heading *headings_of(const ergo_operation *step, const ergo_specs *specs)
{
    if (specs == &step->outputs)
        return step->columns + step->width - specs->count;
    return step->op == ERGO_AGGREGATE ? step->columns : NULL;
}

static json_t *specs_json(const writer *w, const ergo_operation *step, const ergo_specs *specs)
{
    const ergo_heading *headings = headings_of(step, specs);
    json_t *list = json_array();
    for (size_t i = 0; i < specs->count; i++) {
        const ergo_spec *spec = &specs->items[i];
        const char *name = headings ? headings[i].name : spec->name;
        json_t *it = name ? with(json_object(), "name", json_string(name)) : json_object();
        it = with(it, "value", expr_json(w, step->input, spec->value));
        list = appended(list, spec->descending ? with(it, "descending", json_true()) : it);
    }
    return list;
}

/* A member that has its default value is left out. */
static json_t *with_member(const writer *w, json_t *json, const ergo_operation *step,
                           const ergo_member *it)
{
    const void *field = (const char *)step + it->offset;
    const char *name = step->op >= ERGO_SHARE ? step->columns[step->width - 1].name : step->name;
    switch (it->type) {
    case ERGO_MEMBER_ROWS:
        return step->other ? with(json, it->name, rows_json(w, step->other)) : json;
    case ERGO_MEMBER_EXPR:
        return with(json, it->name, expr_json(w, step->input, step->value));
    case ERGO_MEMBER_SPECS:
    case ERGO_MEMBER_KEYS:
        return ((const ergo_specs *)field)->count ? with(json, it->name, specs_json(w, step, field))
                                                  : json;
    case ERGO_MEMBER_NAME:
        return name ? with(json, it->name, json_string(name)) : json;
    case ERGO_MEMBER_FLAG:
        return *(const bool *)field ? with(json, it->name, json_true()) : json;
    case ERGO_MEMBER_COUNT:
        return step->count == 1 ? json
                                : with(json, it->name, json_integer((json_int_t)step->count));
    }
    return json;
}

static json_t *step_json(const writer *w, const ergo_operation *step)
{
    const ergo_operator_form *form = ergo_operator_form_of(step->op);
    json_t *json = with(json_object(), "op", json_string(form->name));
    json = step->input                ? with(json, "input", rows_json(w, step->input))
           : step->class == ERGO_NONE ? with(json, "things", things_json(w, step))
                                      : with(json, "class", class_json(w, step));
    for (const ergo_member *it = form->members; it->name; it++)
        json = with_member(w, json, step, it);
    return json;
}

json_t *ergo_plan_to_json(const ergo_graph *graph, const ergo_plan *plan)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < plan->count; i++)
        steps = appended(steps, step_json(&(writer){graph, plan}, plan->steps[i]));
    return with(with(json_object(), "version", json_integer(ERGO_PLAN_VERSION)), "steps", steps);
}
