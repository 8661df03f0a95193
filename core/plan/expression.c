#include "core/plan/expression.h"

#include <string.h>

#include "core/plan/defined.h"
#include "core/plan/operation.h"

#define REFUSE(planner, ...) (ergo_error_set((planner)->err, ERGO_INVALID, "", __VA_ARGS__), NULL)

static const ergo_expr *keep(const ergo_planner *planner, ergo_expr expr)
{
    ergo_expr *kept = ERGO_NEW(planner->arena, ergo_expr, 1);
    if (kept)
        *kept = expr;
    return ergo_arena_check(planner->arena, planner->err) == ERGO_OK ? kept : NULL;
}

static ergo_type plain_type(ergo_kinds kinds)
{
    const ergo_term_kind kind = kinds ? (ergo_term_kind)__builtin_ctz(kinds) : ERGO_MISSING;
    return (ergo_type){kinds, kind, .class = ERGO_NONE, .role = ERGO_NONE};
}

ergo_type ergo_type_either(ergo_type a, ergo_type b)
{
    if (!a.kinds || !b.kinds)
        return a.kinds ? a : b;
    a.kinds |= b.kinds;
    a.class = a.class == b.class ? a.class : ERGO_NONE;
    a.role = a.role == b.role ? a.role : ERGO_NONE;
    a.many |= b.many;
    a.is_period &= b.is_period;
    return a;
}

ergo_type ergo_type_of(const ergo_graph *graph, const ergo_value *values, size_t count)
{
    ergo_type all = plain_type(0);
    for (size_t i = 0; i < count; i++) {
        ergo_type type = plain_type(ERGO_KIND(values[i].kind) & ERGO_ANY_VALUE);
        if (values[i].kind == ERGO_NODE)
            type.class = ergo_graph_table_of(graph, values[i].term);
        all = ergo_type_either(all, type);
    }
    return all;
}

/* "a number", "a thing or a string" */
static const char *describe(ergo_arena *arena, ergo_kinds kinds)
{
    const char *text = "";
    for (ergo_term_kind kind = ERGO_NODE; kind < ERGO_MISSING; kind++)
        if (kinds & ERGO_KIND(kind))
            text = ergo_arena_format(arena, "%s%sa %s", text, *text ? " or " : "",
                                     ergo_type_name(kind));
    return text;
}

const ergo_expr *ergo_expr_constant(const ergo_planner *planner, ergo_value value)
{
    return keep(planner, (ergo_expr){.form = ERGO_CONSTANT,
                                     .constant = value,
                                     .type = ergo_type_of(planner->graph, &value, 1),
                                     .hash = ergo_value_hash(ERGO_CONSTANT, value),
                                     .size = 1});
}

const ergo_expr *ergo_expr_column(const ergo_planner *planner, const ergo_operation *input,
                                  size_t column)
{
    if (!input)
        return NULL;
    return keep(planner, (ergo_expr){.form = ERGO_PATH,
                                     .column = column,
                                     .type = input->columns[column].type,
                                     .hash = ergo_hash(ERGO_PATH, &column, sizeof column),
                                     .size = 1});
}

uint32_t ergo_table_at_end(const ergo_graph *graph, uint32_t role)
{
    const ergo_relation *relation = ergo_graph_relation(graph, role);
    if (!relation->table || relation->example == ERGO_NONE)
        return ERGO_NONE;
    if (ergo_role_is_inverse(role))
        return ergo_graph_table_of(graph, relation->example);
    const ergo_edges edges = ergo_graph_edges(graph, relation->example, role);
    return edges.count ? ergo_graph_table_of(graph, ergo_edges_end(edges, 0)) : ERGO_NONE;
}

static ergo_type type_at_end(const ergo_graph *graph, uint32_t role)
{
    const ergo_relation *relation = ergo_graph_relation(graph, role);
    const bool inverse = ergo_role_is_inverse(role);
    return (ergo_type){.kinds = inverse ? ERGO_THINGS : relation->kinds,
                       .kind = inverse ? ERGO_NODE : relation->kind,
                       .class = ergo_table_at_end(graph, role),
                       .role = role,
                       .many = relation->triples > relation->holders[inverse]};
}

static bool is_table(const ergo_graph *graph, uint32_t class)
{
    const ergo_u32s *members = class == ERGO_NONE ? NULL : &graph->classes.items[class].members;
    return members && members->count && ergo_graph_table_of(graph, members->items[0]) == class;
}

const ergo_expr *ergo_expr_hop(const ergo_planner *planner, const ergo_expr *path, ergo_hop hop)
{
    if (!path)
        return NULL;
    const ergo_graph *graph = planner->graph;
    const char *id = ergo_graph_relation(graph, hop.role)->caption.id;
    const char *way = ergo_role_is_inverse(hop.role) ? "the inverse of " : "";
    const ergo_type start = type_at_end(graph, ergo_role_reverse(hop.role)), from = path->type;
    if (path->written || path->meant)
        return REFUSE(planner, "a path ends at a definition, so \"%s\" cannot follow it", id);
    if (path->n_hops == ERGO_MAX_HOPS)
        return REFUSE(planner, "a path may have %d relations at most", ERGO_MAX_HOPS);
    if (from.kinds && start.kinds && !(from.kinds & start.kinds))
        return REFUSE(planner, "%s\"%s\" starts from %s, and is used on %s", way, id,
                      describe(planner->arena, start.kinds), describe(planner->arena, from.kinds));
    if (start.class != ERGO_NONE && start.class != from.class && is_table(graph, from.class))
        return REFUSE(planner, "%s\"%s\" starts from a row of \"%s\", and is used on one of \"%s\"",
                      way, id, graph->classes.items[start.class].caption.id,
                      graph->classes.items[from.class].caption.id);
    ergo_expr longer = *path;
    const uint32_t parts[] = {hop.role, hop.repeats};
    longer.hops[longer.n_hops++] = hop;
    longer.type = type_at_end(graph, hop.role);
    longer.type.many |= from.many || hop.repeats;
    longer.hash = ergo_hash(path->hash, parts, sizeof parts);
    longer.size++;
    longer.before = path;
    return ergo_role_definition(graph, hop.role) ? ergo_spell_out(planner, &longer)
                                                 : keep(planner, longer);
}

const ergo_expr *ergo_expr_rows(const ergo_planner *planner, const ergo_operation *rows,
                                size_t column)
{
    if (!rows)
        return NULL;
    return keep(planner, (ergo_expr){.form = ERGO_ROWS,
                                     .column = column,
                                     .rows = rows,
                                     .type = rows->columns[column].type,
                                     .hash = ergo_hash(rows->hash, &column, sizeof column),
                                     .size = 1 + rows->size});
}

bool ergo_expr_is(const ergo_expr *expr, const char *name)
{
    return expr->form == ERGO_CALL && strcmp(expr->function->name, name) == 0;
}

bool ergo_expr_fits(const ergo_planner *planner, const ergo_expr *expr, ergo_kinds wanted,
                    const char *place)
{
    if (expr->form == ERGO_ROWS && !expr->rows->has_one_row)
        ergo_error_set(planner->err, ERGO_INVALID, "",
                       "%s may be several rows; use \"in\", or an aggregate \"over\" them", place);
    else if (expr->type.kinds && !(expr->type.kinds & wanted))
        ergo_error_set(planner->err, ERGO_INVALID, "", "%s must be %s, and is %s", place,
                       describe(planner->arena, wanted),
                       describe(planner->arena, expr->type.kinds));
    else
        return true;
    return false;
}

/* The kinds that ergo_value_compare() takes beside one of these. */
static ergo_kinds comparable_with(ergo_kinds kinds)
{
    const ergo_kinds in_dates = ERGO_NUMBERS | ERGO_KIND(ERGO_TIME);
    return (ergo_kinds)(kinds | (kinds & ERGO_TEXTS ? ERGO_TEXTS : 0) |
                        (kinds & ERGO_DATES ? in_dates : 0) | (kinds & in_dates ? ERGO_DATES : 0));
}

static const ergo_expr *check_argument(const ergo_planner *planner, const ergo_expr *call, size_t i)
{
    const ergo_function *function = call->function;
    const ergo_expr *arg = call->args[i];
    const bool is_list = ergo_expr_is(call, "in") && i == 1;
    if (is_list && arg->form != ERGO_ROWS)
        return REFUSE(planner, "argument 2 of \"in\" must be a list, a class or a step");
    if (!is_list && !ergo_expr_fits(planner, arg, ergo_function_takes(function, i),
                                    ergo_arena_format(planner->arena, "argument %zu of \"%s\"",
                                                      i + 1, function->name)))
        return NULL;
    const ergo_kinds first = call->args[0]->type.kinds, own = arg->type.kinds;
    if (function->compares && first && own && !(own & (is_list ? first : comparable_with(first))))
        return REFUSE(planner, "\"%s\" cannot compare %s with %s", function->name,
                      describe(planner->arena, first), describe(planner->arena, own));
    return arg;
}

static ergo_type type_of_call(const ergo_expr *call)
{
    const ergo_function *function = call->function;
    ergo_type given = plain_type(0);
    bool many = false;
    for (size_t i = 0; i < call->n_args; i++) {
        const ergo_kinds takes = ergo_function_takes(function, i);
        ergo_type type = call->args[i]->type;
        if (takes == ERGO_CONDITION)
            continue;
        type.kinds &= takes;
        type.kind = type.kinds & ERGO_KIND(type.kind) ? type.kind : plain_type(type.kinds).kind;
        given = ergo_type_either(given, type);
        many |= type.many;
    }
    ergo_type type = function->gives ? plain_type(function->gives) : given;
    if (function->gives == ERGO_ANY_VALUE) { /* One value as it is, or several as text. */
        type.kinds = given.kinds | ERGO_STRINGS;
        type.kind = ERGO_STRING;
    }
    type.many = many && !function->is_aggregate && function->gives != ERGO_CONDITION;
    type.is_period = function->is_period;
    return type;
}

const ergo_expr *ergo_expr_call(const ergo_planner *planner, ergo_expr call)
{
    return (planner->graph->glossary ? ergo_call_with_definitions : ergo_expr_plain_call)(planner,
                                                                                          call);
}

const ergo_expr *ergo_expr_plain_call(const ergo_planner *planner, ergo_expr call)
{
    const ergo_function *function = call.function;
    call.form = ERGO_CALL;
    call.written = call.meant = NULL;
    for (size_t i = 0; i < call.n_args; i++)
        if (!call.args[i])
            return NULL;
    if (call.n_args < function->least || call.n_args > function->most)
        return REFUSE(planner, "\"%s\" takes %s%d argument%s, and has %zu", function->name,
                      function->least == function->most ? ""
                      : call.n_args < function->least   ? "at least "
                                                        : "at most ",
                      call.n_args < function->least ? function->least : function->most,
                      function->most == 1 ? "" : "s", call.n_args);
    if (!function->is_aggregate && (call.where || call.rows))
        return REFUSE(planner, "\"%s\" is no aggregate, so it takes no \"where\" or \"over\"",
                      function->name);
    if (call.where && !ergo_expr_fits(planner, call.where, ERGO_CONDITION, "\"where\""))
        return NULL;
    const uint64_t parts[] = {call.where ? call.where->hash : 0, call.rows ? call.rows->hash : 0};
    call.hash =
        ergo_hash(ergo_hash(0, function->name, strlen(function->name)), parts, sizeof parts);
    call.size = 1 + (call.where ? call.where->size : 0) + (call.rows ? call.rows->size : 0);
    const ergo_expr **args = ERGO_NEW(planner->arena, const ergo_expr *, call.n_args);
    for (size_t i = 0; args && i < call.n_args; i++) {
        if (!(args[i] = check_argument(planner, &call, i)))
            return NULL;
        call.hash = ergo_hash(call.hash, &args[i]->hash, sizeof call.hash);
        call.size += args[i]->size;
    }
    call.type = type_of_call(&call);
    call.args = args;
    return keep(planner, call);
}

bool ergo_expr_link_test(const ergo_expr *condition, ergo_link_test *out)
{
    const bool is_denied = ergo_expr_is(condition, "not");
    const ergo_expr *test = is_denied ? condition->args[0] : condition;
    const bool has_ends = ergo_expr_is(test, "in") && !test->args[1]->column;
    if (!has_ends && !ergo_expr_is(test, "present") && !ergo_expr_is(test, "missing"))
        return false;
    const ergo_expr *path = test->args[0];
    *out = (ergo_link_test){path->hops[0].role, has_ends ? test->args[1]->rows : NULL,
                            is_denied != test->function->is_denial};
    return path->n_hops == 1 && !path->column && !path->hops[0].repeats;
}

/* False once it is known to be the row, as it is for a measure of the rows that link to it. Any
 * other definition belongs to its own table's row, whatever it reads. */
static bool narrow_owner(const ergo_expr *expr, ergo_owner *owner)
{
    if (expr->form == ERGO_PATH) {
        const ergo_expr *path = owner->path;
        const bool gathers = expr->meant && expr->type.many && !expr->meant->type.many;
        if (!expr->n_hops || gathers || (path && path->column != expr->column))
            return false;
        const size_t most = ERGO_MIN(expr->n_hops - 1, path ? owner->n_hops : SIZE_MAX);
        *owner = (ergo_owner){expr, 0};
        while (owner->n_hops < most &&
               (!path || ergo_hop_same(path->hops[owner->n_hops], expr->hops[owner->n_hops])))
            owner->n_hops++;
    }
    if (ergo_expr_is_aggregate(expr))
        return expr->rows != NULL;
    for (size_t i = 0; i < expr->n_args; i++)
        if (!narrow_owner(expr->args[i], owner))
            return false;
    return true;
}

ergo_owner ergo_expr_owner(const ergo_expr *argument)
{
    ergo_owner owner = {0};
    return narrow_owner(ergo_as_written(argument), &owner) ? owner : (ergo_owner){0};
}
