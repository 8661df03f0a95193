/* What the question's words make of a reading: quantifiers, directions, and misreadings. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/grammar/misreadings.h"
#include "core/question/polarity.h"
#include "tests/unit/asking.h"

static int set_up_club(void **state)
{
    (void)state;
    return asking_load("tests/fixtures/meanings/club");
}

static int set_up_firms(void **state)
{
    (void)state;
    return asking_load("tests/fixtures/meanings/firms.ttl");
}

static const char *answer_of(const char *question, const char *steps)
{
    const ergo_question q = read_question(question);
    ergo_environment env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
    const ergo_state now = take_steps(&env, steps);
    const ergo_rows *rows = ergo_run_operation(&env.run, ergo_state_result(&now)->operation);
    const char *found = "";
    const ergo_u32s order = ergo_rows_in_order(&asking_arena, q.graph, rows, rows->count);
    ERGO_EACH (row, order)
        found = join(found, ergo_value_format(ergo_rows_cell(q.graph, rows, *row, 0),
                                              (char[ERGO_FORMATTED_BYTES]){0}));
    return found;
}

static void a_quantifier_is_about_all_of_somethings_rows(void **state)
{
    (void)state;
#define RUNNERS(conditions) "query plain run|" conditions "|output plain runner"
#define WHETHER(conditions) "query plain run|" conditions "|verify plain -"
    static const char *const cases[][3] = {
        {"Which runners never ran Hill?", RUNNERS("is is_not course"), "Bo Lind"},
        {"Which runners didn't run Park?", RUNNERS("is is_not course"), "Cy Moss"},
        {"runners with no Hard runs", RUNNERS("is is_not grade"), "Bo Lind"},
        {"Who was never muddy?", RUNNERS("flag no muddy"), "Bo Lind"},
        {"Which runners never paid a fee over 9?", RUNNERS("where at_most fee"),
         "Ada Kerr|Bo Lind"},
        {"Which courses has Cy Moss never run?",
         "query plain run|is is_not runner|output plain course", "Park"},
        {"How many runners never ran Hill?",
         "query plain run|is is_not course|tally count_distinct runner", "1"},
        {"Which runners are not entered at Park?", RUNNERS("is is_not course"), "Cy Moss"},
        {"How many invoices are there?", "query plain kit|tally count -", "3"},
        {"How many invoice lines are there?", "query plain kit|tally count -", "5"},
        {"How many invoices had no Vest?", "query plain kit|is is_not item|tally count -", "1"},
        {"Which runners have entered no Park runs?", RUNNERS("is is_not course"), "Cy Moss"},
        {"Which runners only run Park?", RUNNERS("is is course"), "Bo Lind"},
        {"Which runners ran both Hill and Park?", RUNNERS("is is course|is is course"), "Ada Kerr"},
        {"Which runners ran Hill but not Park?", RUNNERS("is is course|is is_not course"),
         "Cy Moss"},
        {"Which runners have runs that are not Park?", RUNNERS("is is_not course"),
         "Ada Kerr|Cy Moss"},
        {"Which runners ran Coast or Hill?", RUNNERS("is is course|is is course"),
         "Ada Kerr|Cy Moss"},
        {"Are all Hill runs muddy?", WHETHER("is is course|flag yes muddy"), "yes"},
        {"Are all Easy runs muddy?", WHETHER("is is grade|flag yes muddy"), "no"},
        {"Is any Easy run muddy?", WHETHER("is is grade|flag yes muddy"), "yes"},
        {"Does Ada Kerr always run Hill?", WHETHER("is is runner|is is course"), "no"},
        {"Has Cy Moss never run Hill?", WHETHER("is is runner|is is_not course"), "no"},
        {"Does nobody run Coast?", WHETHER("is is_not course"), "no"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        if (strcmp(answer_of(cases[i][0], cases[i][1]), cases[i][2]) != 0)
            fail_msg("%s gave %s", cases[i][0], answer_of(cases[i][0], cases[i][1]));
}

static void a_difference_is_taken_the_way_that_was_asked(void **state)
{
    (void)state;
#define MINUS(measure)               \
    "query plain run|tally " measure \
    "|only those -|is is runner|only again -|is is runner|relate minus -"
    assert_string_equal(
        answer_of("How much more fee did Ada Kerr pay than Bo Lind?", MINUS("sum fee")), "11");
    assert_string_equal(
        answer_of("How much less fee did Bo Lind pay than Ada Kerr?", MINUS("sum fee")), "11");
    assert_string_equal(
        answer_of("How much faster is Bo Lind than Cy Moss?", MINUS("average finish time min")),
        "14");
}

static void an_hour_and_a_half_is_not_an_hour(void **state)
{
    (void)state;
    assert_true(read_question("runs over an hour and a half").numbers.items->low == 1.5);
}

static void rates_are_averaged_unless_a_sum_is_asked_for(void **state)
{
    (void)state;
    const char *steps = "query plain town|key plain county|tally sum jobless rate";
    const ergo_question asked[] = {read_question("jobless rate by county"),
                                   read_question("sum of jobless rate by county")};
    for (size_t i = 0; i < ERGO_COUNT(asked); i++) {
        ergo_environment env =
            ergo_environment_open(&asking_arena, &asked[i], ergo_full_repertoire());
        const ergo_state now = take_steps(&env, steps);
        const ergo_rows *rows = ergo_run_operation(&env.run, ergo_state_result(&now)->operation);
        assert_int_equal(ergo_rows_cell(asked[i].graph, rows, 0, 1).digits, i ? 20 : 5);
    }
}

static void groups_are_compared_by_their_averages(void **state)
{
    (void)state; /* Hill has the longest run, of 14 km. Its mean is 12, and that of Hard is 13. */
    const char *steps = "query plain run|tally max distance km|only those -|is is grade|only again "
                        "-|is is course|relate above -";
    assert_string_equal(answer_of("Are Hard runs longer than Hill runs?", steps), "yes");
    assert_string_equal(
        answer_of("Is the longest Hard run longer than the longest Hill run?", steps), "no");
}

static void a_date_after_by_is_a_deadline(void **state)
{
    (void)state;
    assert_int_equal(read_question("runs by March 2024").numbers.items->hint, ERGO_AT_MOST);
    assert_int_equal(read_question("runs by the end of 2024").numbers.items->hint, ERGO_AT_MOST);
    assert_int_equal(read_question("runners by 2024 distance").numbers.items->hint, ERGO_EQUAL);
}

static void a_word_of_degree_may_turn_round_for_a_column(void **state)
{
    (void)state;
    static const struct {
        const char *question, *column;
        bool turns;
    } cases[] = {
        {"the fastest run", "finish time min", true},
        {"the best run", "finish time min", true},
        {"the longest run", "finish time min", false},
        {"runs faster than 40", "finish time min", true},
        {"the best member", "world rank", true},
        {"the highest ranked member", "world rank", true},
        {"the newest member", "age", true},
        {"the best run", "distance km", false},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_question q = read_question(cases[i].question);
        uint32_t r = 0;
        while (r < q.relations.count &&
               strcmp(q.relations.items[r].caption.label, cases[i].column) != 0)
            r++;
        if (r == q.relations.count || (ergo_turned_words(&q, 2 * r) != 0) != cases[i].turns)
            fail_msg("%s, by %s", cases[i].question, cases[i].column);
    }
}

/* The steps misread the first question, and are a fair reading of the second, if there is one. */
typedef const char *const contrast[3];

static void check_contrasts(contrast *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t fair = 0; fair < 2 && cases[i][fair]; fair++) {
            const ergo_question q = read_question(cases[i][fair]);
            ergo_environment env = ergo_environment_open(&asking_arena, &q, ergo_full_repertoire());
            const ergo_state now = take_steps(&env, cases[i][2]);
            const ergo_leftovers left = ergo_state_leftovers(&q, &now);
            if ((ergo_count_misreadings(&q, &now, &left) == 0) != fair)
                fail_msg("%s", cases[i][fair]);
        }
}

static void plain_english_rules_out_readings_of_tables(void **state)
{
    (void)state;
    static contrast cases[] = {
        {"runs with a fee between 4 and 7", "runs with a fee of at least 4",
         "query plain run|where at_least fee"},
        {"runs with a fee around 7", "runs with a fee of 7", "query plain run|where equal fee"},
        {"fee between 4 and 7 exclusive", "fee between 4 and 7 inclusive",
         "query plain run|where equal fee"},
        {"runs in early 2024", "runs in 2024", "query plain run|where equal day"},
        {"runs in the last week of March 2024", "runs of March 2024",
         "query plain run|where equal day"},
        {"total distance in miles", "total distance in km",
         "query plain run|tally sum distance km"},
        {"runs under budget by more than 2", "runs over budget by more than 2",
         "query plain run|pick plain fee|calculate minus budget|where above -"},
        {"fee as a % of budget", "ratio of fee to budget",
         "query plain run|pick plain fee|calculate over budget|output plain -"},
        {"runs above Medium grade", "runs of Medium grade", "query plain run|is is grade"},
        {"How many repeat runners?", "How many runners?",
         "query plain run|tally count_distinct runner"},
        {"runs not both Hill and muddy", "runs neither Hill nor muddy",
         "query plain run|is is_not course|flag no muddy"},
        {"average age of captains", "average age of members",
         "query plain member|tally average age"},
        {"How many members are captains?", "How many captains are there?",
         "query plain captain|tally count -"},
        {"average weekly fee", "average fee", "query plain run|tally average fee"},
        {"highest total fee of any runner", "highest fee of any runner",
         "query plain run|tally max fee"},
        {"fee above the average for their course", "fee above the average",
         "query plain run|typical above_average fee"},
        {"After Ada Kerr, which runner ran most?", NULL,
         "query plain run|is is runner|key plain runner|tally count -|top highest -"},
        {"total population of Fen", NULL, "query plain town|is is county|tally sum population"},
        {"relays that Otters played", "relays that Otters played at home",
         "query plain relay|is is home team"},
        {"kit with several pieces", "kit with any pieces", "query plain kit|flag positive pieces"},
        {"courses that are mostly muddy", "courses that are muddy",
         "query plain run|flag yes muddy"},
        {"runs held most recently before 20 March 2024", "runs held before 20 March 2024",
         "query plain run|where below day"},
        {"towns per decade", "towns per year", "query plain town|key plain year|tally count -"},
        {"the most common fee", "the highest fee", "query plain run|top highest fee"},
        {"the cheapest and the most expensive run", "the cheapest run",
         "query plain run|top lowest fee"},
        {"members, starting with the oldest", "the oldest member",
         "query plain member|top highest age"},
        {"members in alphabetical order", "members in order of age",
         "query plain member|order rising age"},
        {"Is Ed Ortiz the oldest member?", "Is Ed Ortiz a member?",
         "query plain member|is is -|verify plain -"},
    };
    check_contrasts(cases, ERGO_COUNT(cases));
}

static void plain_english_rules_out_readings_of_graphs(void **state)
{
    (void)state;
    static contrast cases[] = {
        {"firms in the same town as Ashby", "the town of Ashby", "follow all town"},
        {"Which firms only acquired Corve?", "Which firms acquired Corve?", "follow all acquired"},
        {"Which firm came right after Ashby?", "Which firms came after Ashby?",
         "all plain firm|compare above founded"},
        {"Which mills started before 1900?", "Which firms started before 1900?",
         "all plain firm|filter below founded"},
        {"What did Ashby acquire?", "Where is Ashby?", "follow all town"},
        {"Which firms were not acquired?", "Which firms are not anywhere?",
         "all plain firm|has none town"},
    };
    check_contrasts(cases, ERGO_COUNT(cases));
}

int main(void)
{
    const struct CMUnitTest tables[] = {
        cmocka_unit_test(a_quantifier_is_about_all_of_somethings_rows),
        cmocka_unit_test(a_difference_is_taken_the_way_that_was_asked),
        cmocka_unit_test(rates_are_averaged_unless_a_sum_is_asked_for),
        cmocka_unit_test(an_hour_and_a_half_is_not_an_hour),
        cmocka_unit_test(groups_are_compared_by_their_averages),
        cmocka_unit_test(a_date_after_by_is_a_deadline),
        cmocka_unit_test(a_word_of_degree_may_turn_round_for_a_column),
        cmocka_unit_test(plain_english_rules_out_readings_of_tables),
    };
    const struct CMUnitTest graphs[] = {
        cmocka_unit_test(plain_english_rules_out_readings_of_graphs),
    };
    const int failed = cmocka_run_group_tests_name("tables", tables, set_up_club, asking_tear_down);
    return failed + cmocka_run_group_tests_name("graphs", graphs, set_up_firms, asking_tear_down);
}
