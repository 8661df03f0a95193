#include "core/plan/defined.h"

#include "core/plan/operation.h"

#define REFUSE(planner, ...) (ergo_error_set((planner)->err, ERGO_INVALID, "", __VA_ARGS__), NULL)

/* Where an expression is made again. */
typedef struct {
    const ergo_planner *planner;
    const ergo_expr *row; /* The path to the row that it is about; NULL to leave it where it is. */
    /* For a measure of a group: the aggregate whose `where` and `rows` its own aggregates take. */
    const ergo_expr *group;
    bool is_in_aggregate;
} site;

static const ergo_expr *as_meant(const ergo_expr *expr)
{
    return expr && expr->meant ? expr->meant : expr;
}

static const ergo_definition *definition_of(const ergo_graph *graph, const ergo_expr *path)
{
    return path->n_hops ? ergo_role_definition(graph, path->hops[path->n_hops - 1].role) : NULL;
}

static bool is_own_row(const ergo_expr *row)
{
    return !row || (!row->n_hops && !row->column);
}

/* Keep copies of the two that point at each other. */
static const ergo_expr *pair(const ergo_planner *planner, ergo_expr meant, ergo_expr written)
{
    ergo_expr *both = ERGO_NEW(planner->arena, ergo_expr, 2);
    if (ergo_arena_check(planner->arena, planner->err) != ERGO_OK || !both)
        return NULL;
    meant.meant = written.written = NULL;
    meant.written = both + 1;
    written.meant = both;
    both[0] = meant;
    both[1] = written;
    return both;
}

static const ergo_expr *remake(site at, const ergo_expr *expr);

/* Over some orders, their customers' "sum(orders.total)" is of those orders, and not of all that
 * the customers have placed. So a hop that only leads back is left out, with the one before it. */
static const ergo_expr *follow_on(site at, const ergo_expr *path, size_t n_hops)
{
    const ergo_expr *row = at.row;
    if (!row)
        return n_hops < path->n_hops ? path->before : as_meant(path);
    const ergo_hop last = row->n_hops ? row->hops[row->n_hops - 1] : (ergo_hop){0, true};
    const bool leads_back = at.group && n_hops && !last.repeats &&
                            !ergo_role_is_inverse(last.role) &&
                            path->hops->role == ergo_role_reverse(last.role);
    row = leads_back ? row->before : row;
    for (size_t hop = leads_back; hop < n_hops; hop++)
        row = ergo_expr_hop(at.planner, row, path->hops[hop]);
    return row;
}

static const ergo_expr *remake_path(site at, const ergo_expr *path)
{
    const ergo_definition *definition = definition_of(at.planner->graph, path);
    if (!at.group || at.is_in_aggregate || !definition || !definition->measure)
        return follow_on(at, path, path->n_hops);
    at.row = follow_on(at, path, path->n_hops - 1);
    return at.row ? remake(at, definition->body) : NULL;
}

static const ergo_expr *remake_call(site at, const ergo_expr *expr)
{
    const ergo_expr *args[ERGO_MAX_ARGUMENTS];
    const ergo_expr *group = ergo_expr_is_aggregate(expr) && !at.is_in_aggregate ? at.group : NULL;
    ergo_expr call = *expr;
    at.is_in_aggregate |= ergo_expr_is_aggregate(expr);
    call.args = args;
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = remake(at, expr->args[i]);
    if (!expr->n_args && !is_own_row(at.row)) {
        call.function = ergo_function_named("count_distinct");
        args[call.n_args++] = at.row;
    }
    if (expr->where && !(call.where = remake(at, expr->where)))
        return NULL;
    if (group && group->where &&
        !(call.where =
              call.where ? ERGO_APPLY(at.planner, "and", call.where, group->where) : group->where))
        return NULL;
    call.rows = group ? group->rows : call.rows;
    return ergo_expr_call(at.planner, call);
}

static const ergo_expr *remake(site at, const ergo_expr *expr)
{
    expr = ergo_as_written(expr);
    return expr->form == ERGO_PATH   ? remake_path(at, expr)
           : expr->form == ERGO_CALL ? remake_call(at, expr)
                                     : expr;
}

static bool has_own_scope(const ergo_expr *expr)
{
    return ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr);
}

/* Whether it is plain arithmetic on the row's cells, and so missing wherever the row is. */
static bool needs_its_row(const ergo_expr *expr)
{
    bool needs = expr->form == ERGO_PATH;
    for (size_t i = 0; !has_own_scope(expr) && i < expr->n_args; i++)
        needs |= !(ergo_function_takes(expr->function, i) & ERGO_KIND(ERGO_MISSING)) &&
                 ergo_function_takes(expr->function, i) != ERGO_CONDITION &&
                 needs_its_row(expr->args[i]);
    return needs;
}

/* `value` for each row that the path leads to, and missing if there is none. Left to themselves,
 * its tests would each be met by any of those rows. They share one row once a value beside them
 * reads the path: here its absolute value, which is never chosen and is always missing. */
static const ergo_expr *for_each_row(const ergo_planner *planner, const ergo_expr *row,
                                     const ergo_expr *value)
{
    ergo_expr *copies = ERGO_NEW(planner->arena, ergo_expr, 2);
    if (ergo_arena_check(planner->arena, planner->err) != ERGO_OK || !copies)
        return NULL;
    copies[0] = *row;
    copies[0].type.kinds = 0;
    const ergo_expr *nothing = ERGO_APPLY(planner, "absolute", copies);
    if (!nothing)
        return NULL;
    copies[1] = *nothing;
    copies[1].type.kinds = 0;
    return ERGO_APPLY(planner, "if", ERGO_APPLY(planner, "present", row), value, copies + 1);
}

const ergo_expr *ergo_spell_out(const ergo_planner *planner, const ergo_expr *path)
{
    const ergo_hop hop = path->hops[path->n_hops - 1];
    const ergo_definition *definition = ergo_role_definition(planner->graph, hop.role);
    const char *id = ergo_graph_relation(planner->graph, hop.role)->caption.id;
    const ergo_expr *row = path->before;
    if (ergo_role_is_inverse(hop.role) || hop.repeats)
        return REFUSE(planner, "\"%s\" is a definition, so it has no inverse and cannot repeat",
                      id);
    if (definition->reads_many && !definition->measure && row->type.many)
        return REFUSE(planner,
                      "\"%s\" has an aggregate for each row, so the path to it must lead "
                      "to one row; follow that path first",
                      id);
    const ergo_expr *value = remake((site){planner, .row = row}, definition->body);
    if (value && !definition->measure && !is_own_row(row) && !needs_its_row(value))
        value = for_each_row(planner, row, value);
    if (!value)
        return NULL;
    ergo_expr meant = *value;
    meant.hash = ergo_hash(value->hash, &path->hash, sizeof path->hash);
    meant.type.many = !definition->measure && row->type.many;
    meant.type.role = value->form == ERGO_PATH ? value->type.role : hop.role;
    return pair(planner, meant, *path);
}

bool ergo_expr_is_measure(const ergo_graph *graph, const ergo_expr *expr)
{
    expr = ergo_as_written(expr);
    const ergo_definition *definition = definition_of(graph, expr);
    bool is = definition && definition->measure;
    for (size_t i = 0; !ergo_expr_is_aggregate(expr) && i < expr->n_args; i++)
        is |= ergo_expr_is_measure(graph, expr->args[i]);
    return is;
}

static bool has_aggregate(const ergo_expr *expr)
{
    bool has = ergo_expr_is_aggregate(expr);
    for (size_t i = 0; i < expr->n_args; i++)
        has |= has_aggregate(expr->args[i]);
    return has;
}

static bool is_zero(const ergo_expr *expr)
{
    return expr->form == ERGO_CONSTANT &&
           ergo_value_same(expr->constant, ergo_value_of(ERGO_NUMBER, 0));
}

ergo_measure_kind ergo_measure_kind_of(const ergo_expr *expr)
{
    expr = as_meant(expr);
    if (ergo_expr_is(expr, "sum") || ergo_expr_is(expr, "count"))
        return ERGO_TOTAL_MEASURE;
    if (ergo_expr_is(expr, "average"))
        return ERGO_RATIO_MEASURE;
    if (expr->n_args < 2 || has_own_scope(expr))
        return ERGO_OTHER_MEASURE;
    const ergo_expr *a = expr->args[ergo_expr_is(expr, "if")], *b = expr->args[expr->n_args - 1];
    const bool divides = ergo_expr_is(expr, "/") || ergo_expr_is(expr, "percent");
    if (divides && has_aggregate(b))
        return ERGO_RATIO_MEASURE;
    const bool varies[] = {has_aggregate(a), has_aggregate(b)};
    const ergo_measure_kind kind = ergo_measure_kind_of(varies[0] ? a : b);
    if (varies[0] && varies[1]) {
        const bool adds = ergo_expr_is(expr, "+") || ergo_expr_is(expr, "-");
        return adds && kind == ergo_measure_kind_of(b) ? kind : ERGO_OTHER_MEASURE;
    }
    const bool scales = divides || ergo_expr_is(expr, "*") || ergo_expr_is(expr, "round") ||
                        (is_zero(varies[0] ? b : a) && !ergo_expr_is(expr, "if"));
    return scales || kind == ERGO_RATIO_MEASURE ? kind : ERGO_OTHER_MEASURE;
}

bool ergo_call_is_its_measure(const ergo_graph *graph, const ergo_expr *call)
{
    const bool is_sum = ergo_expr_is(call, "sum");
    return (is_sum || ergo_expr_is(call, "average")) && call->n_args == 1 &&
           ergo_expr_is_measure(graph, call->args[0]) &&
           (is_sum || ergo_measure_kind_of(call->args[0]) == ERGO_RATIO_MEASURE);
}

bool ergo_expr_adds_up(const ergo_planner *planner, const ergo_expr *expr)
{
    const ergo_definition *definition = ergo_role_definition(planner->graph, expr->type.role);
    if (!definition || definition->measure <= ERGO_TOTAL_MEASURE)
        return true;
    ergo_error_set(planner->err, ERGO_INVALID, "",
                   "the values of the measure \"%s\" do not add up; work it out over the rows",
                   ergo_graph_relation(planner->graph, expr->type.role)->caption.id);
    return false;
}

/* That a defined test "is yes" is the test itself. */
static const ergo_expr *simplified(const ergo_planner *planner, const ergo_expr *call)
{
    const ergo_operation *list = ergo_expr_is(call, "in") ? call->args[1]->rows : NULL;
    if (!list || list->n_things != 1 || list->things->kind != ERGO_BOOLEAN ||
        !ergo_expr_is_test(call->args[0]))
        return call;
    return list->things->truth ? call->args[0] : ERGO_APPLY(planner, "not", call->args[0]);
}

/* For a call whose parts are as they are meant. */
static const ergo_expr *meaning_of(const ergo_planner *planner, const ergo_expr *call)
{
    const ergo_graph *graph = planner->graph;
    if (ergo_call_is_its_measure(graph, call))
        return remake((site){planner, .group = call}, call->args[0]);
    const bool adds =
        call->n_args && (ergo_expr_is(call, "sum") || (ergo_expr_is(call, "average") &&
                                                       ergo_expr_is_measure(graph, call->args[0])));
    if (adds && !ergo_expr_adds_up(planner, call->args[0]))
        return NULL;
    const ergo_expr *made = ergo_expr_plain_call(planner, *call);
    return made && call->n_args && call->args[0]->written ? simplified(planner, made) : made;
}

const ergo_expr *ergo_call_with_definitions(const ergo_planner *planner, ergo_expr call)
{
    const ergo_expr **meant = ERGO_NEW(planner->arena, const ergo_expr *, 2 * call.n_args);
    if (ergo_arena_check(planner->arena, planner->err) != ERGO_OK || !meant)
        return NULL;
    const ergo_expr **written = meant + call.n_args;
    call.form = ERGO_CALL;
    call.where = as_meant(call.where);
    bool has_twin = call.where && call.where->written;
    for (size_t i = 0; i < call.n_args; i++) {
        if (!(meant[i] = as_meant(call.args[i])))
            return NULL;
        written[i] = ergo_as_written(meant[i]);
        has_twin |= written[i] != meant[i];
    }
    call.args = meant;
    const ergo_expr *made = meaning_of(planner, &call);
    if (!made || !has_twin)
        return made;
    ergo_expr result = *made;
    if (ergo_call_is_its_measure(planner->graph, &call))
        result.type.role = meant[0]->type.role;
    call.args = written;
    call.where = call.where ? ergo_as_written(call.where) : NULL;
    call.type = result.type;
    call.hash = result.hash;
    call.size = result.size;
    return pair(planner, result, call);
}
