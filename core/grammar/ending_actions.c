/* The actions that end a reading. */
#include "core/grammar/offering.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/taking.h"

static void offer_once(const ergo_offering *o, const ergo_subgraph *g)
{
    ergo_offer(o, (ergo_action){.label = ERGO_NONE, .source = g}, 0, 0);
}

static void offer_on_set(const ergo_offering *o, const ergo_subgraph *g)
{
    if (ergo_subgraph_is_set(g))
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
    "count",        {{"plain", ERGO_CUE_COUNT, .words = "how many"}},
    ERGO_ON_RESULT, offer_on_set,
    plan_count,     .wording = ergo_word_before_source,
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
    offer_on_set,
    plan_verify,
    ergo_word_before_source,
    .meets = 1u << ERGO_CUE_THAN | 1u << ERGO_CUE_NEGATION | 1u << ERGO_CUE_EITHER,
};

static const ergo_operation *plan_stop(const ergo_taking *t)
{
    return t->action->source->operation;
}

const ergo_action_kind ergo_stop_action = {
    "stop", {{.name = "plain"}}, ERGO_ON_RESULT, offer_once, .plan = plan_stop,
};

/* The graph cannot answer. */
const ergo_action_kind ergo_refuse_action = {
    "refuse",
    {{.name = "plain"}},
    ERGO_AT_ANY_TIME,
    .offer = offer_once,
};
