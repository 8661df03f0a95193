#include "server/cli/score.h"

#include <string.h>

#include "core/base/error.h"
#include "server/api/json.h"
#include "server/cli/cells.h"
#include "server/cli/table_match.h"

ergo_score ergo_score_choice(const json_t *label, const json_t *reply)
{
    const bool right =
        json_equal(label, json_object_get(json_object_get(reply, "answer"), "index"));
    return (ergo_score){right, right, right ? ERGO_RIGHT : ERGO_WRONG};
}

static bool is_expected(const json_t *expected, const json_t *answer)
{
    for (size_t i = 0; i < json_array_size(expected); i++)
        if (ergo_answer_matches(json_array_get(expected, i), answer))
            return true;
    return false;
}

static bool is_given(const json_t *one_expected, const json_t *answers)
{
    for (size_t i = 0; i < json_array_size(answers); i++)
        if (ergo_answer_matches(one_expected, json_array_get(answers, i)))
            return true;
    return false;
}

static bool has_status(const json_t *reply, const char *status)
{
    return strcmp(ergo_json_string_at(reply, "status"), status) == 0;
}

static bool is_whole_page(const json_t *reply)
{
    return json_array_size(json_object_get(reply, "answers")) ==
           (size_t)ergo_json_number_at(reply, "total_answers");
}

static bool has_labels(const json_t *expected, const json_t *answers)
{
    bool found = true;
    for (size_t e = 0; found && e < json_array_size(expected); e++) {
        found = false;
        for (size_t i = 0; !found && i < json_array_size(answers); i++)
            found = json_equal(json_array_get(expected, e),
                               json_object_get(json_array_get(answers, i), "label"));
    }
    return found;
}

static ergo_score score_answers(const json_t *row, const json_t *reply)
{
    const json_t *expected = json_object_get(row, "answers");
    const json_t *answers = json_object_get(reply, "answers");
    const size_t count = json_array_size(answers);
    ergo_score score = {.first = count && is_expected(expected, json_array_get(answers, 0))};
    score.whole = score.first && is_whole_page(reply);
    for (size_t i = 1; score.whole && i < count; i++)
        score.whole = is_expected(expected, json_array_get(answers, i));
    for (size_t i = 0; score.whole && i < json_array_size(expected); i++)
        score.whole = is_given(json_array_get(expected, i), answers);
    if (json_is_true(json_object_get(row, "exact")))
        score.whole = score.whole && has_labels(expected, answers);
    return score;
}

static ergo_score score_rows(const json_t *row, const json_t *reply)
{
    const json_t *expected = json_object_get(row, "rows");
    const json_t *rows = json_object_get(json_object_get(reply, "table"), "rows");
    const bool ordered = json_is_true(json_object_get(row, "ordered"));
    const bool whole = is_whole_page(reply) && ergo_table_matches(expected, rows, ordered);
    return (ergo_score){.first = whole || ergo_row_is_among(json_array_get(rows, 0), expected),
                        .whole = whole};
}

static bool has_a_value(const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t c = 0; c < json_array_size(json_array_get(rows, i)); c++)
            if (!json_is_null(json_array_get(json_array_get(rows, i), c)))
                return true;
    return false;
}

const json_t *ergo_expected_in(const json_t *row)
{
    const json_t *answers = json_object_get(row, "answers");
    return answers ? answers : json_object_get(row, "rows");
}

bool ergo_is_answerable(const json_t *row)
{
    const json_t *answers = json_object_get(row, "answers");
    return answers ? json_array_size(answers) > 0 : json_is_array(json_object_get(row, "rows"));
}

ergo_score ergo_score_question(const json_t *row, const json_t *reply)
{
    const bool is_empty = has_status(reply, "empty"), is_answered = has_status(reply, "answered");
    const json_t *expected = ergo_expected_in(row);
    ergo_score score;
    if (!ergo_is_answerable(row)) {
        score.first = score.whole =
            json_is_null(expected)
                ? !is_answered
                : is_empty || has_status(reply, "unanswerable") || has_status(reply, "unsure");
        score.grade = is_answered ? ERGO_WRONG : ERGO_RIGHT;
        return score;
    }
    if (json_object_get(row, "answers"))
        score = score_answers(row, reply);
    else if (is_empty) /* SQL gives a row of nulls for the sum of nothing. */
        score.first = score.whole = !has_a_value(expected);
    else
        score = is_answered ? score_rows(row, reply) : (ergo_score){0};
    score.grade = score.whole                                        ? ERGO_RIGHT
                  : is_answered || is_empty                          ? ERGO_WRONG
                  : json_is_true(json_object_get(row, "may_refuse")) ? ERGO_RIGHT
                                                                     : ERGO_SILENT;
    return score;
}
