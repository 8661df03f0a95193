/* The actions that end a reading. */
#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/query.h"
#include "core/grammar/taking.h"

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

static const ergo_operation *plan_stop(const ergo_taking *t)
{
    return t->action->source->operation;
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
