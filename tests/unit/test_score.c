/* How `ergo eval` marks a reply to a complex question. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "server/cli/score.h"

/* JSON, with ' for ". */
static json_t *parse(const char *text)
{
    char copy[256] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof copy; i++)
        copy[i] = text[i] == '\'' ? '"' : text[i];
    json_t *json = json_loads(copy, 0, NULL);
    assert_non_null(json);
    return json;
}

#define ONE(answer) "{'total_answers': 1, 'answers': [{" answer "}]}"
#define DATE(iso) ONE("'datatype': 'date', 'value': '" iso "'")
#define A_AND_B(total) "{'total_answers': " #total ", 'answers': [{'label': 'a'}, {'label': 'b'}]}"

static void replies_are_marked(void **state)
{
    (void)state;
    static const struct {
        const char *name, *expected, *reply;
        bool first, whole;
    } cases[] = {
        {"the set, in any order", "['b', 'a']", A_AND_B(2), true, true},
        {"one too many", "['a']", A_AND_B(2), true, false},
        {"one too few", "['a', 'b', 'c']", A_AND_B(2), true, false},
        {"not the first", "['b']", A_AND_B(2), false, false},
        {"only a page of the set", "['a', 'b']", A_AND_B(3), true, false},
        {"by id", "['new_york']", ONE("'id': 'new_york', 'label': 'new york'"), true, true},
        {"case counts", "['Nice']", ONE("'label': 'nice'"), false, false},
        {"a number in a string", "['1.50e3']", ONE("'label': '1500', 'value': 1500"), true, true},
        {"a year as a number", "[1984]", ONE("'label': '1984', 'value': '1984'"), true, true},
        {"rounding", "[0.3]", ONE("'label': '', 'value': 0.30000000000000004"), true, true},
        {"four places", "[2.3333]", ONE("'value': 2.33333333"), true, true},
        {"two places", "[2.33]", ONE("'value': 2.33333333"), false, false},
        {"a time", "['2001-05-17 08:00:00']", DATE("2001-05-17T08:00:00"), true, true},
        {"midnight", "['2001-05-17 00:00:00']", DATE("2001-05-17"), true, true},
        {"another time", "['2001-05-17 08:00:00']", DATE("2001-05-17"), false, false},
        {"long numbers", "[9780141439518]", ONE("'value': 9780141439519"), false, false},
        {"a code is no number", "['7']", ONE("'label': '007', 'value': '007'"), false, false},
        {"a word is not zero", "['none']", ONE("'label': '0', 'value': 0"), false, false},
        {"a boolean", "[true]", ONE("'label': 'yes', 'value': true"), true, true},
        {"no answer", "['a']", "{'status': 'empty', 'answers': []}", false, false},
        {"none, rightly", "[]", "{'status': 'empty', 'answers': []}", true, true},
        {"none, by giving up", "[]", "{'status': 'too_costly', 'answers': []}", false, false},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        json_t *expected = parse(cases[i].expected), *reply = parse(cases[i].reply);
        const ergo_score score = ergo_score_answers(expected, reply);
        json_decref(expected);
        json_decref(reply);
        if (score.first != cases[i].first || score.whole != cases[i].whole)
            fail_msg("%s: first %d, whole %d", cases[i].name, score.first, score.whole);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(replies_are_marked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
