/* The actions that give a query its keys and its measures. */
#include "core/base/utf8.h"
#include "core/grammar/defined_terms.h"
#include "core/grammar/demands.h"
#include "core/grammar/offering.h"
#include "core/grammar/quantifiers.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"

enum { MEASURED = ERGO_MEASURING | ERGO_NARROWING };

/* Group by a column, or by a part of a date. */

static void offer_keys(const ergo_offering *o, ergo_column_offer column)
{
    ergo_offer(o, column.action, 0, 0);
    ergo_offer_parts(o, column);
}

static void offer_key(const ergo_offering *o, const ergo_subgraph *g)
{
    if (g->query->n_keys < ERGO_MAX_KEYS)
        ergo_offer_values(o, g, ERGO_TAKES_KEYS, offer_keys);
}

static const ergo_operation *plan_key(const ergo_taking *t)
{
    const ergo_expr *key = ergo_query_part(t);
    ergo_query *query = key ? ergo_query_next(t) : NULL;
    for (size_t k = 0; query && k < query->n_keys; k++)
        if (query->keys[k].value->hash == key->hash)
            return NULL;
    if (!query)
        return NULL;
    query->stage = ERGO_KEYING;
    ergo_spec *last = &query->keys[query->n_keys - (query->n_keys > 0)];
    const ergo_expr *row = query->n_keys ? ergo_row_named_by(t, last->value, key) : NULL;
    if (row) { /* Two people of one name are two groups. */
        query->keys[query->n_keys++] = *last;
        last->value = row;
        query->adds_row = true;
    }
    query->keys[query->n_keys++].value = key;
    return ergo_query_groups(t, query, false, NULL);
}

const ergo_action_kind ergo_key_action = {
    "key",    ERGO_PART_VARIANTS(ERGO_CUE_GROUP), ERGO_ON_QUERY, offer_key,
    plan_key, .counts_as = ERGO_SHAPE_KEYS,
};

/* Measure the rows, or each group of them. A linked table's value counts once for each of its own
 * rows, or once for each row of the query. */

enum { COUNT, COUNT_DISTINCT, SUM, AVERAGE, MEDIAN, MIN, MAX, SUM_EACH, AVERAGE_EACH, MEDIAN_EACH };

static bool is_linked_amount(ergo_column_offer column)
{
    const ergo_query *query = column.action.source->query;
    if (column.kind != ERGO_NUMBER || column.action.label == ERGO_NONE)
        return false;
    const ergo_join_route *route =
        ergo_route_to(query->via ? query->via_routes : query->routes, column.action.label);
    return !route->many && (query->via ? !query->via->type.many : route->length > 0);
}

static void offer_measures(const ergo_offering *o, ergo_column_offer column)
{
    const bool is_row = column.action.label == ERGO_NONE && column.kind == ERGO_NODE;
    if (column.kind == ERGO_NODE)
        ergo_offer(o, column.action, COUNT, COUNT);
    if (!is_row)
        ergo_offer(o, column.action, COUNT_DISTINCT, COUNT_DISTINCT);
    const bool is_year = column.action.label != ERGO_NONE &&
                         ergo_shown_relation(o->q, column.action.label)->temporal;
    if (ERGO_KIND(column.kind) & ERGO_AMOUNTS)
        ergo_offer(o, column.action, is_year ? AVERAGE : SUM,
                   o->q->cues.of[ERGO_CUE_MEDIAN] ? MEDIAN : AVERAGE);
    if (ERGO_KIND(column.kind) & ERGO_QUANTITIES)
        ergo_offer(o, column.action, MIN, MAX);
    if (is_linked_amount(column) && !is_year)
        ergo_offer(o, column.action, SUM_EACH,
                   o->q->cues.of[ERGO_CUE_MEDIAN] ? MEDIAN_EACH : AVERAGE_EACH);
}

static void offer_tally(const ergo_offering *o, const ergo_subgraph *g)
{
    if (g->query->n_measures < ERGO_MAX_MEASURES)
        ergo_offer_values(o, g, ERGO_TAKES_MEASURES, offer_measures);
}

/* Whether the question wants an average, which for a lone row is the action's own measure. "The
 * rate by region" and "women earn less than men" are no sums, and "French books are longer than
 * German ones" is not about the longest. */
static bool means_average(const ergo_taking *t)
{
    const ergo_question *q = t->q;
    const ergo_label *label = ergo_action_label(q, t->action);
    const ergo_relation *column = label ? ergo_shown_relation(q, t->action->label) : NULL;
    const ergo_query *query = t->action->source->query;
    if (!column || column->definition || column->kind != ERGO_NUMBER || q->cues.of[ERGO_CUE_SUM])
        return false;
    const bool compares = q->cues.of[ERGO_CUE_THAN] && !query->n_keys;
    if (t->action->variant == MIN || t->action->variant == MAX)
        return compares && q->cues.of[ERGO_CUE_VERIFY] & 1 && !ergo_ranking_words(&q->cues) &&
               !column->temporal && !ergo_occurrences(q, "ever");
    if (t->action->variant != SUM)
        return false;
    return compares
               ? ergo_words_of(q, ERGO_WORD_EARNING) && ergo_label_has(label, ERGO_WORD_SALARY_NAME)
               : query->n_keys && label->matches && ergo_label_has(label, ERGO_WORD_LEVEL_NAME);
}

/* In a table of order lines, "how many orders" counts their numbers. Returns that column's role, or
 * ERGO_NONE. */
static uint32_t numbers_counted(const ergo_taking *t)
{
    const ergo_question *q = t->q;
    const ergo_query *query = t->action->source->query;
    if (t->action->variant != COUNT || t->action->label != ERGO_NONE || query->via ||
        query->pending || !query->routes || query->stage == ERGO_RANKED)
        return ERGO_NONE;
    const ergo_word_set asks =
        q->cues.of[ERGO_CUE_COUNT] | q->cues.of[ERGO_CUE_PERCENT] | ergo_ranking_words(&q->cues);
    const ergo_word_set counted = asks << 1 | ergo_after(asks, ergo_occurrences(q, "of")) << 1;
    for (uint32_t r = 0; r < q->relations.count; r++) {
        const ergo_words *name = &q->relations.items[r].caption.words;
        const ergo_relation *column = ergo_shown_relation(q, 2 * r);
        const ergo_join_route *route = ergo_route_to(query->routes, 2 * r);
        if (!route || route->length || name->count != 2 || column->holders[1] == column->triples ||
            !ergo_word_is(name->items[0].folded, ERGO_WORD_HAS_LINES) ||
            !ergo_word_is(name->items[1].folded, ERGO_WORD_KEY))
            continue;
        for (size_t i = 0; i < q->words.count; i++) /* Not "how many order lines". */
            if (ergo_word_set_has(counted & q->relations.items[r].matches, i) &&
                ergo_ends_in(ergo_question_word(q, i), "s"))
                return 2 * r;
    }
    return ERGO_NONE;
}

static const ergo_operation *add_tally(const ergo_taking *t)
{
    const ergo_expr *value = ergo_query_value(t);
    ergo_query *query = value ? ergo_query_next(t) : NULL;
    if (!query)
        return NULL;
    if (t->action->variant == COUNT_DISTINCT && !(query->rows = ergo_quantified_rows(t, value)))
        return NULL;
    if (t->action->variant >= SUM_EACH) {
        const ergo_expr *own = ergo_expr_column(t->planner, ergo_query_per_row(t, query, value), 1);
        return ergo_query_add_measure(
            t, query, ergo_aggregate_of(t, ergo_action_variant(t->action)->words, own, NULL));
    }
    const char *function = means_average(t) ? "average" : ergo_tally_function(t, value);
    const bool counts_rows = value->form == ERGO_PATH && !value->n_hops;
    return ergo_query_add_measure(
        t, query, counts_rows ? ergo_row_count(t) : ergo_aggregate_of(t, function, value, NULL));
}

static const ergo_operation *plan_tally(const ergo_taking *t)
{
    const ergo_action distinct = {ERGO_OP_TALLY, COUNT_DISTINCT, numbers_counted(t),
                                  .source = t->action->source};
    return add_tally(
        distinct.label == ERGO_NONE ? t : &(ergo_taking){t->planner, t->q, &distinct, t->out});
}

const ergo_action_kind ergo_tally_action = {
    "tally",
    {{"count", .cue = ERGO_CUE_COUNT},
     {"count_distinct", .cue = ERGO_CUE_DISTINCT},
     {"sum", .cue = ERGO_CUE_SUM},
     {"average", .cue = ERGO_CUE_AVERAGE},
     {"median", .cue = ERGO_CUE_MEDIAN},
     {"min", ERGO_CUE_RANK, .direction = -1},
     {"max", ERGO_CUE_RANK, .direction = 1},
     {"sum_each", ERGO_CUE_SUM, .words = "sum"},
     {"average_each", ERGO_CUE_AVERAGE, .words = "average"},
     {"median_each", ERGO_CUE_MEDIAN, .words = "median"}},
    ERGO_ON_QUERY,
    offer_tally,
    plan_tally,
    .counts_as = ERGO_SHAPE_MEASURES,
};

/* The conditions that follow narrow the last measure: as it is; as a percentage of the whole; or
 * as a further measure, beside the one that has just been narrowed. */

enum { THOSE, PERCENTAGE, AGAIN };

static void offer_only(const ergo_offering *o, const ergo_subgraph *g)
{
    const ergo_query *query = g->query;
    const ergo_action action = {.label = ERGO_NONE, .source = g};
    if (query->aggregate && ergo_query_is_at(query, ERGO_MEASURING))
        ergo_offer(o, action, THOSE, PERCENTAGE);
    if (ergo_query_is_at(query, ERGO_NARROWING) && query->n_measures < ERGO_MAX_MEASURES)
        ergo_offer(o, action, AGAIN, AGAIN);
}

static const ergo_operation *plan_only(const ergo_taking *t)
{
    ergo_query *query = ergo_query_next(t);
    if (!query)
        return NULL;
    if (t->action->variant == AGAIN)
        query->measures[query->n_measures++] = (ergo_spec){.value = query->aggregate};
    else
        query->is_percentage = t->action->variant == PERCENTAGE;
    query->stage = ERGO_NARROWING;
    query->narrowing.count = 0;
    return t->action->source->operation;
}

const ergo_action_kind ergo_only_action = {
    "only",        {{.name = "those"}, {"percentage", .cue = ERGO_CUE_PERCENT}, {.name = "again"}},
    ERGO_ON_QUERY, offer_only,
    plan_only,     .counts_as = ERGO_SHAPE_ARITHMETIC,
};

/* Make one measure of the last two. */

enum { MINUS, GROWTH = 4, GAP, ABOVE, BELOW };

static void offer_relate(const ergo_offering *o, const ergo_subgraph *g)
{
    if (g->query->n_measures > 1 && ergo_query_is_at(g->query, MEASURED))
        ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g}, 0, BELOW);
}

/* "How much less did A spend than B" is B minus A, and "how much more" A minus B. */
static bool subtracts_backwards(const ergo_taking *t)
{
    const ergo_question *q = t->q;
    const ergo_action *last = &t->action->source->made_by;
    const ergo_query *query = t->action->source->query;
    const ergo_expr *a = query->measures[query->n_measures - 2].value,
                    *b = query->measures[query->n_measures - 1].value;
    if (t->action->variant == MINUS && ergo_expr_is(a, "min") && ergo_expr_is(b, "max") &&
        !a->where && !b->where)
        return a->args[0]->hash == b->args[0]->hash; /* "From the cheapest to the dearest" */
    const ergo_word_set than = ergo_occurrences(q, "than");
    const ergo_word_set asked = (ergo_occurrences(q, "much") | ergo_occurrences(q, "many")) << 1;
    if (t->action->variant != MINUS || !than || !(last->other || last->number) ||
        query->stage != ERGO_NARROWING || last->part)
        return false;
    const bool is_after_than = ergo_place_words(ergo_action_place(last)) > than;
    return asked & (q->cues.more | q->cues.less) &
           ergo_comparing_words_toward(q, t->action, is_after_than ? -1 : 1);
}

static const ergo_operation *plan_relate(const ergo_taking *t)
{
    ergo_query *query = ergo_query_next(t);
    if (!query)
        return NULL;
    query->n_measures -= 2;
    const bool is_turned = subtracts_backwards(t);
    const ergo_expr *a = query->measures[query->n_measures + is_turned].value;
    const ergo_expr *b = query->measures[query->n_measures + !is_turned].value;
    const ergo_expr *both = ERGO_APPLY(t->planner, ergo_action_variant(t->action)->words, a, b);
    return ergo_query_add_measure(
        t, query,
        t->action->variant == GROWTH ? ERGO_APPLY(t->planner, "percent", both, b)
        : t->action->variant == GAP  ? ERGO_APPLY(t->planner, "absolute", both)
                                     : both);
}

const ergo_action_kind ergo_relate_action = {
    "relate",
    {{"minus", ERGO_CUE_DIFFERENCE, .words = "-"},
     {"over", ERGO_CUE_RATIO, .words = "/"},
     {"percent_of", ERGO_CUE_PERCENT, .words = "percent"},
     {"plus", ERGO_CUE_PLUS, .words = "+"},
     {"growth", ERGO_CUE_PERCENT, .words = "-"},
     {"gap", ERGO_CUE_DIFFERENCE, .words = "-"},
     {"above", ERGO_CUE_THAN, ">", .direction = 1},
     {"below", ERGO_CUE_THAN, "<", .direction = -1}},
    ERGO_ON_QUERY,
    offer_relate,
    plan_relate,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN) | ERGO_CUE_BIT(ERGO_CUE_AVERAGE) |
             ERGO_CUE_BIT(ERGO_CUE_DIFFERENCE),
    .counts_as = ERGO_SHAPE_ARITHMETIC,
};
