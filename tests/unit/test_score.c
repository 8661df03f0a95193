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
        json_t *row = json_pack("{so}", "answers", parse(cases[i].expected));
        json_t *reply = parse(cases[i].reply);
        const ergo_score score = ergo_score_question(row, reply);
        json_decref(row);
        json_decref(reply);
        if (score.first != cases[i].first || score.whole != cases[i].whole)
            fail_msg("%s: first %d, whole %d", cases[i].name, score.first, score.whole);
    }
}

#define TABLE(rows) "{'status': 'answered', 'table': {'rows': " rows "}}"
#define STATUS(name) "{'status': '" name "'}"

static void rows_are_right_wrong_or_silent(void **state)
{
    (void)state;
    static const struct {
        const char *name, *row, *reply;
        ergo_grade grade;
    } cases[] = {
        {"any order", "{'rows': [['a', 1], ['b', 2]]}", TABLE("[['b', 2], ['a', 1]]"), ERGO_RIGHT},
        {"further columns", "{'rows': [['a', 1]]}", TABLE("[[1, 'x', 'a']]"), ERGO_RIGHT},
        {"a column short", "{'rows': [[1, 1]]}", TABLE("[[1]]"), ERGO_WRONG},
        {"crossed cells", "{'rows': [['a', 1], ['b', 2]]}", TABLE("[['a', 2], ['b', 1]]"),
         ERGO_WRONG},
        {"the second of two like columns", "{'rows': [[1, 'a'], [2, 'b']]}",
         TABLE("[[2, 1, 'a'], [1, 2, 'b']]"), ERGO_RIGHT},
        {"repeats", "{'rows': [[1], [1], [2]]}", TABLE("[[2], [1], [2]]"), ERGO_RIGHT},
        {"a row more", "{'rows': [[1]]}", TABLE("[[1], [2]]"), ERGO_WRONG},
        {"a row fewer", "{'rows': [[1], [2]]}", TABLE("[[1]]"), ERGO_WRONG},
        {"in order", "{'rows': [[2], [1], [2]], 'ordered': true}", TABLE("[[2], [1]]"), ERGO_RIGHT},
        {"out of order", "{'rows': [[2], [1]], 'ordered': true}", TABLE("[[1], [2]]"), ERGO_WRONG},
        {"a near number", "{'rows': [[33.333]]}", TABLE("[[33.33333]]"), ERGO_RIGHT},
        {"a far number", "{'rows': [[33.3]]}", TABLE("[[33.33333]]"), ERGO_WRONG},
        {"the next id", "{'rows': [[10248]]}", TABLE("[[10249]]"), ERGO_WRONG},
        {"a year", "{'rows': [['2019', 2020]]}", TABLE("[[2019, '2020']]"), ERGO_RIGHT},
        {"truths", "{'rows': [[1, 'No']]}", TABLE("[[true, false]]"), ERGO_RIGHT},
        {"a word is no truth", "{'rows': [['maybe']]}", TABLE("[[false]]"), ERGO_WRONG},
        {"null is not zero", "{'rows': [['a', null]]}", TABLE("[['a', 0]]"), ERGO_WRONG},
        {"spaces", "{'rows': [[' a  b']]}", TABLE("[['a b']]"), ERGO_RIGHT},
        {"a longer text", "{'rows': [['a b']]}", TABLE("[['a b c']]"), ERGO_WRONG},
        {"only a page", "{'rows': [[1]]}",
         "{'status': 'answered', 'total_answers': 2, 'table': {'rows': [[1]]}}", ERGO_WRONG},
        {"empty, with rows", "{'rows': [[1]]}", STATUS("empty"), ERGO_WRONG},
        {"empty, rightly", "{'rows': []}", STATUS("empty"), ERGO_RIGHT},
        {"the sum of nothing", "{'rows': [[null]]}", STATUS("empty"), ERGO_RIGHT},
        {"unsure", "{'rows': [[1]]}", STATUS("unsure"), ERGO_SILENT},
        {"unsure of no rows", "{'rows': []}", STATUS("unsure"), ERGO_SILENT},
        {"may refuse", "{'answers': [1], 'may_refuse': true}", STATUS("unsure"), ERGO_RIGHT},
        {"unanswerable", "{'rows': null}", STATUS("ambiguous"), ERGO_RIGHT},
        {"answered all the same", "{'answers': null}", TABLE("[[1]]"), ERGO_WRONG},
        {"not just so", "{'answers': ['2.10'], 'exact': true}",
         "{'status': 'answered', 'total_answers': 1, 'answers': [{'label': '2.1', 'value': 2.1}]}",
         ERGO_WRONG},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        json_t *row = parse(cases[i].row), *reply = parse(cases[i].reply);
        const ergo_grade grade = ergo_score_question(row, reply).grade;
        json_decref(row);
        json_decref(reply);
        if (grade != cases[i].grade)
            fail_msg("%s: grade %d", cases[i].name, grade);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(replies_are_marked),
                                       cmocka_unit_test(rows_are_right_wrong_or_silent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
