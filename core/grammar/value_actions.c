/* The actions that test, rank or show the members' values. */
#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/taking.h"

enum { MAX_SHOWN_COLUMNS = 4 };

/* Keep the members whose value passes a number or a date. */

static void offer_numbers(const ergo_offering *o, ergo_action action)
{
    for (size_t i = 0; i < o->q->numbers.count; i++) {
        action.number = &o->q->numbers.items[i];
        if (ergo_is_unused(o, action.number->place))
            ergo_offer(o, action, ERGO_EQUAL, ERGO_AT_LEAST);
    }
}

static void offer_filter(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer_on_values(o, g, offer_numbers);
}

static const ergo_operation *plan_filter(const ergo_taking *t)
{
    return ergo_filtered(t,
                         ergo_amount_test(t, ergo_value_read(t),
                                          (ergo_comparator)t->action->variant, t->action->number));
}

const ergo_action_kind ergo_filter_action = {
    "filter",
    {{"equal", ERGO_CUE_NONE, "equal to", .dated_words = "in"},
     {"below", ERGO_CUE_NONE, "below", .dated_words = "before"},
     {"at_most", ERGO_CUE_NONE, "at most", .dated_words = "until"},
     {"above", ERGO_CUE_NONE, "above", .dated_words = "after"},
     {"at_least", ERGO_CUE_NONE, "at least", .dated_words = "since"}},
    ERGO_ON_SET,
    offer_filter,
    plan_filter,
    ergo_word_as_condition,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .narrows = true,
};

/* The same, against another subgraph's values or its number. */

static void offer_others(const ergo_offering *o, ergo_action action)
{
    for (size_t i = 0; i < o->state->n_sources; i++) {
        const ergo_subgraph *other = action.other = o->state->sources[i];
        const bool has_role = action.label != ERGO_NONE && ergo_subgraph_is_set(other) &&
                              other->role_shares[action.label] > 0;
        if (other != action.source &&
            (has_role || ergo_subgraph_is_number(other) || ergo_holds_values(o->q, other)))
            ergo_offer(o, action, ERGO_EQUAL, ERGO_AT_LEAST);
    }
}

static void offer_compare(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer_on_values(o, g, offer_others);
}

/* What the other subgraph is compared by: its members if they are values, else as the source. */
static const ergo_expr *other_value(const ergo_taking *t, const ergo_operation *rows)
{
    const ergo_subgraph *other = t->action->other;
    const bool is_own = ERGO_KIND(rows->columns->type.kind) & ERGO_QUANTITIES;
    const uint32_t role = is_own ? ERGO_NONE : ergo_taken_role(t);
    return role == ERGO_NONE && ergo_subgraph_has_groups(other)
               ? ergo_expr_column(t->planner, rows, 1)
               : ergo_path_of(t, rows, role);
}

static const ergo_operation *plan_compare(const ergo_taking *t)
{
    const ergo_operation *rows = ergo_rows_of(t, t->action->other, ergo_taken_role(t));
    if (!rows)
        return NULL;
    const ergo_expr *low = ergo_expr_rows(t->planner, rows, 0), *high = low;
    if (!rows->has_one_row) {
        low = ergo_aggregate_of(t, "min", other_value(t, rows), rows);
        high = ergo_aggregate_of(t, "max", other_value(t, rows), rows);
    }
    return ergo_filtered(
        t, ergo_range_test(t, ergo_value_read(t), (ergo_comparator)t->action->variant, low, high));
}

/* English is loose here: "not older than" is a comparison. */
const ergo_action_kind ergo_compare_action = {
    "compare",
    {{"equal", ERGO_CUE_NONE, "same as", .dated_words = "same as"},
     {"below", ERGO_CUE_THAN, "less than", .dated_words = "before"},
     {"at_most", ERGO_CUE_THAN, "at most", .dated_words = "until"},
     {"above", ERGO_CUE_THAN, "more than", .dated_words = "after"},
     {"at_least", ERGO_CUE_THAN, "at least", .dated_words = "since"}},
    ERGO_ON_SET,
    offer_compare,
    plan_compare,
    ergo_word_as_condition,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN) | ERGO_CUE_BIT(ERGO_CUE_NEGATION) |
             ERGO_CUE_BIT(ERGO_CUE_EITHER),
    .narrows = true,
};

/* Keep the members whose text, or whose own name, has a piece of the question in it. */

static void offer_pieces(const ergo_offering *o, const ergo_subgraph *g, uint32_t role)
{
    for (const ergo_piece *it = o->q->pieces.items; it < o->q->pieces.items + o->q->pieces.count;
         it++)
        if (ergo_is_unused(o, it->place))
            ergo_offer(o, (ergo_action){.label = role, .source = g, .piece = it}, 0, 2);
}

static void offer_match(const ergo_offering *o, const ergo_subgraph *g)
{
    if (!o->q->pieces.count)
        return;
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++)
        if (!ergo_role_is_inverse(role) && !ergo_shown_relation(o->q, role)->ordered)
            offer_pieces(o, g, role);
    offer_pieces(o, g, ERGO_NONE);
}

static const ergo_operation *plan_match(const ergo_taking *t)
{
    const ergo_expr *text = ergo_path_of(t, t->action->source->operation, ergo_taken_role(t));
    const ergo_expr *piece = ergo_expr_constant(t->planner, ergo_string(t->action->piece->text));
    return ergo_filtered(t,
                         ERGO_APPLY(t->planner, ergo_action_variant(t->action)->name, text, piece));
}

const ergo_action_kind ergo_match_action = {
    "match",
    {{"contains", ERGO_CUE_CONTAINS, .words = "containing"},
     {"starts", ERGO_CUE_STARTS, .words = "starting"},
     {"ends", ERGO_CUE_ENDS, .words = "ending"}},
    ERGO_ON_SET,
    offer_match,
    plan_match,
    ergo_word_as_condition,
    .narrows = true,
};

/* Keep the first by a value, with any ties. A number says how many, or which place. */

static void offer_limits(const ergo_offering *o, ergo_action action)
{
    ergo_offer(o, action, 0, 1);
    for (size_t i = 0; i < o->q->numbers.count; i++) {
        action.number = &o->q->numbers.items[i];
        if (ergo_is_unused(o, action.number->place) && ergo_could_be_limit(action.number))
            ergo_offer(o, action, 0, 1);
    }
}

static void offer_best(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer_on_values(o, g, offer_limits);
}

static const char *label_taken(const ergo_taking *t)
{
    return t->action->label == ERGO_NONE ? NULL : ergo_action_label(t->q, t->action)->caption.label;
}

static const ergo_operation *plan_best(const ergo_taking *t)
{
    const ergo_quantity *n = t->action->number;
    const ergo_spec key = {label_taken(t), ergo_value_read(t), t->action->variant};
    t->out->groups = t->action->source->groups;
    return ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_LIMIT,
                                                            .input = t->action->source->operation,
                                                            .by = {&key, 1},
                                                            .count = n ? (size_t)n->low : 1,
                                                            .exact_place = n && n->is_place});
}

const ergo_action_kind ergo_best_action = {
    "best",
    {{"lowest", ERGO_CUE_RANK, "lowest", .dated_words = "earliest"},
     {"highest", ERGO_CUE_RANK, "highest", .dated_words = "latest"}},
    ERGO_ON_SET,
    offer_best,
    plan_best,
    ergo_word_as_condition,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_LIMIT,
};

/* Add a column, and perhaps sort by it. */

static void offer_show(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_word_set *of = o->q->cues.of;
    if (o->state->n_branches > 1 || g->columns == MAX_SHOWN_COLUMNS)
        return;
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++) {
        const ergo_action action = {.label = role, .source = g};
        if (of[ERGO_CUE_COLUMN])
            ergo_offer(o, action, ERGO_UNSORTED, ERGO_UNSORTED);
        if (of[ERGO_CUE_SORT] && !ergo_role_is_inverse(role))
            ergo_offer(o, action, ERGO_RISING, ERGO_FALLING);
    }
}

/* The role may tell apart the things that a name fits, as it does a row from its name. */
static const ergo_operation *rows_to_show(const ergo_taking *t)
{
    const ergo_subgraph *source = t->action->source;
    if (!source->is_named || !(source->role_shares[t->action->label] > 0))
        return source->operation;
    ergo_u32s holders = {0};
    for (size_t i = 0; i < source->members.count; i++)
        if (ergo_graph_edges(t->q->graph, source->members.items[i], ergo_taken_role(t)).count)
            ERGO_PUSH(t->planner->arena, &holders, source->members.items[i]);
    return ergo_scan_terms(t->planner, &holders);
}

/* "By A and then by B": an earlier sort's keys come first. */
static const ergo_operation *sort_by(const ergo_taking *t, const ergo_operation *input,
                                     const ergo_expr *value)
{
    ergo_spec keys[MAX_SHOWN_COLUMNS];
    const ergo_operation *earlier = input;
    while (earlier->op == ERGO_PROJECT)
        earlier = earlier->input;
    size_t count = 0;
    for (; earlier->op == ERGO_SORT && count < earlier->by.count; count++) {
        keys[count] = earlier->by.items[count];
        keys[count].name = NULL;
    }
    keys[count++] = (ergo_spec){label_taken(t), value, t->action->variant == ERGO_FALLING};
    return ergo_operation_make(
        t->planner, (ergo_operation){.op = ERGO_SORT, .input = input, .by = {keys, count}});
}

static const ergo_operation *plan_show(const ergo_taking *t)
{
    const ergo_operation *input = rows_to_show(t);
    const ergo_expr *value = ergo_path_of(t, input, ergo_taken_role(t));
    t->out->groups = t->action->source->groups;
    if (!value || t->action->variant != ERGO_UNSORTED)
        return value ? sort_by(t, input, value) : NULL;
    const size_t twin = ergo_column_named(input, label_taken(t));
    const bool is_taken = twin && twin < input->width;
    if (is_taken && input->columns[twin].type.role == ergo_taken_role(t))
        return input;
    const ergo_spec column = {is_taken ? NULL : label_taken(t),
                              .value = value->type.many ? ergo_aggregate_of(t, "list", value, NULL)
                                                        : value};
    return ergo_operation_make(
        t->planner, (ergo_operation){
                        .op = ERGO_PROJECT, .input = input, .outputs = {&column, 1}, .keep = true});
}

const ergo_action_kind ergo_show_action = {
    "show",
    {{"plain", ERGO_CUE_COLUMN, .words = " and its"},
     {"rising", ERGO_CUE_SORT, .words = " by rising"},
     {"falling", ERGO_CUE_SORT, .words = " by falling"}},
    ERGO_ON_SET | ERGO_ON_COLUMNS,
    offer_show,
    plan_show,
    .wording = ergo_word_after_source,
    .counts_as = ERGO_SHAPE_COLUMNS,
};
