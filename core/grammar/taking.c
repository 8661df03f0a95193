#include "core/grammar/taking.h"

#include <string.h>

#include "core/grammar/own_units.h"
#include "core/question/taught_words.h"
#include "core/store/calendar.h"

ergo_fit ergo_settle_mention(const ergo_graph *graph, const ergo_mention *mention, uint32_t role,
                             ergo_arena *arena, ergo_u32s *out)
{
    const ergo_candidate *candidates = mention->candidates.items;
    size_t first = 0;
    while (first < mention->candidates.count &&
           !ergo_candidate_holds(graph, &candidates[first], role))
        first++;
    const bool any = first < mention->candidates.count;
    const ergo_fit fit = candidates[any ? first : 0].fit;
    for (size_t i = 0; out && i < mention->candidates.count; i++)
        if (candidates[i].fit == fit && (!any || ergo_candidate_holds(graph, &candidates[i], role)))
            ERGO_PUSH(arena, out, candidates[i].term);
    return fit;
}

uint32_t ergo_taken_role(const ergo_taking *t)
{
    return ergo_action_has_role(t->action) ? ergo_graph_role(t->q, t->action->label) : ERGO_NONE;
}

const ergo_operation *ergo_rows_of(const ergo_taking *t, const ergo_subgraph *g, uint32_t role)
{
    const ergo_action *last = &g->made_by;
    /* Following a role leaves out the members that lack it, so a test for that is idle. */
    if (t->action->op == ERGO_OP_FOLLOW && last->op == ERGO_OP_HAS &&
        last->variant == ERGO_HAS_ANY && last->label == t->action->label && last->source)
        g = last->source;
    if (!g->mention)
        return g->operation;
    ergo_settle_mention(t->q->graph, g->mention, role, t->planner->arena, &t->out->named);
    return ergo_scan_terms(t->planner,
                           &t->out->named); /* Candidates that fit alike are in order. */
}

const ergo_expr *ergo_path_of(const ergo_taking *t, const ergo_operation *input, uint32_t role)
{
    const ergo_expr *first = ergo_expr_column(t->planner, input, 0);
    return role == ERGO_NONE ? first : ergo_expr_hop(t->planner, first, (ergo_hop){role, false});
}

const ergo_expr *ergo_value_read(const ergo_taking *t)
{
    const ergo_subgraph *source = t->action->source;
    return t->action->label == ERGO_NONE && ergo_subgraph_has_groups(source)
               ? ergo_expr_column(t->planner, source->operation, 1)
               : ergo_path_of(t, source->operation, ergo_taken_role(t));
}

const ergo_expr *ergo_is_among(const ergo_taking *t, const ergo_expr *value,
                               const ergo_operation *rows)
{
    return ERGO_APPLY(t->planner, "in", value, ergo_expr_rows(t->planner, rows, 0));
}

static const ergo_expr *value_test(const ergo_taking *t, const ergo_expr *path, uint32_t term,
                                   bool wanted)
{
    const ergo_expr *test = ergo_is_among(
        t, path, ergo_scan_terms(t->planner, &(ergo_u32s){&term, term != ERGO_NONE, 1}));
    return wanted ? test : ERGO_APPLY(t->planner, "not", test);
}

const ergo_expr *ergo_presence_test(const ergo_taking *t, const ergo_expr *path)
{
    const uint32_t variant = t->action->variant;
    const ergo_label *label = ergo_action_label(t->q, t->action);
    if (variant >= ERGO_HAS_YES)
        return variant == ERGO_HAS_NO && label->no != ERGO_NONE
                   ? value_test(t, path, label->no, true)
                   : value_test(t, path, label->yes, variant == ERGO_HAS_YES);
    if (variant == ERGO_HAS_NONE && label->yes != ERGO_NONE && path && path->type.many)
        return value_test(t, path, label->yes, false); /* "Ranges with no glaciated peak". */
    if (label->none != ERGO_NONE && path && path->n_hops == 1 && !path->type.many)
        return value_test(t, path, label->none, variant == ERGO_HAS_NONE);
    return ERGO_APPLY(t->planner, variant == ERGO_HAS_ANY ? "present" : "missing", path);
}

const ergo_expr *ergo_range_test(const ergo_taking *t, const ergo_expr *value,
                                 ergo_comparator comparator, const ergo_expr *low,
                                 const ergo_expr *high)
{
    static const char *const signs[ERGO_COMPARATORS] = {"=", "<", "<=", ">", ">="};
    if (comparator == ERGO_EQUAL && low && high && low->hash != high->hash)
        return ERGO_APPLY(t->planner, "between", value, low, high);
    const bool from_top = comparator == ERGO_AT_MOST || comparator == ERGO_ABOVE;
    return ERGO_APPLY(t->planner, signs[comparator], value, from_top ? high : low);
}

/* What the amount's function gives for the dates that it means. 2024 began on a Monday. */
static const ergo_operation *calendar_parts(const ergo_taking *t, const ergo_quantity *amount)
{
    const bool is_day = strcmp(amount->part, "weekday") == 0,
               is_month = strcmp(amount->part, "month_name") == 0;
    ERGO_VEC(ergo_value) parts = {0};
    for (int place = (int)amount->from.digits; place <= amount->to.digits; place++) {
        ergo_value date = ergo_date_make(2024,
                                         is_day     ? 1
                                         : is_month ? place
                                                    : 3 * place,
                                         is_day ? place : 1, ERGO_DAY);
        ERGO_PUSH(
            t->planner->arena, &parts,
            ergo_function_named(amount->part)->run(&(ergo_arguments){.args = &date, .count = 1}));
    }
    return ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_SCAN,
                                                            .class = ERGO_NONE,
                                                            .things = parts.items,
                                                            .n_things = parts.count});
}

const ergo_expr *ergo_amount_test(const ergo_taking *t, const ergo_expr *value,
                                  ergo_comparator comparator, const ergo_quantity *amount)
{
    if (amount->part && comparator != ERGO_EQUAL)
        return NULL;
    if (amount->part && value && value->type.kind != ERGO_NUMBER)
        return ergo_is_among(t, ERGO_APPLY(t->planner, amount->part, value),
                             calendar_parts(t, amount));
    return ergo_range_test(t, value, comparator, ergo_in_own_unit(t, value, amount, amount->from),
                           ergo_in_own_unit(t, value, amount, amount->to));
}

const ergo_expr *ergo_aggregate_of(const ergo_taking *t, const char *function,
                                   const ergo_expr *value, const ergo_operation *over)
{
    return ergo_expr_call(t->planner, (ergo_expr){.function = ergo_function_named(function),
                                                  .args = &value,
                                                  .n_args = 1,
                                                  .rows = over});
}

const ergo_expr *ergo_row_count(const ergo_taking *t)
{
    return ergo_expr_call(t->planner, (ergo_expr){.function = ergo_function_named("count")});
}

const ergo_operation *ergo_filtered(const ergo_taking *t, const ergo_expr *condition)
{
    const ergo_subgraph *source = t->action->source;
    t->out->groups = source->groups;
    return ergo_operation_make(
        t->planner,
        (ergo_operation){.op = ERGO_FILTER, .input = source->operation, .value = condition});
}
