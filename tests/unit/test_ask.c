/* The operations and their reports, with the actions chosen by the test. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/ask/report.h"
#include "core/grammar/demands.h"
#include "core/grammar/environment.h"
#include "core/grammar/paraphrase.h"
#include "core/plan/reading.h"
#include "core/policy/features.h"
#include "core/source/load.h"
#include "tests/unit/asking.h"

static ergo_question q;
static ergo_environment env;

/* "follow captain< all Aurora": action, label (< for inverse), variant, and the words it takes. */
static const char *describe(const ergo_action *action)
{
    const ergo_label *label = ergo_action_label(&q, action);
    const bool inverse = ergo_action_has_role(action) && ergo_role_is_inverse(action->label);
    const bool worded = ergo_action_words(action) != 0;
    return ergo_arena_format(
        &asking_arena, "%s %s%s %s %s", ergo_op_kind(action->op)->name,
        label ? label->caption.label : "-", inverse ? "<" : "", ergo_action_variant(action)->name,
        worded ? ergo_place_text(&asking_arena, &q, ergo_action_place(action)) : "-");
}

/* Take the described actions. Returns how many were legal and within the budget. */
static size_t walk(const char *const *steps, size_t budget, ergo_state *state)
{
    env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
    env.run.edge_budget = budget;
    *state = ergo_state_start(&env);
    for (size_t taken = 0;; taken++) {
        const ergo_state before = *state;
        ergo_actions actions = {0};
        ergo_state_actions(&env, &asking_arena, &before, &actions);
        size_t a = 0;
        while (steps[taken] && a < actions.count &&
               strcmp(describe(&actions.items[a]), steps[taken]) != 0)
            a++;
        if (!steps[taken] || a == actions.count ||
            ergo_state_step(&env, &before, &actions.items[a], state) != ERGO_STEPPED)
            return taken;
    }
}

static ergo_parse report(const ergo_state *state)
{
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    const ergo_plan plan = ergo_state_plan(state, false, made_in);
    ergo_parse parse = ergo_report_steps(&env.run, &plan, NULL);
    parse.page =
        ergo_report_page(&env.run, ergo_plan_result(&plan), ergo_guesses_of(NULL, NULL), 0, 10);
    return parse;
}

static const char *label_of(ergo_value value)
{
    return ergo_value_english(&asking_arena, value);
}

static void operations_give_their_answers(void **state)
{
    (void)state;
    static const struct {
        const char *question, *steps[5], *answers, *last_step;
    } cases[] = {
        {"captain of Aurora",
         {"follow captain all Aurora"},
         "Inés Castellano",
         "Who is the captain of Aurora?"},
        {"ships of Aurora",
         {"follow captain< all Aurora"},
         "Mary",
         "Which Ships have Ada Brandt as captain?"},
        {"mates of Castellano",
         {"follow captain< all Castellano", "follow captain others -"},
         "Tom Whitlock",
         "Who is the captain of Aurora and The Storm Petrel, besides Inés Castellano?"},
        {"by Castellano and Whitlock",
         {"follow captain< all Castellano", "intersect captain keep Whitlock"},
         "The Storm Petrel",
         "Of Aurora and The Storm Petrel, which have Tom Whitlock as captain?"},
        {"ferries of Whitlock",
         {"follow captain< all Whitlock", "restrict Ferry plain -"},
         "Tern 2|The Storm Petrel",
         NULL},
        {"the heaviest",
         {"all Ship plain -", "best tonnage highest -"},
         "Tern 2|The Storm Petrel",
         NULL},
        {"the 2 lightest", {"all Ship plain -", "best tonnage lowest 2"}, "Mary|Aurora", NULL},
        {"the first",
         {"all Ship plain -", "best launch date lowest -"},
         "The Storm Petrel",
         "Of the 5 Ships of step 1 (Aurora, The Storm Petrel, Tern 2, …), which has the earliest "
         "launch date?"},
        {"after 1990", {"all Ship plain -", "filter launch date above 1990"}, "Tern 2", NULL},
        {"in 1990", {"all Ship plain -", "filter launch date equal 1990"}, "Aurora", NULL},
        {"before June 1990",
         {"all Ship plain -", "filter launch date below June 1990"},
         "Aurora|The Storm Petrel",
         NULL},
        {"over 9000", {"all Ship plain -", "filter tonnage above 9000"}, "", NULL},
        {"how many over 9000",
         {"all Ship plain -", "filter tonnage above 9000", "count - plain -"},
         "0",
         NULL},
        {"how many of Whitlock", {"follow captain< all Whitlock", "count - plain -"}, "3", NULL},
        {"spouse of Brandt", {"follow spouse all Brandt"}, "", NULL},
        {"not of Whitlock",
         {"all Ship plain -", "intersect captain drop Whitlock"},
         "Aurora|Mary",
         "Of the 5 Ships of step 1 (Aurora, The Storm Petrel, Tern 2, …), which do not have Tom "
         "Whitlock as captain?"},
        {"of Brandt or Castellano",
         {"take - plain Brandt", "combine - unite Castellano", "follow captain< all -"},
         "Aurora|Mary|The Storm Petrel",
         "Which Ships have Ada Brandt or Inés Castellano as captain?"},
        {"of Castellano but Aurora",
         {"follow captain< all Castellano", "combine - minus Aurora"},
         "The Storm Petrel",
         NULL},
        {"with no spouse", {"all Person plain -", "has spouse none -"}, "Ada Brandt", NULL},
        {"afloat", {"all Ship plain -", "has afloat yes -"}, "The Storm Petrel", NULL},
        {"lighter than Aurora", {"all Ship plain -", "compare tonnage below Aurora"}, "Mary", NULL},
        {"under the average",
         {"all Ship plain -", "aggregate tonnage average -", "all Ship plain -",
          "compare tonnage below -"},
         "Aurora|Mary",
         "Of the 5 Ships of step 3 (Aurora, The Storm Petrel, Tern 2, …), which have their tonnage "
         "below 985?"},
        {"containing 'OR'",
         {"all Ship plain -", "match - contains OR"},
         "Aurora|The Storm Petrel",
         NULL},
        {"the second heaviest",
         {"all Ship plain -", "best tonnage highest second"},
         "Aurora",
         NULL},
        {"total of Whitlock",
         {"follow captain< all Whitlock", "aggregate tonnage sum -"},
         "3040",
         NULL},
        {"most ships",
         {"all Ship plain -", "group captain count -", "best - highest -"},
         "Tom Whitlock",
         "Of Inés Castellano, Tom Whitlock and Ada Brandt, which has the highest number of Ships?"},
        {"by tonnage",
         {"all Ship plain -", "group captain count -", "measure tonnage average -"},
         "Inés Castellano|Tom Whitlock|Ada Brandt",
         NULL},
        {"Aurora or Tern 2",
         {"take - plain Aurora", "combine - unite Tern 2", "best launch date lowest -"},
         "Aurora",
         "Of Aurora and Tern 2, which has the earliest launch date?"},
        {"Is Brandt on Tern 2",
         {"take - plain Tern 2", "intersect captain keep Brandt", "verify - plain -"},
         "no",
         "Does step 1 have an answer?"},
        {"Is Whitlock on Tern 2",
         {"take - plain Tern 2", "intersect captain keep Whitlock", "verify - plain -"},
         "yes",
         NULL},
        {"sorted, of Castellano",
         {"follow captain< all Castellano", "show tonnage falling -"},
         "The Storm Petrel|Aurora",
         NULL},
        {"port and tonnage of Castellano",
         {"follow captain< all Castellano", "show tonnage plain -", "follow home port all -"},
         "Port Ellen|Port Ellen",
         NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i].question);
        ergo_state path;
        const size_t taken = walk(cases[i].steps, ERGO_EDGE_BUDGET, &path);
        if (cases[i].steps[taken])
            fail_msg("\"%s\" does not offer %s", cases[i].question, cases[i].steps[taken]);
        const ergo_parse reading = report(&path);
        const char *found = "";
        for (size_t a = 0; a < reading.page.answers.count; a++)
            found = join(found, label_of(reading.page.answers.items[a].cells[0]));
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
        {"by captain", {"all Ship plain -", "group captain count -"}, "number of Ships=3"},
        {"by captain",
         {"all Ship plain -", "group captain count -", "measure tonnage sum -"},
         "total tonnage=3040"},
        {"the first, and its captains",
         {"all Ship plain -", "best launch date lowest -", "show captain plain -"},
         "launch date=1984|captain=Inés Castellano; Tom Whitlock"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i].question);
        ergo_state path;
        assert_null(cases[i].steps[walk(cases[i].steps, ERGO_EDGE_BUDGET, &path)]);
        const ergo_page page = report(&path).page;
        const ergo_answer first = page.answers.items[0];
        const char *found = "";
        for (size_t v = 1; v < first.width; v++)
            found = join(found, ergo_arena_format(&asking_arena, "%s=%s", page.of->columns[v].name,
                                                  label_of(first.cells[v])));
        assert_string_equal(found, cases[i].values);
    }
}

static void check_report(const ergo_state *path)
{
    const ergo_parse reading = report(path);
    assert_true(*ergo_paraphrase(&asking_arena, &q, ergo_state_result(path)));
    for (size_t s = 0; s < reading.steps.count; s++) {
        const ergo_step *step = &reading.steps.items[s];
        assert_null(strstr(step->question, "(null)"));
        for (size_t i = 0; i < step->inputs.count; i++)
            assert_in_range(step->inputs.items[i], 1, s);
    }
    assert_int_equal(reading.page.total, reading.steps.items[reading.steps.count - 1].page.total);
}

/* A policy may take any legal action, so each must run and be reported. */
static void any_walk_can_be_reported(void **state)
{
    (void)state;
    q = read_question(
        "How many of Whitlock or Aurora, sorted and containing 'r', are second over 2?");
    bool taken[ERGO_OPS] = {[ERGO_OP_REFUSE] = true};
    for (uint64_t seed = 0; seed < 600; seed++) {
        env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
        ergo_state now = ergo_state_start(&env);
        ergo_actions actions = {0};
        for (uint64_t try = 0; try < 200 && !now.finished; try++) {
            const ergo_state before = now;
            ergo_state_actions(&env, &asking_arena, &before, &actions);
            const ergo_action *action =
                &actions.items[ergo_hash(seed, &try, sizeof try) % actions.count];
            const ergo_situation situation = ergo_situation_of(&q, &before);
            ergo_features_of_action(&situation, action);
            if (action->op == ERGO_OP_REFUSE)
                continue;
            const ergo_step_result result = ergo_state_step(&env, &before, action, &now);
            assert_int_not_equal(result, ERGO_OVER_BUDGET);
            taken[action->op] |= result == ERGO_STEPPED;
            if (result == ERGO_STEPPED)
                check_report(&now);
        }
    }
    for (size_t op = 0; op < ERGO_OP_QUERY; op++)
        if (!taken[op])
            fail_msg("no walk took operation %zu", op);
}

static void evidence_runs_the_way_the_graph_does(void **state)
{
    (void)state;
    q = read_question("ships of Brandt");
    ergo_state path;
    assert_int_equal(walk((const char *[]){"follow captain< all Brandt", NULL}, 10, &path), 1);
    const ergo_step step = report(&path).steps.items[0];
    assert_true(ergo_role_is_inverse(step.role));
    assert_int_equal(step.evidence.count, 1);
    assert_string_equal(ergo_graph_term(q.graph, step.evidence.items[0].subject).id,
                        "https://example.org/ships/mary1");
    assert_string_equal(ergo_graph_term(q.graph, step.evidence.items[0].object).label,
                        "Ada Brandt");
}

static void the_schema_and_the_budget_stop_a_step(void **state)
{
    (void)state;
    q = read_question("tonnage of Whitlock");
    ergo_state path;
    assert_int_equal(walk((const char *[]){"follow tonnage all Whitlock", NULL}, 10, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< all Whitlock", NULL}, 2, &path), 0);
    assert_int_equal(walk((const char *[]){"follow captain< all Whitlock", NULL}, 3, &path), 1);
}

static void the_budget_grows_with_the_largest_hub(void **state)
{
    (void)state;
    enum { SPOKES = ERGO_EDGE_BUDGET / 16 + 100 };
    const char **cells = ERGO_NEW(&asking_arena, const char *, 3 * (size_t)SPOKES);
    for (size_t i = 0; i < 3 * (size_t)SPOKES; i++)
        cells[i] = i % 3 == 2 ? "Hub"
                   : i % 3    ? "likes"
                              : ergo_arena_format(&asking_arena, "_:p%zu", i);
    ergo_graph *hub;
    ergo_error err;
    assert_int_equal(ergo_graph_from_triples(cells, SPOKES, &hub, &err), ERGO_OK);
    assert_int_equal(ergo_search_edge_budget(hub), 16 * SPOKES);
    assert_int_equal(ergo_search_edge_budget(read_question("Whitlock").graph), ERGO_EDGE_BUDGET);
    ergo_graph_free(hub);
}

static void a_tree_means_the_same_in_either_order(void **state)
{
    (void)state;
    q = read_question("by Castellano and Whitlock");
    ergo_state a, b, c;
    assert_int_equal(walk((const char *[]){"follow captain< all Castellano",
                                           "intersect captain keep Whitlock", NULL},
                          99, &a),
                     2);
    assert_int_equal(walk((const char *[]){"follow captain< all Whitlock",
                                           "intersect captain keep Castellano", NULL},
                          99, &b),
                     2);
    assert_int_equal(walk((const char *[]){"follow captain< all Whitlock", NULL}, 99, &c), 1);
    assert_int_equal(ergo_state_meaning(&a), ergo_state_meaning(&b));
    assert_int_not_equal(ergo_state_meaning(&a), ergo_state_meaning(&c));
    assert_false(ergo_state_unexplained(&q, &a) != 0);
    assert_true(ergo_state_unexplained(&q, &c) == ergo_word_span(1, 2));
}

static void no_condition_may_be_passed_over(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        /* The question, and what is left of it. */
        {"Which ships are there?", ""},
        {"WHICH SHIPS ARE THERE", ""},
        {"Which ships are from Oslo?", "oslo"},
        {"Which ships are not afloat?", "not"},
        {"Which ships are over 12?", "12"},
        {"Which ship is the oldest?", "oldest"},
        {"Which ship has the most captains?", ""},
        {"Is a ship afloat?", ""},
        {"I don't remember. List the ships.", ""},
        {"Which ships are old or new?", "or"},
        {"which ships are from peru", "peru"},
        {"What is the median ship?", "median"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i][0]);
        ergo_state path;
        assert_int_equal(walk((const char *[]){"all Ship plain -", NULL}, 10, &path), 1);
        const char *left = "";
        for (size_t w = 0; w < q.words.count; w++)
            if (ergo_word_set_has(ergo_state_unexplained(&q, &path), w))
                left = join(left, q.words.items[w].folded);
        assert_string_equal(left, cases[i][1]);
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
        cmocka_unit_test(the_budget_grows_with_the_largest_hub),
        cmocka_unit_test(a_tree_means_the_same_in_either_order),
        cmocka_unit_test(no_condition_may_be_passed_over),
    };
    return cmocka_run_group_tests_name("ask", tests, asking_set_up, asking_tear_down);
}
