/* Linking, the operations and their reports, with the actions chosen by the test. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/ask/search.h"

static ergo_graph *graph;
static ergo_tokenizer *tokenizer;
static ergo_arena arena;
static ergo_question q;

static int set_up(void **state)
{
    (void)state;
    ergo_error err;
    return ergo_graph_load("tests/fixtures/graphs/ships.ttl", &graph, &err) ||
           ergo_tokenizer_load("tests/fixtures/v1/bert/tokenizer.json", &tokenizer, &err);
}

static int tear_down(void **state)
{
    (void)state;
    ergo_graph_free(graph);
    ergo_tokenizer_free(tokenizer);
    ergo_arena_free(&arena);
    return 0;
}

static void read_question(const char *text)
{
    const ergo_ask_request request = {.question = text, .max_answers = 10};
    ergo_error err;
    assert_int_equal(ergo_question_read(&arena, tokenizer, graph, &request, NULL, &q, &err),
                     ERGO_OK);
}

static const char *join(const char *list, const char *item)
{
    return ergo_arena_format(&arena, "%s%s%s", list, *list ? "|" : "", item);
}

static void names_are_linked(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"ships of ines castellano", "Inés Castellano"},
        {"Is it Whitlock's?", "Tom Whitlock"},
        {"ships of Tom Whitlok", "Tom Whitlock"},
        {"captain of Storm Petrel", "The Storm Petrel"},
        {"captain of the Northern Lights", "Aurora"},
        {"captain of Aurora", "Aurora|Ada Brandt"}, /* A label comes before an alias. */
        {"captain of Mary", "Mary|Mary"},
        {"ships from MALMO", "Malmö"},
        {"which is the one", ""},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        read_question(cases[i][0]);
        const char *found = "";
        for (size_t c = 0; q.mentions.count && c < q.mentions.items[0].candidates.count; c++)
            found = join(
                found, ergo_graph_term(graph, q.mentions.items[0].candidates.items[c].term).label);
        assert_string_equal(found, cases[i][1]);
    }
}

static void numbers_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        const char *text, *range;
        ergo_comparator hint;
    } cases[] = {
        {"over 1,500 tons", "1500 1500", ERGO_ABOVE},
        {"under 1.5 million", "1500000 1500000", ERGO_BELOW},
        {"no more than twenty five", "25 25", ERGO_AT_MOST},
        {"900 tons or more", "900 900", ERGO_AT_LEAST},
        {"below -4", "-4 -4", ERGO_BELOW},
        {"in the 1990s", "1990 1999", ERGO_EQUAL},
        {"between 2 and 3 million", "2000000 3000000", ERGO_EQUAL},
        {"ships older than 1990", "1990 1990", ERGO_BELOW},
        {"over 1.1 million", "1100000 1100000", ERGO_ABOVE},
        {"over 1.500,5", "1500.5 1500.5", ERGO_ABOVE},
        {"over 2,5", "2.5 2.5", ERGO_ABOVE},
        {"over 1,50,000", "150000 150000", ERGO_ABOVE},
        {"under .5", "0.5 0.5", ERGO_BELOW},
        {"under $2.5m", "2500000 2500000", ERGO_BELOW},
        {"under 3M", "3000000 3000000", ERGO_BELOW},
        {"under 3m", "3 3", ERGO_BELOW},
        {"under 12k", "12000 12000", ERGO_BELOW},
        {"below minus four", "-4 -4", ERGO_BELOW},
        {"above zero", "0 0", ERGO_ABOVE},
        {"more than once", "1 1", ERGO_ABOVE},
        {"which one sailed once", "", ERGO_EQUAL},
        {"at least a dozen", "12 12", ERGO_AT_LEAST},
        {"over half a million", "500000 500000", ERGO_ABOVE},
        {"over two and a half thousand", "2500 2500", ERGO_ABOVE},
        {"over four point two five", "4.25 4.25", ERGO_ABOVE},
        {"over two hundred and fifty tons", "250 250", ERGO_ABOVE},
        {"over two million three hundred and five thousand", "2305000 2305000", ERGO_ABOVE},
        {"between one hundred and two hundred", "100 200", ERGO_EQUAL},
        {"between a hundred and five thousand", "100 5000", ERGO_EQUAL},
        {"before nineteen eighty-four", "1984 1984", ERGO_BELOW},
        {"in the nineties", "1990 1999", ERGO_EQUAL},
        {"in the '80s", "1980 1989", ERGO_EQUAL},
        {"captains in their thirties", "30 39", ERGO_EQUAL},
        {"in the 1800s", "1800 1899", ERGO_EQUAL},
        {"before the twentieth century", "1900 1999", ERGO_BELOW},
        {"in 1998-03", "1998.1875 1998.248046875", ERGO_EQUAL},
        {"in 1990-95", "1990 1995", ERGO_EQUAL},
        {"in 2010-11", "2010 2011", ERGO_EQUAL},
        {"on 2001-05-16", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 16/05/2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 5/16/2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 16.05.2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on May 16, 2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"after the 16th of May 2001", "2001.34375 2001.34375", ERGO_ABOVE},
        {"since Mar. 1998", "1998.1875 1998.248046875", ERGO_AT_LEAST},
        {"on 01/02/2001", "", ERGO_EQUAL},
        {"captain of Tern 2", "", ERGO_EQUAL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        read_question(cases[i].text);
        const char *found = "";
        for (const ergo_number *n = q.numbers.items; n && n < q.numbers.items + q.numbers.count;
             n++) {
            found = join(found, ergo_arena_format(&arena, "%.15g %.15g", n->low, n->high));
            if (n->hint != cases[i].hint)
                fail_msg("%s: the hint is %d", cases[i].text, n->hint);
        }
        if (strcmp(found, cases[i].range) != 0)
            fail_msg("%s: read as \"%s\"", cases[i].text, found);
    }
}

/* "follow captain< 0 Aurora": operation, label (< for inverse), variant, and the words it takes. */
static const char *describe(const ergo_action *action)
{
    static const char *const names[] = {"follow", "intersect", "restrict", "all",
                                        "filter", "best",      "count",    "stop"};
    const ergo_label *label = ergo_action_label(&q, action);
    const ergo_subgraph *focus = ergo_action_focus(action);
    const bool inverse = label && !ergo_op_takes_class(action->op) && action->label % 2;
    const bool worded = action->number || (focus && focus->mention);
    return ergo_arena_format(&arena, "%s %s%s %u %s", names[action->op],
                             label ? label->caption.label : "-", inverse ? "<" : "",
                             action->variant,
                             worded ? ergo_place_text(&arena, &q, ergo_action_place(action)) : "-");
}

/* Take the described actions. Returns how many were legal and within the budget. */
static size_t walk(const char *const *steps, size_t budget, ergo_path *path)
{
    static const float attention[ERGO_MAX_QUESTION_TOKENS + 1];
    ergo_environment env = {&arena, &q, 0, budget};
    *path = (ergo_path){.state = ergo_state_start(&env)};
    for (size_t taken = 0;; taken++) {
        const ergo_state state = path->state;
        ergo_actions actions = {0};
        ergo_state_actions(&env, &state, &actions);
        size_t a = 0;
        while (steps[taken] && a < actions.count &&
               strcmp(describe(&actions.items[a]), steps[taken]) != 0)
            a++;
        if (!steps[taken] || a == actions.count ||
            !ergo_state_step(&env, &state, &actions.items[a], &path->state))
            return taken;
        path->attention[taken] = attention;
    }
}

static void operations_give_their_answers(void **state)
{
    (void)state;
    static const struct {
        const char *question, *steps[5], *answers, *last_step;
    } cases[] = {
        {"captain of Aurora",
         {"follow captain 0 Aurora"},
         "Inés Castellano",
         "Who is the captain of Aurora?"},
        {"ships of Aurora",
         {"follow captain< 0 Aurora"},
         "Mary",
         "Which Ships have Ada Brandt as captain?"},
        {"mates of Castellano",
         {"follow captain< 0 Castellano", "follow captain 1 -"},
         "Tom Whitlock",
         "Who is the captain of Aurora and The Storm Petrel, besides Inés Castellano?"},
        {"by Castellano and Whitlock",
         {"follow captain< 0 Castellano", "intersect captain 0 Whitlock"},
         "The Storm Petrel",
         "Of Aurora and The Storm Petrel, which have Tom Whitlock as captain?"},
        {"ferries of Whitlock",
         {"follow captain< 0 Whitlock", "restrict Ferry 0 -"},
         "Tern 2|The Storm Petrel",
         NULL},
        {"the heaviest", {"all Ship 0 -", "best tonnage 1 -"}, "Tern 2|The Storm Petrel", NULL},
        {"the 2 lightest", {"all Ship 0 -", "best tonnage 0 2"}, "Mary|Aurora", NULL},
        {"the first",
         {"all Ship 0 -", "best launch date 0 -"},
         "The Storm Petrel",
         "Of the 5 Ships of step 1 (Aurora, The Storm Petrel, Tern 2, …), which has the earliest "
         "launch date?"},
        {"after 1990", {"all Ship 0 -", "filter launch date 3 1990"}, "Tern 2", NULL},
        {"in 1990", {"all Ship 0 -", "filter launch date 0 1990"}, "Aurora", NULL},
        {"before June 1990",
         {"all Ship 0 -", "filter launch date 1 June 1990"},
         "Aurora|The Storm Petrel",
         NULL},
        {"over 9000", {"all Ship 0 -", "filter tonnage 3 9000"}, "", NULL},
        {"how many over 9000", {"all Ship 0 -", "filter tonnage 3 9000", "count - 0 -"}, "0", NULL},
        {"how many of Whitlock", {"follow captain< 0 Whitlock", "count - 0 -"}, "3", NULL},
        {"spouse of Brandt", {"follow spouse 0 Brandt"}, "", NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        read_question(cases[i].question);
        ergo_path path;
        const size_t taken = walk(cases[i].steps, ERGO_EDGE_BUDGET, &path);
        if (cases[i].steps[taken])
            fail_msg("\"%s\" does not offer %s", cases[i].question, cases[i].steps[taken]);
        const ergo_reading reading = ergo_report_path(&arena, &q, &path, true);
        const char *found = "";
        for (size_t a = 0; a < reading.answers.count; a++)
            found = join(found, reading.answers.items[a].term.label);
        assert_string_equal(found, cases[i].answers);
        if (cases[i].last_step)
            assert_string_equal(reading.steps.items[taken - 1].question, cases[i].last_step);
    }
}

static void evidence_runs_the_way_the_graph_does(void **state)
{
    (void)state;
    read_question("ships of Brandt");
    ergo_path path;
    assert_int_equal(walk((const char *[]){"follow captain< 0 Brandt", NULL}, 10, &path), 1);
    const ergo_step step = ergo_report_path(&arena, &q, &path, true).steps.items[0];
    assert_true(step.inverse);
    assert_int_equal(step.evidence.count, 1);
    assert_string_equal(step.evidence.items[0].subject.id, "https://example.org/ships/mary1");
    assert_string_equal(step.evidence.items[0].object.label, "Ada Brandt");
}

static void the_schema_and_the_budget_stop_a_step(void **state)
{
    (void)state;
    read_question("tonnage of Whitlock");
    ergo_path path;
    assert_int_equal(walk((const char *[]){"follow tonnage 0 Whitlock", NULL}, 10, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< 0 Whitlock", NULL}, 2, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< 0 Whitlock", NULL}, 3, &path), 1);
}

static void a_tree_means_the_same_in_either_order(void **state)
{
    (void)state;
    read_question("by Castellano and Whitlock");
    ergo_path a, b, c;
    assert_int_equal(
        walk((const char *[]){"follow captain< 0 Castellano", "intersect captain 0 Whitlock", NULL},
             99, &a),
        2);
    assert_int_equal(
        walk((const char *[]){"follow captain< 0 Whitlock", "intersect captain 0 Castellano", NULL},
             99, &b),
        2);
    assert_int_equal(walk((const char *[]){"follow captain< 0 Whitlock", NULL}, 99, &c), 1);
    assert_int_equal(ergo_state_meaning(&a.state), ergo_state_meaning(&b.state));
    assert_int_not_equal(ergo_state_meaning(&a.state), ergo_state_meaning(&c.state));
    assert_false(ergo_state_unexplained(&q, &a.state) != 0);
    assert_true(ergo_state_unexplained(&q, &c.state) == ergo_word_span(1, 2));
}

static void answers_are_held_to_the_kind_asked_for(void **state)
{
    (void)state;
    static const struct {
        const char *question;
        bool wrong; /* For ships as its answers. */
    } cases[] = {
        {"Which ships has Brandt had?", false},
        {"How many captains has Brandt sailed with?", true},
        {"What is the oldest person that Brandt met?", true},
        {"What is the captain's ship, for Brandt?", false},
        {"What has the captain Brandt sailed?", false},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        read_question(cases[i].question);
        ergo_path path;
        assert_int_equal(walk((const char *[]){"follow captain< 0 Brandt", NULL}, 10, &path), 1);
        if (ergo_is_wrong_kind(&q, path.state.steps[0]) != cases[i].wrong)
            fail_msg("%s", cases[i].question);
    }
}

static void no_condition_may_be_passed_over(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Which ships are there?", ""},
        {"WHICH SHIPS ARE THERE", ""},
        {"Which ships are from Oslo?", "oslo"},
        {"Which ships are not afloat?", "not"},
        {"Which ships are over 12?", "12"},
        {"Which ship is the oldest?", "oldest"},
        {"Which ship has the most captains?", "most"},
        {"Is a ship afloat?", "is"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        read_question(cases[i][0]);
        q.rare = 0; /* The tiny vocabulary splits every word up. */
        ergo_path path;
        assert_int_equal(walk((const char *[]){"all Ship 0 -", NULL}, 10, &path), 1);
        const char *left = "";
        for (size_t w = 0; w < q.words.count; w++)
            if (ergo_word_set_has(ergo_state_unexplained(&q, &path.state), w))
                left = join(left, q.words.items[w].folded);
        assert_string_equal(left, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_linked),
        cmocka_unit_test(no_condition_may_be_passed_over),
        cmocka_unit_test(answers_are_held_to_the_kind_asked_for),
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(operations_give_their_answers),
        cmocka_unit_test(evidence_runs_the_way_the_graph_does),
        cmocka_unit_test(the_schema_and_the_budget_stop_a_step),
        cmocka_unit_test(a_tree_means_the_same_in_either_order),
    };
    return cmocka_run_group_tests_name("ask", tests, set_up, tear_down);
}
