/* Exact numbers, dates, times and durations. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>
#include <time.h>

#include "core/store/calendar.h"
#include "core/store/number.h"

static ergo_value parsed(ergo_term_kind kind, const char *text)
{
    ergo_value value;
    if (!ergo_value_parse(kind, text, &value))
        fail_msg("%s is no %s", text, ergo_datatype_name(kind));
    return value;
}

static void assert_text(ergo_value value, const char *wanted)
{
    char buffer[ERGO_FORMATTED_BYTES];
    assert_string_equal(ergo_value_format(value, buffer), wanted);
}

static void each_value_has_one_text(void **state)
{
    (void)state;
    static const struct {
        ergo_term_kind kind;
        const char *text, *usual; /* NULL if it is refused. */
    } cases[] = {
        {ERGO_NUMBER, "+012.50", "12.5"},
        {ERGO_NUMBER, "-0.0", "0"},
        {ERGO_NUMBER, "1.5e3", "1500"},
        {ERGO_NUMBER, "0.00001", "1e-05"},
        {ERGO_NUMBER, "9007199254740993", "9007199254740993"},
        {ERGO_NUMBER, "-9223372036854775808", "-9223372036854775808"},
        {ERGO_NUMBER, "1e30", "1e+30"},
        {ERGO_NUMBER, "1e999", NULL},
        {ERGO_NUMBER, "1e", NULL},
        {ERGO_NUMBER, "1.2.3", NULL},
        {ERGO_NUMBER, ".", NULL},
        {ERGO_DATE, "-0044-03-15", "-0044-03-15"},
        {ERGO_DATE, "2019-Q4", "2019-Q4"},
        {ERGO_DATE, "2020-W53", "2020-W53"},
        {ERGO_DATE, "2019-W01", "2019-W01"},
        {ERGO_DATE, "2019-W53", NULL},
        {ERGO_DATE, "2019-03-05:00", "2019-03"},
        {ERGO_DATE, "2024-02-29 09:30", "2024-02-29T09:30:00"},
        {ERGO_DATE, "2024-02-29T09:30:01.5-0330", "2024-02-29T09:30:01-03:30"},
        {ERGO_DATE, "2023-02-29", NULL},
        {ERGO_DATE, "2023-13", NULL},
        {ERGO_TIME, "08:05:00", "08:05"},
        {ERGO_TIME, "25:00", NULL},
        {ERGO_DURATION, "P18M", "P1Y6M"},
        {ERGO_DURATION, "P2W", "P14D"},
        {ERGO_DURATION, "-PT90M0.5S", "-PT1H30M0.5S"},
        {ERGO_DURATION, "P0D", "PT0S"},
        {ERGO_DURATION, "P1DT", NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        ergo_value value;
        if (cases[i].usual)
            assert_text(parsed(cases[i].kind, cases[i].text), cases[i].usual);
        else if (ergo_value_parse(cases[i].kind, cases[i].text, &value))
            fail_msg("%s was read", cases[i].text);
    }
}

static void arithmetic_is_exact_while_it_fits(void **state)
{
    (void)state;
    static const struct {
        ergo_value (*run)(ergo_value, ergo_value);
        const char *a, *b, *result;
    } cases[] = {
        {ergo_number_add, "0.10", "0.20", "0.3"},
        {ergo_number_add, "9007199254740992", "1", "9007199254740993"},
        {ergo_number_add, "9223372036854775807", "1", "9.223372036854776e+18"},
        {ergo_number_multiply, "19.99", "3", "59.97"},
        {ergo_number_multiply, "1e200", "1e200", ""},
        {ergo_number_divide, "7", "0.02", "350"},
        {ergo_number_divide, "1", "3", "0.3333333333333333"},
        {ergo_number_divide, "1", "0", ""},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        assert_text(cases[i].run(parsed(ERGO_NUMBER, cases[i].a), parsed(ERGO_NUMBER, cases[i].b)),
                    cases[i].result);
    assert_text(ergo_number_round(parsed(ERGO_NUMBER, "-2.675"), 2), "-2.68");

    ergo_sum sum = {0};
    const char *const parts[] = {"9e18", "9e18", "0.07", "-9e18", "-9e18"};
    for (size_t i = 0; i < ERGO_COUNT(parts); i++)
        ergo_sum_add(&sum, parsed(ERGO_NUMBER, parts[i]));
    assert_text(ergo_sum_result(&sum), "0.07");
}

static void dates_meet_over_the_longer_period(void **state)
{
    (void)state;
    static const struct {
        const char *date, *other;
        ergo_term_kind kind;
        int order;
    } cases[] = {
        {"2001-05-17", "2001-05", ERGO_DATE, 0},
        {"2001-05-17", "2001-Q1", ERGO_DATE, 1},
        {"2001", "2001-12-31", ERGO_DATE, 0},
        {"2001-05-17", "2001", ERGO_NUMBER, 0},
        {"2024-01-01T09:00+02:00", "2024-01-01T08:00Z", ERGO_DATE, -1},
        {"2024-01-01T00:30+02:00", "2024-01-01", ERGO_DATE, 0},
        {"2024-01-01T09:00+02:00", "08:00", ERGO_TIME, 1},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        int order;
        assert_true(ergo_value_compare(parsed(ERGO_DATE, cases[i].date),
                                       parsed(cases[i].kind, cases[i].other), &order));
        assert_int_equal(order, cases[i].order);
    }
    assert_false(ergo_value_compare(parsed(ERGO_NUMBER, "1"), ergo_string("1"), &(int){0}));
}

static void the_calendar_agrees_with_the_c_library(void **state)
{
    (void)state;
    for (time_t second = -20000000000; second < 20000000000; second += 1000003) {
        struct tm parts;
        char day[32], week[32];
        strftime(day, sizeof day, "%F", gmtime_r(&second, &parts));
        strftime(week, sizeof week, "%G-W%V", &parts);
        const ergo_value instant = {.seconds = second, .kind = ERGO_DATE, .period = ERGO_SECOND};
        assert_text(ergo_date_truncate(instant, ERGO_DAY), day);
        assert_text(ergo_date_truncate(instant, ERGO_WEEK), week);
        assert_text(parsed(ERGO_DATE, week), week);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_value_has_one_text),
        cmocka_unit_test(arithmetic_is_exact_while_it_fits),
        cmocka_unit_test(dates_meet_over_the_longer_period),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
