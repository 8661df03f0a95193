/* The actions that add a condition to a query: on its rows, or on its last measure. */
#include <string.h>

#include "core/grammar/conditions.h"
#include "core/grammar/offering.h"
#include "core/grammar/taking.h"
#include "core/plan/catalogue.h"
#include "core/question/calendar_columns.h"
#include "core/question/taught_words.h"

enum { UNEQUAL = ERGO_COMPARATORS };

static void offer_conditions(const ergo_offering *o, const ergo_subgraph *g,
                             void (*offer)(const ergo_offering *o, ergo_column_offer column))
{
    if (ergo_query_takes_condition(g->query))
        ergo_offer_values(o, g, ERGO_TAKES_CONDITIONS, offer);
}

/* A column has, or has not, the value or the row that a mention names. */

/* Of the mention's candidates that the column could hold, those that fit best. */
static ergo_u32s settle(ergo_arena *arena, const ergo_question *q, const ergo_mention *mention,
                        uint32_t label, uint32_t table)
{
    ergo_u32s kept = {0};
    const ergo_candidate *best = NULL;
    for (size_t i = 0; i < mention->candidates.count; i++) {
        const ergo_candidate *it = &mention->candidates.items[i];
        const bool is_held =
            table != ERGO_NONE
                ? ergo_u32s_has(&q->graph->classes.items[table].members, it->term) &&
                      !ergo_is_keyless_row(q->graph, it->term)
                : label != ERGO_NONE &&
                      ergo_candidate_holds(q->graph, it,
                                           ergo_graph_role(q, ergo_role_reverse(label)));
        best = best || !is_held ? best : it;
        if (is_held && it->fit == best->fit)
            ERGO_PUSH(arena, &kept, it->term);
    }
    ergo_u32s_make_set(&kept);
    return best && best->fit == ERGO_KINDRED && kept.count > 1
               ? (ergo_u32s){0}
               : kept; /* A guess of several is none. */
}

/* Such a column's value stands for its row, so that two rows of one name are told apart. */
static bool identifies_rows(const ergo_question *q, uint32_t role)
{
    const ergo_relation *relation = ergo_shown_relation(q, role);
    return q->relations.items[ergo_role_relation(role)].is_naming &&
           !ergo_is_keyless_row(q->graph, relation->example) &&
           5 * relation->holders[1] >= 3 * relation->triples;
}

static void offer_mentions(const ergo_offering *o, ergo_column_offer column)
{
    if (column.kind == ERGO_STRING && column.action.label != ERGO_NONE &&
        identifies_rows(o->q, column.action.label))
        return;
    for (size_t i = o->state->n_branches; i < o->state->n_sources; i++) {
        column.action.other = o->state->sources[i];
        if (settle(o->arena, o->q, column.action.other->mention, column.action.label, column.table)
                .count)
            ergo_offer(o, column.action, 0, 1);
    }
}

static void offer_is(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_mentions);
}

static const ergo_operation *plan_is(const ergo_taking *t)
{
    const ergo_expr *value = ergo_query_value(t);
    if (!value)
        return NULL;
    t->out->named = settle(t->planner->arena, t->q, t->action->other->mention, t->action->label,
                           value->type.class);
    const ergo_expr *test = ergo_is_among(t, value, ergo_scan_terms(t->planner, &t->out->named));
    return ergo_query_add_condition(t, t->action->variant ? ERGO_APPLY(t->planner, "not", test)
                                                          : test);
}

const ergo_action_kind ergo_is_action = {
    "is",          {{.name = "is"}, {"is_not", .cue = ERGO_CUE_NEGATION}},
    ERGO_ON_QUERY, offer_is,
    plan_is,       .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* A value passes a number, a date or a period. Two measures may each take one end of a range. */

enum { FIRST_END = UNEQUAL + 1, LAST_END };

static bool can_compare(const ergo_question *q, ergo_column_offer column, const ergo_quantity *n)
{
    if (n->part || n->from.kind == ERGO_DATE)
        return column.kind == ERGO_DATE ||
               (n->part && column.kind == ERGO_NUMBER && column.action.label != ERGO_NONE &&
                ergo_numbers_part(ergo_shown_relation(q, column.action.label), n->part));
    if (n->from.kind == ERGO_TIME)
        return column.kind == ERGO_TIME || column.kind == ERGO_DATE;
    return column.kind == ERGO_NUMBER || (column.kind == ERGO_DATE && n->temporal);
}

/* The numbers of "population 2021" and "7-day views" are no test of those columns. */
static bool is_in_name(const ergo_question *q, ergo_column_offer column, const ergo_quantity *n)
{
    if (column.action.label == ERGO_NONE || n->part || n->hint_words ||
        ergo_shown_relation(q, column.action.label)->temporal)
        return false;
    const ergo_word_set name = q->relations.items[ergo_role_relation(column.action.label)].matches;
    return name & ergo_place_words(n->place) &&
           (n->temporal || ergo_word_set_has(name, n->place.end));
}

/* "7 or more from both readers", "a deck or pier score of 3". */
static bool may_repeat(const ergo_offering *o, const ergo_subgraph *g, const ergo_quantity *n)
{
    const ergo_action *last = &g->made_by;
    return g->query->is_either ? last->source->made_by.number == n
                               : o->q->cues.of[ERGO_CUE_BOTH] && last->number == n;
}

static void offer_quantities(const ergo_offering *o, ergo_column_offer column)
{
    for (size_t i = 0; i < o->q->numbers.count; i++) {
        const ergo_quantity *n = column.action.number = &o->q->numbers.items[i];
        /* "Before March" does not say of which year; "over the weekend" is no bound. */
        const bool lacks_year = n->part && n->hint != ERGO_EQUAL && strcmp(n->part, "weekday") != 0;
        if (!can_compare(o->q, column, n) || ergo_number_is_earlier(n) || lacks_year ||
            is_in_name(o->q, column, n))
            continue;
        if (ergo_is_unused(o, n->place) || may_repeat(o, column.action.source, n)) {
            ergo_offer(o, column.action, ERGO_EQUAL, n->part ? ERGO_EQUAL : ERGO_AT_LEAST);
            ergo_offer(o, column.action, UNEQUAL, UNEQUAL);
        }
        if (n->low != n->high && !n->part && column.action.source->query->stage == ERGO_NARROWING)
            ergo_offer(o, column.action, FIRST_END, LAST_END);
    }
}

static void offer_where(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_quantities);
}

static const ergo_operation *plan_where(const ergo_taking *t)
{
    const uint32_t variant = t->action->variant;
    ergo_quantity n = *t->action->number;
    n.from = variant == LAST_END ? n.to : n.from;
    n.to = variant == FIRST_END ? n.from : n.to;
    const ergo_expr *test = ergo_amount_test(
        t, ergo_query_value(t), variant < UNEQUAL ? (ergo_comparator)variant : ERGO_EQUAL, &n);
    return ergo_query_add_condition(t, variant == UNEQUAL ? ERGO_APPLY(t->planner, "not", test)
                                                          : test);
}

const ergo_action_kind ergo_where_action = {
    "where",
    {{.name = "equal"},
     {.name = "below"},
     {"at_most", .may_deny = true},
     {.name = "above"},
     {"at_least", .may_deny = true},
     {"unequal", .cue = ERGO_CUE_NEGATION},
     {.name = "first_end"},
     {.name = "last_end"}},
    ERGO_ON_QUERY,
    offer_where,
    plan_where,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* A column has a value or none; is a yes or a no; is zero, above it or below it; is one, as a
 * winner's place is; or is before or after today. */

enum { ZERO = ERGO_HAS_NO + 1, POSITIVE, NEGATIVE, ONE, PAST, FUTURE };

static bool counts_from_one(const ergo_relation *column)
{
    return column->least >= 0 && column->least <= 1 && !(column->periods & ERGO_HAS_FRACTIONS);
}

static void offer_flags(const ergo_offering *o, ergo_column_offer column)
{
    if (column.action.label != ERGO_NONE)
        ergo_offer(o, column.action, ERGO_HAS_ANY, column.is_flag ? ERGO_HAS_NO : ERGO_HAS_NONE);
    const bool is_column = column.action.label != ERGO_NONE;
    if (column.kind == ERGO_NUMBER && !column.is_flag)
        ergo_offer(o, column.action, ZERO,
                   is_column && counts_from_one(ergo_shown_relation(o->q, column.action.label))
                       ? ONE
                       : NEGATIVE);
    if (column.kind == ERGO_DATE && is_column)
        ergo_offer(o, column.action, PAST, FUTURE);
}

static void offer_flag(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_flags);
}

static const ergo_operation *plan_flag(const ergo_taking *t)
{
    const ergo_expr *value = ergo_query_value(t);
    if (t->action->variant < ZERO)
        return ergo_query_add_condition(t, ergo_presence_test(t, value));
    const ergo_value bound = t->action->variant >= PAST
                                 ? t->q->request.today
                                 : ergo_value_of(ERGO_NUMBER, t->action->variant == ONE);
    return ergo_query_add_condition(t, ERGO_APPLY(t->planner, ergo_action_variant(t->action)->words,
                                                  value, ergo_expr_constant(t->planner, bound)));
}

const ergo_action_kind ergo_flag_action = {
    "flag",
    {{.name = "any"},
     {"none", .cue = ERGO_CUE_NEGATION},
     {.name = "yes"},
     {"no", .cue = ERGO_CUE_NEGATION},
     {"zero", ERGO_CUE_NEGATION, .words = "="},
     {"positive", ERGO_CUE_SIGN, .words = ">"},
     {"negative", ERGO_CUE_SIGN, .words = "<"},
     {"one", .words = "="},
     {"past", .words = "<"},
     {"future", .words = ">"}},
    ERGO_ON_QUERY,
    offer_flag,
    plan_flag,
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* A text has a piece of the question in it. */

enum { LACKS = 3 };

static void offer_pieces(const ergo_offering *o, ergo_column_offer column)
{
    for (size_t i = 0; ERGO_KIND(column.kind) & ERGO_TEXTS && i < o->q->pieces.count; i++) {
        column.action.piece = &o->q->pieces.items[i];
        if (ergo_is_unused(o, column.action.piece->place))
            ergo_offer(o, column.action, 0, LACKS);
    }
}

static void offer_text(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_pieces);
}

static const ergo_operation *plan_text(const ergo_taking *t)
{
    const ergo_expr *test =
        ERGO_APPLY(t->planner, ergo_action_variant(t->action)->words, ergo_query_value(t),
                   ergo_expr_constant(t->planner, ergo_string(t->action->piece->text)));
    return ergo_query_add_condition(
        t, t->action->variant == LACKS ? ERGO_APPLY(t->planner, "not", test) : test);
}

const ergo_action_kind ergo_text_action = {
    "text",
    {{"contains", ERGO_CUE_CONTAINS, .words = "contains"},
     {"starts", ERGO_CUE_STARTS, .words = "starts"},
     {"ends", ERGO_CUE_ENDS, .words = "ends"},
     {"lacks", ERGO_CUE_NEGATION, .words = "contains"}},
    ERGO_ON_QUERY,
    offer_text,
    plan_text,
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* A value is above or below that of the rows which a mention names, or the same as theirs. To
 * be like them is to have the same, and not to be one of them. */

enum { LIKE = ERGO_COMPARATORS };

#define COMPARISONS(equal_cue)                                                \
    {"equal", .cue = (equal_cue)}, {"below", ERGO_CUE_THAN, .direction = -1}, \
        {"at_most", ERGO_CUE_THAN, .direction = -1, .may_deny = true},        \
        {"above", ERGO_CUE_THAN, .direction = 1},                             \
    {                                                                         \
        "at_least", ERGO_CUE_THAN, .direction = 1, .may_deny = true           \
    }

/* The query's own column that holds the mention, or ERGO_NONE if it names the rows themselves. */
static bool find_holder(ergo_arena *arena, const ergo_question *q, const ergo_query *query,
                        const ergo_mention *mention, uint32_t *role, ergo_u32s *named)
{
    const ergo_routes *routes = query->routes;
    *role = ERGO_NONE;
    *named = settle(arena, q, mention, ERGO_NONE, routes->table);
    for (uint32_t own = 0; !named->count && own < 2 * q->relations.count; own += 2)
        if (routes->starts[own] == routes->table)
            *named = settle(arena, q, mention, *role = own, routes->ends[own]);
    return named->count > 0;
}

static void offer_rivals(const ergo_offering *o, ergo_column_offer column)
{
    const ergo_word_set *of = o->q->cues.of;
    const bool is_ordered =
        ERGO_KIND(column.kind) & ERGO_QUANTITIES &&
        of[ERGO_CUE_THAN] | ergo_after(ergo_occurrences(o->q, "at"), of[ERGO_CUE_RANK]);
    const bool may_be_alike = of[ERGO_CUE_SAME] || o->q->cues.others;
    for (size_t i = o->state->n_branches; (is_ordered || may_be_alike) && i < o->state->n_sources;
         i++) {
        column.action.other = o->state->sources[i];
        if (!find_holder(o->arena, o->q, column.action.source->query, column.action.other->mention,
                         &(uint32_t){0}, &(ergo_u32s){0}))
            continue;
        ergo_offer(o, column.action, ERGO_EQUAL,
                   ERGO_KIND(column.kind) & ERGO_QUANTITIES ? ERGO_AT_LEAST : ERGO_EQUAL);
        if (may_be_alike && column.action.label != ERGO_NONE)
            ergo_offer(o, column.action, LIKE, LIKE);
    }
}

static void offer_than(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_rivals);
}

static const ergo_operation *plan_than(const ergo_taking *t)
{
    const ergo_query *query = t->action->source->query;
    const ergo_expr *value = ergo_query_value(t);
    uint32_t role;
    find_holder(t->planner->arena, t->q, query, t->action->other->mention, &role, &t->out->named);
    const ergo_operation *rivals = ergo_scan_terms(t->planner, &t->out->named);
    if (role != ERGO_NONE) /* Among the rows so far: "larger than Peru in 2007". */
        rivals = ergo_operation_make(
            t->planner,
            (ergo_operation){
                .op = ERGO_FILTER,
                .input = query->rows,
                .value = ergo_is_among(t, ergo_path_of(t, query->rows, ergo_graph_role(t->q, role)),
                                       rivals)});
    if (!rivals || !value)
        return NULL;
    if (t->action->variant == LIKE || (t->action->variant == ERGO_EQUAL && value->n_hops)) {
        const ergo_expr *same = ergo_is_among(
            t, value,
            ergo_operation_make(
                t->planner, (ergo_operation){.op = ERGO_FOLLOW, .input = rivals, .value = value}));
        const ergo_expr *itself = ergo_is_among(t, ergo_path_of(t, query->rows, ERGO_NONE), rivals);
        return ergo_query_add_condition(
            t, t->action->variant == LIKE
                   ? ERGO_APPLY(t->planner, "and", same, ERGO_APPLY(t->planner, "not", itself))
                   : same);
    }
    return ergo_query_add_condition(t,
                                    ergo_range_test(t, value, (ergo_comparator)t->action->variant,
                                                    ergo_aggregate_of(t, "min", value, rivals),
                                                    ergo_aggregate_of(t, "max", value, rivals)));
}

const ergo_action_kind ergo_than_action = {
    "than",
    {COMPARISONS(ERGO_CUE_SAME), {"like", .cue = ERGO_CUE_SAME}},
    ERGO_ON_QUERY,
    offer_than,
    plan_than,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* The pending value against another column of the same row. */

static void offer_peers(const ergo_offering *o, ergo_column_offer column)
{
    const ergo_type own = column.action.source->query->pending->type;
    if (column.kind != own.kind || (own.kind == ERGO_NODE && column.table != own.class))
        return;
    ergo_offer(o, column.action, ERGO_EQUAL,
               ERGO_KIND(own.kind) & ERGO_QUANTITIES ? ERGO_AT_LEAST : ERGO_EQUAL);
    ergo_offer(o, column.action, UNEQUAL, UNEQUAL);
}

static void offer_versus(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_query *query = g->query;
    if (query->pending && ergo_query_takes_condition(query))
        ergo_offer_columns(o, g, offer_peers);
}

static const ergo_operation *plan_versus(const ergo_taking *t)
{
    const ergo_expr *own = t->action->source->query->pending, *other = ergo_query_value(t);
    if (other && other->hash == own->hash)
        return NULL;
    return ergo_query_add_condition(
        t, t->action->variant == UNEQUAL
               ? ERGO_APPLY(t->planner, "!=", own, other)
               : ergo_range_test(t, own, (ergo_comparator)t->action->variant, other, other));
}

const ergo_action_kind ergo_versus_action = {
    "versus",
    {COMPARISONS(ERGO_CUE_SAME), {"unequal", .cue = ERGO_CUE_NEGATION}},
    ERGO_ON_QUERY,
    offer_versus,
    plan_versus,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* A value against its average, or its median, over the whole table. */

static void offer_amounts(const ergo_offering *o, ergo_column_offer column)
{
    if (column.kind == ERGO_NUMBER && o->q->cues.of[ERGO_CUE_AVERAGE])
        ergo_offer(o, column.action, 0, 3);
    if (column.kind == ERGO_NUMBER && o->q->cues.of[ERGO_CUE_MEDIAN])
        ergo_offer(o, column.action, 4, 7);
}

static void offer_typical(const ergo_offering *o, const ergo_subgraph *g)
{
    offer_conditions(o, g, offer_amounts);
}

static const ergo_operation *plan_typical(const ergo_taking *t)
{
    const ergo_variant *variant = ergo_action_variant(t->action);
    const ergo_expr *value = ergo_query_value(t);
    const ergo_expr *typical =
        ergo_aggregate_of(t, variant->words, value, t->action->source->query->filters[0]);
    return ergo_query_add_condition(
        t, ergo_range_test(t, value, (ergo_comparator)(ERGO_BELOW + t->action->variant % 4),
                           typical, typical));
}

const ergo_action_kind ergo_typical_action = {
    "typical",
    {{"below_average", ERGO_CUE_AVERAGE, "average", .direction = -1},
     {"at_most_average", ERGO_CUE_AVERAGE, "average", .direction = -1, .may_deny = true},
     {"above_average", ERGO_CUE_AVERAGE, "average", .direction = 1},
     {"at_least_average", ERGO_CUE_AVERAGE, "average", .direction = 1, .may_deny = true},
     {"below_median", ERGO_CUE_MEDIAN, "median", .direction = -1},
     {"at_most_median", ERGO_CUE_MEDIAN, "median", .direction = -1, .may_deny = true},
     {"above_median", ERGO_CUE_MEDIAN, "median", .direction = 1},
     {"at_least_median", ERGO_CUE_MEDIAN, "median", .direction = 1, .may_deny = true}},
    ERGO_ON_QUERY,
    offer_typical,
    plan_typical,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN),
    .counts_as = ERGO_SHAPE_CONDITIONS,
};

/* The next condition is an alternative to the last. */

static void offer_either(const ergo_offering *o, const ergo_subgraph *g)
{
    if (ergo_query_is_at(g->query, ERGO_TAKES_CONDITIONS) && ergo_conditions_of(g->query)->count &&
        o->q->cues.of[ERGO_CUE_EITHER] | o->q->cues.of[ERGO_CUE_COLUMN])
        ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g}, 0, 0);
}

static const ergo_operation *plan_either(const ergo_taking *t)
{
    ergo_query *query = ergo_query_next(t);
    if (query)
        query->is_either = true;
    return query ? t->action->source->operation : NULL;
}

const ergo_action_kind ergo_either_action = {
    "either", {{"plain", .cue = ERGO_CUE_EITHER}}, ERGO_ON_QUERY, offer_either, .plan = plan_either,
};
