#include "server/cli/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "server/api/json.h"

/* Relative. It forgives the last digits of arithmetic, and still tells long numbers apart. */
static const double tolerance = 1e-14;

ergo_score ergo_score_choice(const json_t *label, const json_t *reply)
{
    const bool right =
        json_equal(label, json_object_get(json_object_get(reply, "answer"), "index"));
    return (ergo_score){right, right};
}

/* NaN for anything but a number or a string that spells one. */
static double as_number(const json_t *value)
{
    const char *text = json_string_value(value);
    if (!text)
        return json_is_number(value) ? json_number_value(value) : (double)NAN;
    char *end;
    const double number = strtod(text, &end);
    return end != text && !*end && isfinite(number) ? number : (double)NAN;
}

/* Data sets round their averages, so a fraction that ends by its fourth place may be one. */
static bool same_number(double wanted, double got)
{
    const bool is_rounded = wanted != floor(wanted) && round(wanted * 1e4) / 1e4 == wanted;
    return fabs(got - wanted) <= (is_rounded ? 0.50001e-4 : 0) + tolerance * fabs(wanted);
}

/* SQL writes a time after a space, and a day alone as its midnight. */
static bool same_date(const char *wanted, const char *got)
{
    enum { DAY = sizeof "2001-05-17" - 1 };
    if (!wanted || !got || strlen(wanted) <= DAY || strncmp(wanted, got, DAY) != 0)
        return false;
    return strcmp(wanted + DAY + 1, got[DAY] ? got + DAY + 1 : "00:00:00") == 0;
}

static bool matches(const json_t *expected, const json_t *answer)
{
    static const char *const members[] = {"label", "id", "value"};
    for (size_t i = 0; i < ERGO_COUNT(members); i++) {
        const json_t *member = json_object_get(answer, members[i]);
        if (json_equal(expected, member))
            return true;
        /* Two strings are never compared as numbers: the room "007" is not the room "7". */
        if ((json_is_number(expected) || json_is_number(member)) &&
            same_number(as_number(expected), as_number(member)))
            return true;
    }
    return strcmp(ergo_json_string_at(answer, "datatype"), "date") == 0 &&
           same_date(json_string_value(expected), ergo_json_string_at(answer, "value"));
}

static bool is_expected(const json_t *expected, const json_t *answer)
{
    for (size_t i = 0; i < json_array_size(expected); i++)
        if (matches(json_array_get(expected, i), answer))
            return true;
    return false;
}

static bool is_answered(const json_t *one_expected, const json_t *answers)
{
    for (size_t i = 0; i < json_array_size(answers); i++)
        if (matches(one_expected, json_array_get(answers, i)))
            return true;
    return false;
}

ergo_score ergo_score_answers(const json_t *expected, const json_t *reply)
{
    if (!json_array_size(expected)) {
        const char *status = ergo_json_string_at(reply, "status");
        const bool right = strcmp(status, "empty") == 0 || strcmp(status, "unanswerable") == 0;
        return (ergo_score){right, right};
    }
    const json_t *answers = json_object_get(reply, "answers");
    const size_t count = json_array_size(answers);
    ergo_score score = {.first = count && is_expected(expected, json_array_get(answers, 0))};
    score.whole = score.first && count == (size_t)ergo_json_number_at(reply, "total_answers");
    for (size_t i = 1; score.whole && i < count; i++)
        score.whole = is_expected(expected, json_array_get(answers, i));
    for (size_t i = 0; score.whole && i < json_array_size(expected); i++)
        score.whole = is_answered(json_array_get(expected, i), answers);
    return score;
}
