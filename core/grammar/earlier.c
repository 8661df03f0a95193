#include "core/grammar/earlier.h"

#include <string.h>

#include "core/grammar/paraphrase.h"
#include "core/grammar/routes.h"
#include "core/plan/from_json.h"
#include "core/plan/reading.h"

typedef struct {
    ergo_wording wording;
    ergo_earlier *out;
    bool has_rows_only, is_grouped; /* So far. */
} splitter;

static void note_relations(ergo_part *part, const ergo_expr *expr)
{
    if (!expr)
        return;
    expr = ergo_as_written(expr);
    if (expr->n_hops && part->n_relations < ERGO_MAX_PART_RELATIONS)
        part->relations[part->n_relations++] =
            ergo_role_relation(expr->hops[expr->n_hops - 1].role);
    for (size_t i = 0; i < expr->n_args; i++)
        note_relations(part, expr->args[i]);
    note_relations(part, expr->where);
}

/* The arithmetic that a test or an aggregate is about, or that the expression is itself. */
static const ergo_expr *calculation_in(const ergo_expr *expr)
{
    while (expr && expr->n_args && (ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr)))
        expr = ergo_as_written(expr->args[0]);
    for (size_t i = 0; expr && i < expr->n_args; i++)
        if (ergo_expr_is_aggregate(expr->args[i]))
            return NULL;
    return expr && expr->n_args > 1 ? expr : NULL;
}

/* `about` is what its text ends with, or NULL. */
static bool add(splitter *s, const ergo_operation *step, ergo_part part, const ergo_expr *about)
{
    if (s->out->count == ERGO_MAX_PARTS)
        return false;
    ergo_arena *arena = s->wording.arena;
    if (about)
        part.text = ergo_arena_format(arena, "%s %s", part.text,
                                      ergo_expr_english(&s->wording, step->input, about));
    part.text = ergo_tersely(arena, part.text);
    part.table = (step->input ? step->input : step)->columns->type.class;
    part.value = calculation_in(about ? ergo_as_written(about) : NULL);
    const ergo_operation *rows = step->input;
    if (part.kind == ERGO_PART_MEASURE && rows->op == ERGO_PROJECT && rows->keep &&
        rows->width == 2)
        part.per_row = rows->outputs.items->value;
    note_relations(&part, about);
    note_relations(&part, part.per_row);
    s->out->parts[s->out->count++] = part;
    return true;
}

static bool add_each(splitter *s, const ergo_operation *step, ergo_part_kind kind, const char *text,
                     ergo_specs specs)
{
    for (size_t i = 0; i < specs.count; i++) {
        const ergo_expr *expr = specs.items[i].value;
        const bool is_shown_anyway =
            expr->column ||
            (kind == ERGO_PART_COLUMN && expr->form == ERGO_PATH && !ergo_as_written(expr)->n_hops);
        if (!is_shown_anyway && !add(s, step, (ergo_part){kind, text, .expr = expr}, expr))
            return false;
    }
    return true;
}

static bool add_step(splitter *s, const ergo_operation *step, const char *action,
                     const char *variant, ergo_value number, const ergo_expr *about)
{
    ergo_arena *arena = s->wording.arena;
    const char *amount = number.kind == ERGO_NUMBER ? ergo_value_english(arena, number) : "";
    return add(s, step,
               (ergo_part){ERGO_PART_STEP,
                           ergo_arena_format(arena, "%s %s %s", action, variant, amount),
                           .action = action, .variant = variant, .number = number},
               about);
}

static bool add_filter(splitter *s, const ergo_operation *step)
{
    static const char *const signs[ERGO_COMPARATORS] = {"=", "<", "<=", ">", ">="};
    const ergo_expr *test = step->value;
    if (s->has_rows_only)
        return add(s, step, (ergo_part){ERGO_PART_CONDITION, "where", .expr = test}, test);
    for (size_t v = 0; s->is_grouped && v < ERGO_COMPARATORS; v++)
        if (ergo_expr_is(test, signs[v]) && test->args[1]->form == ERGO_CONSTANT)
            return add_step(s, step, "having", ergo_having_action.variants[v].name,
                            test->args[1]->constant, NULL);
    return false;
}

static bool add_aggregate(splitter *s, const ergo_operation *step)
{
    const bool was_grouped = s->is_grouped;
    s->is_grouped = true;
    if (!was_grouped)
        return add_each(s, step, ERGO_PART_KEY, "by", step->keys) &&
               add_each(s, step, ERGO_PART_MEASURE, "", step->outputs);
    if (step->keys.count || step->outputs.count != 1 ||
        !ergo_expr_is_aggregate(step->outputs.items->value))
        return false;
    const char *function = step->outputs.items->value->function->name;
    const bool counts = strcmp(function, "count") == 0;
    return add_step(s, step, counts ? "count" : "overall", counts ? "plain" : function,
                    (ergo_value){0}, NULL);
}

static bool add_ranking(splitter *s, const ergo_operation *step)
{
    static const char *const limits[] = {"lowest", "highest", "lowest_in_each", "highest_in_each"};
    static const char *const orders[] = {"rising", "falling", "key_rising", "key_falling"};
    if (step->by.count != 1)
        return false;
    const ergo_spec *by = step->by.items;
    const ergo_expr *about = s->is_grouped ? NULL : by->value;
    if (step->op == ERGO_SORT)
        return add_step(s, step, "order",
                        orders[2 * (s->is_grouped && !by->value->column) + by->descending],
                        (ergo_value){0}, about);
    return !step->exact_place &&
           (s->is_grouped || add_each(s, step, ERGO_PART_KEY, "by", step->keys)) &&
           add_step(
               s, step, "top", limits[2 * (s->is_grouped && step->keys.count) + by->descending],
               step->count > 1 ? ergo_value_of(ERGO_NUMBER, (int64_t)step->count) : (ergo_value){0},
               about);
}

static bool add_own_parts(splitter *s, const ergo_operation *step)
{
    const ergo_value none = {0};
    switch (step->op) {
    case ERGO_SCAN:
        return step->class != ERGO_NONE &&
               add(s, step,
                   (ergo_part){ERGO_PART_TABLE, .text = ergo_rows_english(&s->wording, step)},
                   NULL);
    case ERGO_FILTER:
        return add_filter(s, step);
    case ERGO_AGGREGATE:
        return add_aggregate(s, step);
    case ERGO_PROJECT: /* One that keeps its input only shows the keys of the limit after it. */
        return step->keep || add_each(s, step, ERGO_PART_COLUMN, "show", step->outputs);
    case ERGO_FOLLOW:
        return !step->other && add_each(s, step, ERGO_PART_COLUMN, "show",
                                        (ergo_specs){&(ergo_spec){.value = step->value}, 1});
    case ERGO_SORT:
    case ERGO_LIMIT:
        return add_ranking(s, step);
    case ERGO_EXISTS:
        return add_step(s, step, "verify", "plain", none, NULL);
    case ERGO_SHARE:
        return add_step(s, step, "window", step->keys.count ? "share_in_each" : "share", none,
                        NULL);
    case ERGO_CHANGE:
        return add_step(s, step, "window", step->percent ? "growth" : "change", none, NULL);
    case ERGO_RUNNING_TOTAL:
        return add_step(s, step, "window", "running_total", none, NULL);
    case ERGO_UNION:
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
        break;
    }
    return false;
}

/* Choosing the columns comes last. */
static bool split(splitter *s, const ergo_operation *step)
{
    const ergo_operation *input = step->input;
    if (input && (input->op == ERGO_FOLLOW || (input->op == ERGO_PROJECT && !input->keep) ||
                  !split(s, input)))
        return false;
    s->has_rows_only &= step->op == ERGO_SCAN || step->op == ERGO_FILTER;
    return add_own_parts(s, step);
}

ergo_status ergo_read_earlier(const ergo_planner *planner, const ergo_repertoire *known,
                              json_t *after, const ergo_earlier **out)
{
    *out = NULL;
    if (!after)
        return ERGO_OK;
    ergo_plan plan;
    ERGO_TRY(ergo_plan_from_json(planner, after, "/after", &plan));
    splitter s = {{.arena = planner->arena, .graph = planner->graph},
                  ERGO_NEW(planner->arena, ergo_earlier, 1),
                  .has_rows_only = true};
    const ergo_operation *last = ergo_plan_result(&plan);
    const bool numbers_rows = last->op == ERGO_PROJECT && last->keep;
    if (s.out && !(known->variants[ERGO_OP_KEEP] && ergo_graph_is_tables(planner->graph) &&
                   split(&s, numbers_rows ? last->input : last)))
        s.out->count = 0;
    *out = s.out;
    return ergo_arena_check(planner->arena, planner->err);
}

const ergo_subgraph *ergo_step_on_part(const ergo_subgraph *last, const ergo_part *part)
{
    while (last && (last->made_by.part != part || last->made_by.variant == ERGO_KEEP_VALUE))
        last = last->made_by.source;
    return last;
}

static bool remakes(const ergo_question *q, const ergo_action *action, const ergo_part *part)
{
    static const ergo_shape_part shapes[] = {[ERGO_PART_CONDITION] = ERGO_SHAPE_CONDITIONS,
                                             [ERGO_PART_KEY] = ERGO_SHAPE_KEYS,
                                             [ERGO_PART_MEASURE] = ERGO_SHAPE_MEASURES,
                                             [ERGO_PART_COLUMN] = ERGO_SHAPE_COLUMNS};
    const ergo_action_kind *kind = ergo_op_kind(action->op);
    if (part->kind == ERGO_PART_STEP)
        return strcmp(kind->name, part->action) == 0;
    if (part->kind == ERGO_PART_TABLE || kind->counts_as != shapes[part->kind])
        return false;
    const ergo_action *before = &action->source->made_by;
    action = action->label == ERGO_NONE && before->op == ERGO_OP_PICK ? before : action;
    return action->label != ERGO_NONE ? ergo_part_reads(part, ergo_action_label(q, action)->index)
                                      : before->part == part || !part->n_relations;
}

bool ergo_part_is_replaced(const ergo_question *q, const ergo_state *state, const ergo_part *part)
{
    for (size_t i = 0; i < state->n_steps; i++)
        if (remakes(q, &state->steps[i]->made_by, part))
            return true;
    return false;
}

int ergo_parts_open(const ergo_question *q, const ergo_state *state, ergo_part_kind kind)
{
    const ergo_subgraph *last = state->n_steps ? state->steps[state->n_steps - 1] : NULL;
    int count = 0;
    for (const ergo_part *part = q->earlier.parts; part < q->earlier.parts + q->earlier.count;
         part++)
        count += part->kind == kind && !ergo_step_on_part(last, part) &&
                 (kind == ERGO_PART_CONDITION || !ergo_part_is_replaced(q, state, part));
    return count;
}

bool ergo_state_follows_up(const ergo_state *state)
{
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->part || (action->number && ergo_number_is_earlier(action->number)))
            return true;
    }
    return false;
}
