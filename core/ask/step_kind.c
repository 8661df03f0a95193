#include "core/ask/step_kind.h"

#include <string.h>

#include "core/english/lexicon.h"
#include "core/plan/members.h"

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    const ergo_plan *plan;
    ergo_step *step;
} describer;

const char *ergo_flag_wanted(const ergo_graph *graph, ergo_link_test link)
{
    const ergo_operation *ends = link.ends;
    if (!ends || ends->op != ERGO_SCAN || ends->n_things != 1 || ergo_role_is_inverse(link.role) ||
        ergo_graph_relation(graph, link.role)->holders[1] > 2)
        return NULL;
    char buffer[ERGO_FORMATTED_BYTES];
    const char *text = ergo_value_format(ends->things[0], buffer);
    const bool is_yes = ergo_word_is(text, ERGO_WORD_YES);
    if (!is_yes && (link.is_denied || !ergo_word_is(text, ERGO_WORD_NO) || strcmp(text, "F") == 0))
        return NULL; /* An F is more often a sex than a no. */
    return is_yes && !link.is_denied ? "yes" : "no";
}

uint32_t ergo_class_wanted(const ergo_expr *condition)
{
    if (!ergo_expr_is(condition, "in"))
        return ERGO_NONE;
    const ergo_expr *member = condition->args[0];
    const ergo_operation *rows = condition->args[1]->rows;
    const bool is_own = member->form == ERGO_PATH && !member->column && !member->n_hops;
    return is_own && rows->op == ERGO_SCAN ? rows->class : ERGO_NONE;
}

bool ergo_is_named(const ergo_operation *operation)
{
    return operation->op == ERGO_UNION
               ? ergo_is_named(operation->input) && ergo_is_named(operation->other)
               : operation->op == ERGO_SCAN && operation->class == ERGO_NONE;
}

static void add_cell(const describer *d, const char *name, ergo_value value)
{
    ERGO_PUSH(d->arena, &d->step->arguments, (ergo_argument){name, ERGO_ARGUMENT_CELL, value});
}

static void add_class(const describer *d, uint32_t class)
{
    ERGO_PUSH(d->arena, &d->step->arguments,
              (ergo_argument){"class", ERGO_ARGUMENT_CLASS, ergo_value_of(ERGO_NUMBER, class)});
}

static void add_source(const ergo_operation *source, void *context)
{
    const describer *d = context;
    ergo_step *step = d->step;
    const uint32_t order = (uint32_t)ergo_plan_order(d->plan, source);
    bool is_new = order || (source->n_things && step->arguments.count < 2);
    for (size_t i = 0; i < step->inputs.count; i++)
        is_new &= step->inputs.items[i] != order;
    for (size_t i = 0; is_new && !order && i < step->arguments.count; i++)
        is_new = !ergo_value_same(step->arguments.items[i].value, source->things[0]);
    if (is_new && order)
        ERGO_PUSH(d->arena, &step->inputs, order);
    else if (is_new)
        ERGO_PUSH(d->arena, &step->arguments,
                  (ergo_argument){step->arguments.count ? "other_entity" : "entity",
                                  ERGO_ARGUMENT_TERM, source->things[0]});
}

/* The last role of the first path in it, or ERGO_NONE. */
static uint32_t role_read(const ergo_expr *expr)
{
    uint32_t role = expr->n_hops ? expr->hops[expr->n_hops - 1].role : ERGO_NONE;
    for (size_t i = 0; role == ERGO_NONE && !expr->rows && i < expr->n_args; i++)
        role = role_read(expr->args[i]);
    return role;
}

static void describe_test(const describer *d, const ergo_expr *test)
{
    static const char *const bounds[] = {"threshold", "upper"};
    if (!ergo_expr_is_test(test) || !test->function->denied || ergo_expr_is(test, "in"))
        return;
    const bool is_range = ergo_expr_is(test, "between") && test->args[1]->form == ERGO_CONSTANT;
    add_cell(d, "comparator",
             ergo_string(ergo_expr_is(test, "missing")                ? "absent"
                         : ergo_expr_is(test, "between") && !is_range ? "="
                                                                      : test->function->name));
    for (size_t i = 1; i < ERGO_MIN(test->n_args, 3); i++)
        if (test->args[i]->form == ERGO_CONSTANT)
            add_cell(d, test->function->compares ? bounds[i - 1] : "text", test->args[i]->constant);
}

static const char *describe_filter(const describer *d, const ergo_expr *condition)
{
    ergo_link_test link;
    const bool is_link = ergo_expr_link_test(condition, &link) && link.ends;
    const char *flag = is_link ? ergo_flag_wanted(d->graph, link) : NULL;
    if (flag) {
        d->step->arguments.count -= d->step->arguments.count > 0; /* The flag is no entity. */
        add_cell(d, "comparator", ergo_string(flag));
        return "filter";
    }
    if (ergo_class_wanted(condition) != ERGO_NONE)
        add_class(d, ergo_class_wanted(condition));
    else if (!is_link)
        describe_test(d, condition);
    const bool is_denied = ergo_expr_is(condition, "not");
    return !ergo_expr_is(is_denied ? condition->args[0] : condition, "in") ? "filter"
           : is_denied ? "subtract"
                       : "intersect";
}

static const char *describe_aggregate(const describer *d, const ergo_operation *aggregate)
{
    const ergo_expr *measure = aggregate->outputs.count ? aggregate->outputs.items->value : NULL;
    const char *function =
        measure && ergo_expr_is_aggregate(measure) ? measure->function->name : "";
    d->step->role = measure ? role_read(measure) : ERGO_NONE;
    if (d->step->role == ERGO_NONE && aggregate->keys.count)
        d->step->role = role_read(aggregate->keys.items->value);
    const bool is_named_for_it = !aggregate->keys.count && aggregate->outputs.count == 1 &&
                                 (ergo_expr_is(measure, "count") || ergo_expr_is(measure, "sum") ||
                                  ergo_expr_is(measure, "average"));
    if (is_named_for_it)
        return function;
    if (*function)
        add_cell(d, "function", ergo_string(function));
    return aggregate->keys.count ? "group" : "aggregate";
}

static const char *describe_order(const describer *d, const ergo_operation *operation)
{
    const bool is_limit = operation->op == ERGO_LIMIT;
    const ergo_spec *key = &operation->by.items[is_limit ? 0 : operation->by.count - 1];
    d->step->role = role_read(key->value);
    add_cell(d, "direction", ergo_string(key->descending ? "max" : "min"));
    if (is_limit && (operation->count > 1 || operation->exact_place))
        add_cell(d, operation->exact_place ? "place" : "limit",
                 ergo_value_of(ERGO_NUMBER, (int64_t)operation->count));
    return !is_limit ? "sort" : ergo_is_named(operation->input) ? "compare" : "best";
}

static const char *describe(const describer *d, const ergo_operation *operation)
{
    switch (operation->op) {
    case ERGO_SCAN:
        if (operation->class != ERGO_NONE)
            add_class(d, operation->class);
        return "all";
    case ERGO_FOLLOW:
        if (operation->other)
            add_cell(d, "exclude_start", ergo_value_of(ERGO_BOOLEAN, true));
        return "follow";
    case ERGO_FILTER:
        return operation->value ? describe_filter(d, operation->value) : "filter";
    case ERGO_EXISTS:
        return "verify";
    case ERGO_AGGREGATE:
        return describe_aggregate(d, operation);
    case ERGO_PROJECT:
        d->step->role = role_read(operation->outputs.items->value);
        return "show";
    case ERGO_SORT:
    case ERGO_LIMIT:
        return describe_order(d, operation);
    case ERGO_UNION:
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        break;
    }
    return ergo_operator_form_of(operation->op)->name;
}

void ergo_describe_step(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan,
                        const ergo_operation *operation, ergo_step *step)
{
    describer d = {arena, graph, plan, step};
    if (operation->op == ERGO_FOLLOW && operation->other &&
        !ergo_plan_order(plan, operation->other))
        add_source(operation->input, &d); /* What it leaves out is the entity of an earlier step. */
    else
        ergo_operation_sources(operation, add_source, &d);
    step->role = operation->value ? role_read(operation->value) : ERGO_NONE;
    step->operation = describe(&d, operation);
}
