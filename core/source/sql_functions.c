#include "core/source/sql_functions.h"

#include "core/source/column_names.h"
#include "core/store/calendar.h"
#include "core/store/number.h"

#define APPLY(...) ERGO_APPLY(r->planner, __VA_ARGS__)
#define REFUSE(...) ERGO_SQL_REFUSE(r, __VA_ARGS__)

/* Each of these makes a call from its node. `name` is that of a plan's function. */
typedef const ergo_expr *maker(ergo_sql_reader *r, const ergo_sql_node *call, const char *name);

static const ergo_expr *argument(ergo_sql_reader *r, const ergo_sql_node *call, size_t i)
{
    return r->fault ? NULL : ergo_sql_value(r, call->args.items[i]);
}

static const ergo_expr *make_plainly(ergo_sql_reader *r, const ergo_sql_node *call,
                                     const char *name)
{
    const ergo_expr *args[ERGO_MAX_ARGUMENTS];
    ergo_expr draft = {.function = ergo_function_named(name), .args = args};
    for (; draft.n_args < ERGO_MIN(call->args.count, ERGO_MAX_ARGUMENTS); draft.n_args++) {
        const ergo_kinds takes = ergo_function_takes(draft.function, draft.n_args);
        const ergo_sql_node *node = call->args.items[draft.n_args];
        const ergo_expr *arg = takes & ERGO_NUMBERS && !(takes & ERGO_CONDITION)
                                   ? ergo_sql_number(r, node)
                                   : ergo_sql_value(r, node);
        const ergo_expr date = {ERGO_PATH, .type = {ERGO_DATES, ERGO_DATE}};
        if (!arg)
            return NULL;
        args[draft.n_args] = takes & ERGO_DATES && !(takes & ERGO_STRINGS)
                                 ? ergo_sql_beside(r->planner, arg, &date)
                                 : arg;
    }
    if (call->filter && !(draft.where = ergo_sql_condition(r, call->filter, false)))
        return NULL;
    return ergo_expr_call(r->planner, draft);
}

static bool is_julian_day(const ergo_sql_node *node)
{
    return node->form == ERGO_SQL_CALL && strcmp(node->function, "julianday") == 0 &&
           node->args.count == 1;
}

static const ergo_expr *make_difference(ergo_sql_reader *r, const ergo_sql_node *call,
                                        const char *name)
{
    const ergo_sql_node *left = call->args.items[0], *right = call->args.items[1];
    const bool in_days = is_julian_day(left) && is_julian_day(right);
    const ergo_expr *a = ergo_sql_number(r, in_days ? left->args.items[0] : left);
    const ergo_expr *b = a ? ergo_sql_number(r, in_days ? right->args.items[0] : right) : NULL;
    if (!b)
        return NULL;
    if (!in_days && a->type.kind != ERGO_DATE && b->type.kind != ERGO_DATE)
        return APPLY(name, a, b);
    return APPLY("days_between", ergo_sql_beside(r->planner, b, a),
                 ergo_sql_beside(r->planner, a, b));
}

static const ergo_expr *make_negative(ergo_sql_reader *r, const ergo_sql_node *call,
                                      const char *name)
{
    const ergo_sql_node *node = call->args.items[0];
    if (node->form == ERGO_SQL_LITERAL && node->literal.kind == ERGO_NUMBER)
        return ergo_expr_constant(r->planner, ergo_number_negate(node->literal));
    return APPLY(name, ergo_sql_whole(r->planner, 0), ergo_sql_number(r, node));
}

static const ergo_expr *make_round(ergo_sql_reader *r, const ergo_sql_node *call, const char *name)
{
    const ergo_expr *value = argument(r, call, 0);
    return APPLY(name, value,
                 call->args.count > 1 ? argument(r, call, 1) : ergo_sql_whole(r->planner, 0));
}

/* One of two results, which must be of one kind. `test` is NULL for the first that is present. */
static const ergo_expr *choose(ergo_sql_reader *r, const ergo_expr *test, const ergo_expr *first,
                               const ergo_expr *second)
{
    const ergo_expr *a = ergo_sql_beside(r->planner, first, second);
    const ergo_expr *b = ergo_sql_beside(r->planner, second, first);
    if (a && b && a->type.kinds && b->type.kinds && !(a->type.kinds & b->type.kinds))
        return REFUSE("its results must be of one kind, and are a %s and a %s",
                      ergo_type_name(a->type.kind), ergo_type_name(b->type.kind));
    return test ? APPLY("if", test, a, b) : APPLY("otherwise", a, b);
}

static const ergo_expr *make_case(ergo_sql_reader *r, const ergo_sql_node *call, const char *name)
{
    (void)name;
    const ergo_expr **parts = ERGO_NEW(r->planner->arena, const ergo_expr *, call->args.count);
    size_t at = call->args.count - 1;
    for (size_t i = 0; i <= at; i++)
        if (!parts ||
            !(parts[i] = i % 2 || i == at ? argument(r, call, i)
                                          : ergo_sql_condition(r, call->args.items[i], false)))
            return NULL;
    const ergo_expr *rest = parts[at];
    for (; rest && at > 1; at -= 2)
        rest = choose(r, parts[at - 2], parts[at - 1], rest);
    return rest;
}

static const ergo_expr *make_coalesce(ergo_sql_reader *r, const ergo_sql_node *call,
                                      const char *name)
{
    (void)name;
    const ergo_expr *value = argument(r, call, 0);
    for (size_t i = 1; value && i < call->args.count; i++)
        value = choose(r, NULL, value, argument(r, call, i));
    return value;
}

static const ergo_expr *make_nullif(ergo_sql_reader *r, const ergo_sql_node *call, const char *name)
{
    const ergo_expr *a = argument(r, call, 0);
    return APPLY("if", APPLY(name, a, ergo_sql_beside(r->planner, argument(r, call, 1), a)),
                 ergo_expr_constant(r->planner, ergo_missing()), a);
}

/* It passes over missing values. `name` is the sign by which a later one takes the lead. */
static const ergo_expr *make_extreme(ergo_sql_reader *r, const ergo_sql_node *call,
                                     const char *name)
{
    const ergo_expr *best = argument(r, call, 0);
    for (size_t i = 1; best && best->size <= ERGO_MAX_DEFINITION_SIZE && i < call->args.count;
         i++) {
        const ergo_expr *next = ergo_sql_beside(r->planner, argument(r, call, i), best);
        const ergo_expr *leads = APPLY("or", APPLY(name, next, best), APPLY("missing", best));
        best = leads ? choose(r, leads, next, best) : NULL;
    }
    return best;
}

/* SQL's month is a number from 1, where a plan's is a period. */
static const ergo_expr *make_month(ergo_sql_reader *r, const ergo_sql_node *call, const char *name)
{
    const ergo_expr *date = argument(r, call, 0), *year = APPLY("year", date);
    const ergo_expr *start = ergo_expr_constant(r->planner, ergo_date_make(1000, 1, 1, ERGO_DAY));
    return APPLY(
        "-",
        APPLY("+", APPLY(name, start, APPLY("month", date)), ergo_sql_whole(r->planner, 12001)),
        APPLY("*", ergo_sql_whole(r->planner, 12), year));
}

static const ergo_expr *make_period(ergo_sql_reader *r, const ergo_sql_node *call, const char *name)
{
    (void)name;
    const ergo_sql_node *unit = call->args.items[0];
    if (unit->form != ERGO_SQL_LITERAL || unit->literal.kind != ERGO_STRING ||
        !ergo_word_in(unit->literal.text, "year quarter month week day"))
        return REFUSE("date_trunc takes 'year', 'quarter', 'month', 'week' or 'day', and a date");
    return APPLY(unit->literal.text, argument(r, call, 1));
}

static bool reads(const ergo_expr *expr, bool many)
{
    expr = ergo_as_written(expr);
    bool does = expr->form == ERGO_PATH && (!many || expr->type.many);
    for (size_t i = 0; i < expr->n_args; i++)
        does |= reads(expr->args[i], many);
    return does;
}

static const ergo_expr *make_aggregate(ergo_sql_reader *r, const ergo_sql_node *call,
                                       const char *name)
{
    const bool counts = strcmp(name, "count") == 0;
    if (r->is_in_aggregate)
        return REFUSE("an aggregate cannot go inside another");
    if (call->is_distinct && !counts)
        return REFUSE("only count() takes DISTINCT");
    ergo_sql_node own = *call;
    const ergo_sql_node *first = own.args.count ? own.args.items[0] : NULL;
    if (counts && first && first->form == ERGO_SQL_LITERAL && first->literal.kind != ERGO_MISSING)
        own.args.count = 0;
    r->is_in_aggregate = true;
    const ergo_expr *made = make_plainly(r, &own, call->is_distinct ? "count_distinct" : name);
    r->is_in_aggregate = false;
    if (!made)
        return NULL;
    if (made->n_args && !reads(made, false))
        return REFUSE("%s() reads no column; count(*) counts the rows", call->function);
    const bool many = reads(made, true);
    r->reads_many |= many;
    r->aggregate = r->aggregate || many ? r->aggregate : call;
    return made;
}

enum { ANY = ERGO_MAX_DEFINITION_BYTES };

/* Those that a plan lacks, or calls otherwise. */
static const struct {
    const char *name;
    size_t least, most;
    maker *make;
    const char *in_plans;
} functions[] = {
    {"-", 2, 2, make_difference, "-"},
    {"minus sign", 1, 1, make_negative, "-"},
    {"abs", 1, 1, make_plainly, "absolute"},
    {"round", 1, 2, make_round, "round"},
    {"case", 3, ANY, make_case, NULL},
    {"if", 3, 3, make_case, NULL},
    {"iif", 3, 3, make_case, NULL},
    {"coalesce", 2, ERGO_MAX_ARGUMENTS, make_coalesce, NULL},
    {"ifnull", 2, 2, make_coalesce, NULL},
    {"nullif", 2, 2, make_nullif, "="},
    {"greatest", 2, ERGO_MAX_ARGUMENTS, make_extreme, ">"},
    {"least", 2, ERGO_MAX_ARGUMENTS, make_extreme, "<"},
    {"date", 1, 1, make_plainly, "day"},
    {"day", 1, 1, make_plainly, "day_of_month"},
    {"month", 1, 1, make_month, "months_between"},
    {"quarter", 1, 1, make_plainly, "quarter_of_year"},
    {"date_trunc", 2, 2, make_period, NULL},
    {"avg", 1, 1, make_aggregate, "average"},
};

static const ergo_expr *refuse_function(ergo_sql_reader *r, const char *name)
{
    ergo_arena *arena = r->planner->arena;
    if (ergo_word_in(name, "julianday datediff date_diff"))
        return REFUSE("for %s(), subtract one date from another, or use days_between(from, to)",
                      name);
    ergo_nearest nearest = {.sought = name};
    for (size_t i = 0; i < ERGO_COUNT(functions); i++)
        ergo_nearest_offer(arena, &nearest, functions[i].name);
    for (size_t i = 0; ergo_function_at(i); i++)
        ergo_nearest_offer(arena, &nearest, ergo_function_at(i)->name);
    return REFUSE("there is no function \"%.60s\"%s", name, ergo_nearest_hint(arena, &nearest));
}

const ergo_expr *ergo_sql_function(ergo_sql_reader *r, const ergo_sql_node *call)
{
    const char *name = call->function;
    const ergo_function *own = ergo_function_named(name);
    maker *make = !own ? NULL : own->is_aggregate ? make_aggregate : make_plainly;
    for (size_t i = 0; i < ERGO_COUNT(functions); i++) {
        if (strcmp(functions[i].name, call->function) != 0)
            continue;
        if (call->args.count < functions[i].least || call->args.count > functions[i].most)
            return REFUSE("%s() cannot take %zu argument%s", name, call->args.count,
                          call->args.count == 1 ? "" : "s");
        make = functions[i].make;
        name = functions[i].in_plans;
    }
    if (!make)
        return refuse_function(r, call->function);
    if (make != make_aggregate && (call->filter || call->is_distinct))
        return REFUSE("%s() is no aggregate, so it takes no DISTINCT or FILTER", call->function);
    return make(r, call, name);
}
