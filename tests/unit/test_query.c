/* The actions that fill in a query, over examples/shop, and the words that they leave. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/ask/report.h"
#include "core/english/slips.h"
#include "core/grammar/doubts.h"
#include "core/grammar/earlier.h"
#include "core/grammar/environment.h"
#include "core/grammar/paraphrase.h"
#include "core/grammar/query.h"
#include "core/plan/defined.h"
#include "core/plan/digest.h"
#include "core/plan/from_json.h"
#include "core/plan/to_json.h"
#include "core/policy/features.h"
#include "tests/unit/asking.h"

static int set_up(void **state)
{
    (void)state;
    return asking_load("examples/shop");
}

/* The plan that a reply shows must give the same rows when it is sent back. */
static void check_plan(ergo_environment *env, const ergo_state *state)
{
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    const ergo_graph *graph = env->run.graph;
    const ergo_plan plan = ergo_state_plan(state, false, made_in);
    const ergo_parse parse = ergo_report_steps(&env->run, &plan, NULL);
    assert_true(*ergo_paraphrase(env->run.arena, env->question, ergo_state_result(state)));
    for (size_t s = 0; s < parse.steps.count; s++)
        assert_null(strstr(parse.steps.items[s].question, "(null)"));
    json_t *json = ergo_plan_to_json(graph, &plan);
    ergo_plan sent;
    ergo_error err;
    if (ergo_plan_from_json(&(ergo_planner){env->run.arena, graph, &err}, json, "", &sent) !=
        ERGO_OK)
        fail_msg("%s: %s", err.message, json_dumps(json, 0));
    const ergo_digest shown = ergo_rows_digest(
        graph, ergo_plan_result(&plan), ergo_run_operation(&env->run, ergo_plan_result(&plan)));
    const ergo_digest again = ergo_rows_digest(
        graph, ergo_plan_result(&sent), ergo_run_operation(&env->run, ergo_plan_result(&sent)));
    if (!ergo_digest_covers(&shown, &again) || !ergo_digest_covers(&again, &shown))
        fail_msg("other rows: %s", json_dumps(json, 0));
    json_decref(json);
}

/* Each kind of action is as likely as any other, however many columns it could take. */
static const ergo_action *draw(const ergo_actions *actions, uint64_t luck)
{
    for (;; luck = ergo_hash(1, &luck, sizeof luck))
        for (size_t i = 0; i < actions->count; i++) {
            const ergo_action *action = &actions->items[(i + luck / ERGO_OPS) % actions->count];
            if (action->op == luck % ERGO_OPS)
                return action;
        }
}

/* Whichever aggregate a policy takes of a ratio, it gets the ratio. */
static void check_tally(const ergo_question *q, const ergo_subgraph *g)
{
    const ergo_definition *definition =
        g->made_by.op == ERGO_OP_TALLY && g->made_by.label != ERGO_NONE
            ? ergo_shown_relation(q, g->made_by.label)->definition
            : NULL;
    if (definition && definition->measure == ERGO_RATIO_MEASURE)
        assert_true(ergo_call_is_its_measure(q->graph, g->query->aggregate));
}

static void walk(const ergo_question *q, uint64_t seed, bool *taken);

/* Another question can follow it up, unless its groups are tested by a range or it has a place. */
static void walk_on(ergo_environment *env, const ergo_state *state, uint64_t seed, bool *taken)
{
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    const ergo_plan plan = ergo_state_plan(state, false, made_in);
    json_t *after = ergo_plan_to_json(env->run.graph, &plan);
    ergo_question_request request = {"now those over 3 in Bergen", .links_kindred = true};
    ergo_error err;
    assert_int_equal(ergo_read_earlier(&(ergo_planner){env->run.arena, env->run.graph, &err},
                                       &env->known, after, &request.earlier),
                     ERGO_OK);
    bool is_plain = true;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        is_plain &= !action->number ||
                    (action->op != ERGO_OP_HAVING && !action->number->is_place) ||
                    (action->op == ERGO_OP_HAVING && action->number->low == action->number->high);
    }
    if (is_plain && !request.earlier->count)
        fail_msg("no parts: %s", json_dumps(after, 0));
    const ergo_question q = read_request(request);
    walk(&q, seed, taken);
    json_decref(after);
}

static void walk(const ergo_question *q, uint64_t seed, bool *taken)
{
    ergo_arena arena = {0};
    ergo_environment env = ergo_environment_open(&arena, q, ergo_full_repertoire());
    ergo_state now = ergo_state_start(&env);
    ergo_actions actions = {0};
    for (uint64_t try = 0; try < 40 && !now.finished; try++) {
        const ergo_state before = now;
        ergo_state_actions(&env, &arena, &before, &actions);
        const ergo_action *action = draw(&actions, ergo_hash(seed, &try, sizeof try));
        const ergo_situation situation = ergo_situation_of(q, &before);
        ergo_features_of_action(&situation, action);
        if (action->op == ERGO_OP_REFUSE || (ergo_op_ends(action->op) && try < seed % 12))
            continue;
        const ergo_step_result result = ergo_state_step(&env, &before, action, &now);
        assert_int_not_equal(result, ERGO_OVER_BUDGET);
        taken[action->op] |= result == ERGO_STEPPED;
        if (result == ERGO_STEPPED)
            check_tally(q, now.steps[now.n_steps - 1]);
    }
    if (now.finished)
        check_plan(&env, &now);
    if (now.finished && !q->request.earlier && seed % 3 == 0)
        walk_on(&env, &now, seed, taken);
    ergo_arena_free(&arena);
}

static int set_up_taught(void **state)
{
    (void)state;
    return asking_load("tests/fixtures/taught_shop.json");
}

static void any_query_of_definitions_runs_and_can_be_sent_back(void **state)
{
    (void)state;
    static const char *const questions[] = {
        "Sorted orders, or customers, more than the average in Porto, premium, watersports, over 2",
        "Orders and products by city: the basket, spend or turnover over 2, in March, as a "
        "percentage"};
    bool taken[ERGO_OPS] = {0};
    for (size_t i = 0; i < ERGO_COUNT(questions); i++) {
        const ergo_question q = read_question(questions[i]);
        for (uint64_t seed = 0; seed < 500; seed++)
            walk(&q, seed, taken);
    }
    assert_true(taken[ERGO_OP_TALLY] && taken[ERGO_OP_ONLY] && taken[ERGO_OP_STOP]);
}

static void any_query_runs_and_can_be_sent_back(void **state)
{
    (void)state;
    const ergo_question q = read_question(
        "Sorted, by weekday: the same as the Ridge Tent, or more than the average or median in "
        "Porto, containing 'r', in March, over 2, between 2023 and 2024");
    bool taken[ERGO_OPS] = {0};
    for (uint64_t seed = 0; seed < 1500; seed++)
        walk(&q, seed, taken);
    for (ergo_op op = 0; op < ERGO_OPS; op++)
        if (taken[op] != (op >= ERGO_OP_COUNT && op != ERGO_OP_REFUSE))
            fail_msg("the action %s was %s", ergo_op_kind(op)->name,
                     taken[op] ? "taken" : "never taken");
}

static const char *words_in(const ergo_question *q, ergo_word_set words)
{
    const char *list = "";
    for (size_t w = 0; w < q->words.count; w++)
        list = ergo_word_set_has(words, w) ? join(list, q->words.items[w].folded) : list;
    return list;
}

static void every_word_that_means_something_is_left_until_it_is_used(void **state)
{
    (void)state;
    const ergo_question q =
        read_question("show me the median price of waterproof things in camping");
    const ergo_leftovers left = ergo_state_leftovers(&q, &(ergo_state){0});
    assert_string_equal(words_in(&q, left.values), "camping");
    assert_string_equal(words_in(&q, left.labels), "price");
    assert_string_equal(words_in(&q, left.cues), "median");
    assert_non_null(strstr(words_in(&q, left.unknown), "waterproof"));
    assert_null(strstr(words_in(&q, left.unknown), "show"));
}

static ergo_doubts doubts_of(const char *question, const char *steps)
{
    const ergo_question q = read_question(question);
    ergo_environment env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
    const ergo_state now = take_steps(&env, steps);
    const ergo_leftovers left = ergo_state_leftovers(&q, &now);
    return ergo_state_doubts(&q, &now, &left);
}

static void an_answer_of_another_form_or_a_count_of_repeats_is_doubted(void **state)
{
    (void)state;
    const char *rows = "query plain product|tally count -|stop plain -";
    const char *values = "query plain product|tally count_distinct category|stop plain -";
    const char *list = "query plain product|output plain category|stop plain -";
    assert_true(doubts_of("How many categories are there?", rows).repeats_counted);
    assert_false(doubts_of("How many products are there?", rows).repeats_counted);
    assert_false(doubts_of("How many categories are there?", values).repeats_counted);
    assert_true(doubts_of("How many categories are there?", list).other_form);
    assert_true(doubts_of("Are there any products?", rows).other_form);
    assert_false(doubts_of("Which categories are there?", list).other_form);
}

static void only_a_slip_of_the_finger_is_corrected(void **state)
{
    (void)state;
    static const char *const slips[][2] = {{"speilberg", "spielberg"},
                                           {"camerron", "cameron"},
                                           {"okfor", "okafor"},
                                           {"hamiltpn", "hamilton"},
                                           {"kayakk", "kayak"}};
    static const char *const others[][2] = {
        {"daniela", "daniel"}, {"daniel", "daniela"},    {"jansen", "jensen"}, {"mario", "maria"},
        {"karen", "maren"},    {"andersen", "anderson"}, {"marten", "marven"}};
    for (size_t i = 0; i < ERGO_COUNT(slips); i++)
        assert_true(ergo_is_slip(slips[i][0], slips[i][1]));
    for (size_t i = 0; i < ERGO_COUNT(others); i++)
        assert_false(ergo_is_slip(others[i][0], others[i][1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_query_runs_and_can_be_sent_back),
        cmocka_unit_test(every_word_that_means_something_is_left_until_it_is_used),
        cmocka_unit_test(an_answer_of_another_form_or_a_count_of_repeats_is_doubted),
        cmocka_unit_test(only_a_slip_of_the_finger_is_corrected),
    };
    const struct CMUnitTest taught[] = {
        cmocka_unit_test(any_query_of_definitions_runs_and_can_be_sent_back),
    };
    const int failed = cmocka_run_group_tests_name("query", tests, set_up, asking_tear_down);
    return failed + cmocka_run_group_tests_name("taught", taught, set_up_taught, asking_tear_down);
}
