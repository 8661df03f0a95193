/* Questions whose numbers must be fitted to the columns of tests/fixtures/graphs/bills.csv. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/grammar/demands.h"
#include "core/grammar/environment.h"
#include "core/grammar/paraphrase.h"
#include "tests/unit/asking.h"

static int set_up(void **state)
{
    (void)state;
    return asking_load("tests/fixtures/graphs/bills.csv");
}

static void a_date_becomes_a_month_and_a_year(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"in March 2005", "months 3 3|2005 2005"},
        {"in Q3 2005", "months 7 9|2005 2005"},
        {"in 2005 Q1", "months 1 3|2005 2005"},
        {"in the last quarter of 2004", "months 10 12|2004 2004"},
        {"from June through August 2005", "months 6 8|2005 2005"},
        {"between June and August", "months 6 8"},
        {"the change from June to August", "months 6 6|months 8 8"},
        {"before March 2005", "date"},
        {"from November to February 2005", "date"},
        {"in March 2004 or April 2005", "date|date"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_question q = read_question(cases[i][0]);
        const char *found = "";
        ERGO_EACH (n, q.numbers)
            found = join(found,
                         n->from.kind == ERGO_DATE
                             ? "date"
                             : ergo_arena_format(&asking_arena, "%s%d %d", n->part ? "months " : "",
                                                 (int)n->from.digits, (int)n->to.digits));
        assert_string_equal(found, cases[i][1]);
    }
}

static void words_that_columns_explain_need_no_step(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"pop from 2011 to 2021", ""},
        {"pop from 2011 to 2022", "to|2022"},
        {"7-day use", ""},
        {"rate in 2015", ""},
        {"meters in 2015", "2015"},
        {"2 highest meters, highest first", "2|highest"},
        {"2 highest meters, lowest first", "2|highest|lowest"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_question q = read_question(cases[i][0]);
        const ergo_word_set left = ergo_state_unexplained(&q, &(ergo_state){0});
        const char *found = "";
        for (size_t w = 0; w < q.words.count; w++)
            found = ergo_word_set_has(left, w) ? join(found, q.words.items[w].folded) : found;
        assert_string_equal(found, cases[i][1]);
    }
    assert_int_equal(read_question("a lunch percentage above 75").firm_cues, 0);
    assert_int_not_equal(read_question("the percentage with lunch above 75").firm_cues, 0);
}

static void shortened_words_are_found(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"the gas", "gascost"},
                                           {"electricity cost", "eleccost"},
                                           {"the cost", ""},
                                           {"the amt", "amount"}};
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_question q = read_question(cases[i][0]);
        const char *found = "";
        ERGO_EACH (label, q.relations)
            found = label->matches ? join(found, label->caption.label) : found;
        assert_string_equal(found, cases[i][1]);
    }
}

typedef struct {
    ergo_op op;
    const char *variant, *column;
} move;

static ergo_state take(const ergo_question *q, const move *moves)
{
    ergo_environment env = ergo_environment_open(&asking_arena, q, ergo_full_repertoire());
    ergo_state now = ergo_state_start(&env);
    for (; moves->variant; moves++) {
        const ergo_state before = now;
        ergo_actions actions = {0};
        ergo_state_actions(&env, &asking_arena, &before, &actions);
        ERGO_EACH (it, actions) {
            const ergo_label *label = ergo_action_label(q, it);
            if (it->op == moves->op && now.n_steps == before.n_steps &&
                strcmp(ergo_action_variant(it)->name, moves->variant) == 0 &&
                strcmp(label ? label->caption.label : "", moves->column) == 0)
                ergo_state_step(&env, &before, it, &now);
        }
        assert_int_equal(now.n_steps, before.n_steps + 1);
    }
    return now;
}

static void a_superlative_is_left_for_the_action_that_ranks_its_way(void **state)
{
    (void)state;
    ergo_question q = read_question("lowest and highest lunch");
    ergo_state now =
        take(&q, (move[]){{ERGO_OP_QUERY, "plain", "bill"}, {ERGO_OP_TALLY, "min", "lunch"}, {0}});
    assert_int_equal(ergo_state_unexplained(&q, &now), ergo_occurrences(&q, "highest"));
    q = read_question("meter with the fewest");
    now =
        take(&q, (move[]){{ERGO_OP_QUERY, "plain", "bill"}, {ERGO_OP_KEY, "plain", "meter"}, {0}});
    assert_int_equal(ergo_state_unexplained(&q, &now), ergo_occurrences(&q, "fewest"));
}

static void a_row_with_no_name_comes_with_its_number(void **state)
{
    (void)state;
    const ergo_question q = read_question("bills");
    const ergo_state now =
        take(&q, (move[]){{ERGO_OP_QUERY, "plain", "bill"}, {ERGO_OP_STOP, "plain", ""}, {0}});
    const ergo_operation *rows = ergo_state_result(&now)->operation;
    assert_int_equal(rows->width, 2);
    assert_string_equal(rows->columns[1].name, "bill id");
}

/* Every reading in which the question's number is a lower bound on a column. */
static const char *bounds(const char *text)
{
    const ergo_question q = read_question(text);
    ergo_environment env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
    ergo_state start = ergo_state_start(&env), query, next;
    ergo_actions actions = {0};
    ergo_state_actions(&env, &asking_arena, &start, &actions);
    const ergo_action *opening = &actions.items[actions.count - 1];
    assert_int_equal(opening->op, ERGO_OP_QUERY);
    ergo_state_step(&env, &start, opening, &query);
    ergo_state_actions(&env, &asking_arena, &query, &actions);
    const char *found = "";
    ERGO_EACH (action, actions) {
        assert_false(action->op == ERGO_OP_TOP && action->number);
        if (action->op == ERGO_OP_WHERE && action->variant == ERGO_ABOVE &&
            ergo_state_step(&env, &query, action, &next) == ERGO_STEPPED &&
            !ergo_state_unexplained(&q, &next))
            found = join(found, ergo_paraphrase(&asking_arena, &q, next.steps[1]));
    }
    return ergo_arena_format(&asking_arena, "%s|", found);
}

static void a_percentage_is_a_fraction_among_fractions(void **state)
{
    (void)state;
    static const char *const cases[] = {"over 25%", "over 25 percent", "over 25 per cent", "25 %"};
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const char *found = bounds(cases[i]);
        if (!strstr(found, "green share is above 0.25|") || !strstr(found, "lunch is above 25|"))
            fail_msg("%s: %s", cases[i], found);
    }
    assert_non_null(strstr(bounds("over 25"), "green share is above 25|"));
}

static void how_often_may_be_a_value(void **state)
{
    (void)state;
    const ergo_question q =
        read_request((ergo_question_request){"paid hourly", .links_kindred = true});
    assert_int_equal(q.mentions.count, 1);
    assert_string_equal(ergo_graph_term(q.graph, q.mentions.items->candidates.items->term).label,
                        "hour");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_date_becomes_a_month_and_a_year),
        cmocka_unit_test(words_that_columns_explain_need_no_step),
        cmocka_unit_test(a_percentage_is_a_fraction_among_fractions),
        cmocka_unit_test(shortened_words_are_found),
        cmocka_unit_test(a_superlative_is_left_for_the_action_that_ranks_its_way),
        cmocka_unit_test(a_row_with_no_name_comes_with_its_number),
        cmocka_unit_test(how_often_may_be_a_value),
    };
    return cmocka_run_group_tests_name("columns", tests, set_up, asking_tear_down);
}
