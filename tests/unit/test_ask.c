/* The operations and their reports, with the actions chosen by the test. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "tests/unit/asking.h"

static const ergo_ask_request page = {.max_answers = 10};

static ergo_question q;

/* "follow captain< 0 Aurora": operation, label (< for inverse), variant, and the words it takes. */
static const char *describe(const ergo_action *action)
{
    static const char *const names[] = {"follow",    "intersect", "restrict", "all",   "filter",
                                        "best",      "count",     "stop",     "take",  "combine",
                                        "has",       "compare",   "match",    "group", "measure",
                                        "aggregate", "show",      "verify",   "refuse"};
    const ergo_label *label = ergo_action_label(&q, action);
    const bool inverse = label && !ergo_op_takes_class(action->op) && action->label % 2;
    const bool worded = ergo_action_words(action) != 0;
    return ergo_arena_format(
        &asking_arena, "%s %s%s %u %s", names[action->op], label ? label->caption.label : "-",
        inverse ? "<" : "", action->variant,
        worded ? ergo_place_text(&asking_arena, &q, ergo_action_place(action)) : "-");
}

/* Take the described actions. Returns how many were legal and within the budget. */
static size_t walk(const char *const *steps, size_t budget, ergo_path *path)
{
    static const float attention[ERGO_MAX_QUESTION_TOKENS + 1];
    ergo_environment env = {&asking_arena, &q, 0, budget};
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
        {"not of Whitlock",
         {"all Ship 0 -", "intersect captain 1 Whitlock"},
         "Aurora|Mary",
         "Of the 5 Ships of step 1 (Aurora, The Storm Petrel, Tern 2, …), which do not have Tom "
         "Whitlock as captain?"},
        {"of Brandt or Castellano",
         {"take - 0 Brandt", "combine - 2 Castellano", "follow captain< 0 -"},
         "Aurora|Mary|The Storm Petrel",
         "Which Ships have Ada Brandt or Inés Castellano as captain?"},
        {"of Castellano but Aurora",
         {"follow captain< 0 Castellano", "combine - 1 Aurora"},
         "The Storm Petrel",
         NULL},
        {"with no spouse", {"all Person 0 -", "has spouse 1 -"}, "Ada Brandt", NULL},
        {"afloat", {"all Ship 0 -", "has afloat 2 -"}, "The Storm Petrel", NULL},
        {"lighter than Aurora", {"all Ship 0 -", "compare tonnage 1 Aurora"}, "Mary", NULL},
        {"under the average",
         {"all Ship 0 -", "aggregate tonnage 3 -", "all Ship 0 -", "compare tonnage 1 -"},
         "Aurora|Mary",
         "Of the 5 Ships of step 3 (Aurora, The Storm Petrel, Tern 2, …), which have their tonnage "
         "below 985?"},
        {"containing 'OR'", {"all Ship 0 -", "match - 0 OR"}, "Aurora|The Storm Petrel", NULL},
        {"the second heaviest", {"all Ship 0 -", "best tonnage 1 second"}, "Aurora", NULL},
        {"total of Whitlock",
         {"follow captain< 0 Whitlock", "aggregate tonnage 2 -"},
         "3040",
         NULL},
        {"most ships",
         {"all Ship 0 -", "group captain 0 -", "best - 1 -"},
         "Tom Whitlock",
         "Of Inés Castellano, Tom Whitlock and Ada Brandt, which has the highest number of Ships?"},
        {"by tonnage",
         {"all Ship 0 -", "group captain 0 -", "measure tonnage 3 -"},
         "Inés Castellano|Tom Whitlock|Ada Brandt",
         NULL},
        {"Aurora or Tern 2",
         {"take - 0 Aurora", "combine - 2 Tern 2", "best launch date 0 -"},
         "Aurora",
         "Of Aurora and Tern 2, which has the earliest launch date?"},
        {"Is Brandt on Tern 2",
         {"take - 0 Tern 2", "intersect captain 0 Brandt", "verify - 0 -"},
         "no",
         "Does step 1 have an answer?"},
        {"Is Whitlock on Tern 2",
         {"take - 0 Tern 2", "intersect captain 0 Whitlock", "verify - 0 -"},
         "yes",
         NULL},
        {"sorted, of Castellano",
         {"follow captain< 0 Castellano", "show tonnage 2 -"},
         "The Storm Petrel|Aurora",
         NULL},
        {"port and tonnage of Castellano",
         {"follow captain< 0 Castellano", "show tonnage 0 -", "follow home port 0 -"},
         "Port Ellen|Port Ellen",
         NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i].question, ERGO_POLICY_FORMAT);
        ergo_path path;
        const size_t taken = walk(cases[i].steps, ERGO_EDGE_BUDGET, &path);
        if (cases[i].steps[taken])
            fail_msg("\"%s\" does not offer %s", cases[i].question, cases[i].steps[taken]);
        const ergo_reading reading = ergo_report_path(&asking_arena, &q, &path, &page);
        const char *found = "";
        for (size_t a = 0; a < reading.answers.count; a++)
            found = join(found, reading.answers.items[a].term.label);
        assert_string_equal(found, cases[i].answers);
        if (cases[i].last_step)
            assert_string_equal(reading.steps.items[reading.steps.count - 1].question,
                                cases[i].last_step);
    }
}

static void answers_carry_their_measures_and_columns(void **state)
{
    (void)state;
    static const struct {
        const char *question, *steps[4], *values;
    } cases[] = {
        {"by captain", {"all Ship 0 -", "group captain 0 -"}, "number of Ships=3"},
        {"by captain",
         {"all Ship 0 -", "group captain 0 -", "measure tonnage 2 -"},
         "total tonnage=3040"},
        {"the first, and its captains",
         {"all Ship 0 -", "best launch date 0 -", "show captain 0 -"},
         "launch date=1984|captain=Inés Castellano; Tom Whitlock"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i].question, ERGO_POLICY_FORMAT);
        ergo_path path;
        assert_null(cases[i].steps[walk(cases[i].steps, ERGO_EDGE_BUDGET, &path)]);
        const ergo_answer first =
            ergo_report_path(&asking_arena, &q, &path, &page).answers.items[0];
        const char *found = "";
        for (size_t v = 0; v < first.values.count; v++)
            found =
                join(found, ergo_arena_format(&asking_arena, "%s=%s", first.values.items[v].name,
                                              first.values.items[v].term.label));
        assert_string_equal(found, cases[i].values);
    }
}

static void check_report(const ergo_path *path)
{
    const ergo_reading reading = ergo_report_path(&asking_arena, &q, path, &page);
    assert_true(*ergo_paraphrase(&asking_arena, &q, ergo_path_result(path)));
    for (size_t s = 0; s < reading.steps.count; s++) {
        const ergo_step *step = &reading.steps.items[s];
        assert_null(strstr(step->question, "(null)"));
        for (size_t i = 0; i < step->inputs.count; i++)
            assert_in_range(step->inputs.items[i], 1, s);
    }
    assert_int_equal(reading.total_answers,
                     reading.steps.items[reading.steps.count - 1].total_answers);
}

/* A policy may take any legal action, so each must run and be reported. */
static void any_walk_can_be_reported(void **state)
{
    (void)state;
    static const float attention[ERGO_MAX_QUESTION_TOKENS + 1];
    q = read_question(
        "How many of Whitlock or Aurora, sorted and containing 'r', are second over 2?",
        ERGO_POLICY_FORMAT);
    bool taken[ERGO_OPS] = {[ERGO_OP_REFUSE] = true};
    for (uint64_t seed = 0; seed < 600; seed++) {
        ergo_environment env = {&asking_arena, &q, 0, ERGO_EDGE_BUDGET};
        ergo_path path = {.state = ergo_state_start(&env)};
        ergo_actions actions = {0};
        for (uint64_t try = 0; try < 200 && !path.state.finished; try++) {
            const ergo_state before = path.state;
            ergo_state_actions(&env, &before, &actions);
            const uint64_t luck = ergo_hash(seed, &try, sizeof try);
            const ergo_action *action = &actions.items[luck % actions.count];
            float features[ERGO_ACTION_FEATURES];
            ergo_action_features(&q, &before, action, features);
            if (action->op == ERGO_OP_REFUSE)
                continue;
            assert_true(ergo_state_step(&env, &before, action, &path.state));
            path.attention[before.n_steps] = attention;
            taken[action->op] = true;
            if (action->op != ERGO_OP_TAKE)
                check_report(&path);
        }
    }
    for (size_t op = 0; op < ERGO_OPS; op++)
        if (!taken[op])
            fail_msg("no walk took operation %zu", op);
}

static void evidence_runs_the_way_the_graph_does(void **state)
{
    (void)state;
    q = read_question("ships of Brandt", ERGO_POLICY_FORMAT);
    ergo_path path;
    assert_int_equal(walk((const char *[]){"follow captain< 0 Brandt", NULL}, 10, &path), 1);
    const ergo_step step = ergo_report_path(&asking_arena, &q, &path, &page).steps.items[0];
    assert_true(step.inverse);
    assert_int_equal(step.evidence.count, 1);
    assert_string_equal(step.evidence.items[0].subject.id, "https://example.org/ships/mary1");
    assert_string_equal(step.evidence.items[0].object.label, "Ada Brandt");
}

static void the_schema_and_the_budget_stop_a_step(void **state)
{
    (void)state;
    q = read_question("tonnage of Whitlock", ERGO_POLICY_FORMAT);
    ergo_path path;
    assert_int_equal(walk((const char *[]){"follow tonnage 0 Whitlock", NULL}, 10, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< 0 Whitlock", NULL}, 2, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< 0 Whitlock", NULL}, 3, &path), 1);
}

static void a_tree_means_the_same_in_either_order(void **state)
{
    (void)state;
    q = read_question("by Castellano and Whitlock", ERGO_POLICY_FORMAT);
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
        q = read_question(cases[i].question, ERGO_POLICY_FORMAT);
        ergo_path path;
        assert_int_equal(walk((const char *[]){"follow captain< 0 Brandt", NULL}, 10, &path), 1);
        if (ergo_is_wrong_kind(&q, path.state.steps[0]) != cases[i].wrong)
            fail_msg("%s", cases[i].question);
    }
}

static void no_condition_may_be_passed_over(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        /* What is left, in formats 1 and 2. */
        {"Which ships are there?", "", ""},
        {"WHICH SHIPS ARE THERE", "", ""},
        {"Which ships are from Oslo?", "oslo", "oslo"},
        {"Which ships are not afloat?", "not", "not"},
        {"Which ships are over 12?", "12", "12"},
        {"Which ship is the oldest?", "oldest", "oldest"},
        {"Which ship has the most captains?", "most", ""},
        {"Is a ship afloat?", "is", ""},
        {"I don't remember. List the ships.", "don't", ""},
        {"Which ships are old or new?", "or", "or"},
        {"which ships are from peru", "", "peru"},
        {"What is the median ship?", "median", "median"},
    };
    for (size_t n = 0; n < 2 * ERGO_COUNT(cases); n++) {
        const size_t i = n / 2, format = 1 + n % 2;
        q = read_question(cases[i][0], format);
        q.rare = 0; /* The tiny vocabulary splits every word up. */
        ergo_path path;
        assert_int_equal(walk((const char *[]){"all Ship 0 -", NULL}, 10, &path), 1);
        const char *left = "";
        for (size_t w = 0; w < q.words.count; w++)
            if (ergo_word_set_has(ergo_state_unexplained(&q, &path.state), w))
                left = join(left, q.words.items[w].folded);
        assert_string_equal(left, cases[i][format]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_their_answers),
        cmocka_unit_test(answers_carry_their_measures_and_columns),
        cmocka_unit_test(any_walk_can_be_reported),
        cmocka_unit_test(evidence_runs_the_way_the_graph_does),
        cmocka_unit_test(the_schema_and_the_budget_stop_a_step),
        cmocka_unit_test(a_tree_means_the_same_in_either_order),
        cmocka_unit_test(answers_are_held_to_the_kind_asked_for),
        cmocka_unit_test(no_condition_may_be_passed_over),
    };
    return cmocka_run_group_tests_name("ask", tests, asking_set_up, asking_tear_down);
}
