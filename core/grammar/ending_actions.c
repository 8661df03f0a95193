/* The actions that end a reading. */
#include <string.h>

#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/quantifiers.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"
#include "core/plan/catalogue.h"

static void offer_once(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g}, 0, 0);
}

/* A query counts its rows as a measure, so this is for its groups. */
static void offer_count(const ergo_offering *o, const ergo_subgraph *g)
{
    if (ergo_subgraph_is_set(g) ||
        (g->query && g->query->stage == ERGO_GROUPED && g->query->n_keys))
        offer_once(o, g);
}

static void offer_verify(const ergo_offering *o, const ergo_subgraph *g)
{
    if (ergo_subgraph_is_set(g) || (g->query && g->query->stage & (ERGO_FILTERING | ERGO_GROUPED)))
        offer_once(o, g);
}

static const ergo_operation *plan_count(const ergo_taking *t)
{
    return ergo_operation_make(
        t->planner,
        (ergo_operation){.op = ERGO_AGGREGATE,
                         .input = t->action->source->operation,
                         .outputs = {&(ergo_spec){"count", .value = ergo_row_count(t)}, 1}});
}

const ergo_action_kind ergo_count_action = {
    "count",
    {{"plain", ERGO_CUE_COUNT, .words = "how many"}},
    ERGO_ON_RESULT,
    offer_count,
    plan_count,
    .wording = ergo_word_before_source,
    .counts_as = ERGO_SHAPE_MEASURES,
};

static const ergo_operation *plan_verify(const ergo_taking *t)
{
    if (ergo_asks_of_all(t->q))
        return ergo_holds_of_all(t);
    return ergo_operation_make(
        t->planner, (ergo_operation){.op = ERGO_EXISTS, .input = t->action->source->operation});
}

const ergo_action_kind ergo_verify_action = {
    "verify",
    {{"plain", ERGO_CUE_VERIFY, .words = "is there"}},
    ERGO_ON_RESULT,
    offer_verify,
    plan_verify,
    ergo_word_before_source,
    .meets = ERGO_CUE_BIT(ERGO_CUE_THAN) | ERGO_CUE_BIT(ERGO_CUE_NEGATION) |
             ERGO_CUE_BIT(ERGO_CUE_EITHER),
};

/* A lone measure that has been tested is there to be verified. */
static void offer_stop(const ergo_offering *o, const ergo_subgraph *g)
{
    if (!g->query || g->query->stage != ERGO_GROUPED || g->query->n_keys)
        offer_once(o, g);
}

/* The role that leads to the 17 of "plot 17", in a table whose rows have no names; or ERGO_NONE. */
static uint32_t number_of_rows(const ergo_graph *graph, uint32_t table)
{
    for (uint32_t r = 0; table != ERGO_NONE && r < graph->relations.count; r++) {
        const ergo_relation *column = &graph->relations.items[r];
        if (column->kind != ERGO_NUMBER || column->definition || column->example == ERGO_NONE ||
            column->holders[1] != column->triples ||
            ergo_graph_table_of(graph, column->example) != table ||
            ergo_is_keyless_row(graph, column->example))
            continue;
        const ergo_edges edges = ergo_graph_edges(graph, column->example, ergo_role(r, false));
        const char *ending = strrchr(ergo_graph_term(graph, column->example).label, ' ');
        if (ending && edges.count &&
            strcmp(ending + 1, ergo_graph_term(graph, ergo_edges_end(edges, 0)).label) == 0)
            return ergo_role(r, false);
    }
    return ERGO_NONE;
}

/* Such rows come with that number, for whoever must find them again. */
static const ergo_operation *plan_stop(const ergo_taking *t)
{
    const ergo_query *query = t->action->source->query;
    const ergo_operation *rows = t->action->source->operation;
    ergo_spec numbers[ERGO_MAX_KEYS + 1];
    size_t count = 0;
    for (size_t c = 0; query && c < ERGO_MIN(rows->width, ERGO_MAX_KEYS); c++) {
        const uint32_t role = number_of_rows(t->q->graph, rows->columns[c].type.class);
        bool is_shown = role == ERGO_NONE;
        for (size_t other = 0; other < rows->width; other++)
            is_shown |= rows->columns[other].type.role == role;
        if (!is_shown)
            numbers[count++] = (ergo_spec){
                .value = ergo_expr_hop(t->planner, ergo_expr_column(t->planner, rows, c),
                                       (ergo_hop){role, false})};
    }
    return count ? ergo_operation_make(t->planner, (ergo_operation){.op = ERGO_PROJECT,
                                                                    .input = rows,
                                                                    .outputs = {numbers, count},
                                                                    .keep = true})
                 : rows;
}

const ergo_action_kind ergo_stop_action = {
    "stop", {{.name = "plain"}}, ERGO_ON_RESULT, offer_stop, .plan = plan_stop,
};

/* The graph cannot answer. */
const ergo_action_kind ergo_refuse_action = {
    "refuse",
    {{.name = "plain"}},
    ERGO_AT_ANY_TIME,
    .offer = offer_once,
};
