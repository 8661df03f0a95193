#include "server/cli/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/error.h"
#include "server/api/json.h"

/* Relative. It forgives the last digits of arithmetic, and still tells long numbers apart. */
static const double tolerance = 1e-14;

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
    if (!wanted || !got || strlen(wanted) <= DAY || strncmp(wanted, got, DAY) != 0 ||
        !strchr(" T", wanted[DAY]) || !strchr(" T", got[DAY]) || wanted[4] != '-')
        return false;
    return strcmp(wanted + DAY + 1, got[DAY] ? got + DAY + 1 : "00:00:00") == 0;
}

bool ergo_answer_matches(const json_t *expected, const json_t *answer)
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

static bool same_words(const char *a, const char *b)
{
    static const char spaces[] = " \t\r\n";
    for (size_t size = 1; size; a += size, b += size) {
        a += strspn(a, spaces);
        b += strspn(b, spaces);
        size = strcspn(a, spaces);
        if (size != strcspn(b, spaces) || strncmp(a, b, size) != 0)
            return false;
    }
    return true;
}

/* 1, 0, or -1 for neither. */
static int truth_of(const json_t *cell)
{
    static const char *const words[] = {"no", "yes", "false", "true", "0", "1"};
    if (json_is_boolean(cell))
        return json_is_true(cell);
    for (size_t i = 0; json_is_string(cell) && i < ERGO_COUNT(words); i++)
        if (strcasecmp(json_string_value(cell), words[i]) == 0)
            return (int)(i % 2);
    const double number = as_number(cell);
    return number == 1 ? 1 : number == 0 ? 0 : -1;
}

static bool is_blank(const json_t *cell)
{
    return json_is_null(cell) || (json_is_string(cell) && !json_string_length(cell));
}

bool ergo_cell_matches(const json_t *expected, const json_t *cell)
{
    if (is_blank(expected) || is_blank(cell))
        return is_blank(expected) && is_blank(cell);
    if (json_is_boolean(expected) || json_is_boolean(cell))
        return truth_of(expected) == truth_of(cell);
    if (json_is_integer(expected) && json_is_integer(cell))
        return json_equal(expected, cell);
    const char *wanted = json_string_value(expected), *got = json_string_value(cell);
    if (wanted && got)
        return same_words(wanted, got) || same_date(wanted, got);
    const double a = as_number(expected), b = as_number(cell);
    return a == floor(a) && b == floor(b) ? a == b : fabs(a - b) <= 1e-4 * fabs(a) + 1e-9;
}
