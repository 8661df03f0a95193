#include "core/plan/functions.h"

#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"
#include "core/plan/aggregates.h"
#include "core/store/calendar.h"
#include "core/store/number.h"

static ergo_value whole(int64_t number)
{
    return ergo_value_of(ERGO_NUMBER, number);
}

static ergo_value truth(bool holds)
{
    return ergo_value_of(ERGO_BOOLEAN, holds);
}

/* Arithmetic. */

static ergo_value run_add(const ergo_arguments *in)
{
    return ergo_number_add(in->args[0], in->args[1]);
}

static ergo_value run_subtract(const ergo_arguments *in)
{
    return ergo_number_add(in->args[0], ergo_number_negate(in->args[1]));
}

static ergo_value run_multiply(const ergo_arguments *in)
{
    return ergo_number_multiply(in->args[0], in->args[1]);
}

static ergo_value run_divide(const ergo_arguments *in)
{
    return ergo_number_divide(in->args[0], in->args[1]);
}

static ergo_value run_percent(const ergo_arguments *in)
{
    return ergo_number_percent(in->args[0], in->args[1]);
}

static ergo_value run_absolute(const ergo_arguments *in)
{
    const ergo_value number = in->args[0];
    return ergo_number_compare(number, whole(0)) < 0 ? ergo_number_negate(number) : number;
}

static ergo_value run_round(const ergo_arguments *in)
{
    return in->args[1].scale ? ergo_missing() : ergo_number_round(in->args[0], in->args[1].digits);
}

/* Tests. */

/* Whether the two can be compared, with an order from `least` to `most`. */
static bool lies(ergo_value a, ergo_value b, int least, int most)
{
    int order;
    return ergo_value_compare(a, b, &order) && order >= least && order <= most;
}

static ergo_value run_equal(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], 0, 0));
}

static ergo_value run_unequal(const ergo_arguments *in)
{
    int order;
    return truth(ergo_value_compare(in->args[0], in->args[1], &order) && order);
}

static ergo_value run_below(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], -1, -1));
}

static ergo_value run_at_most(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], -1, 0));
}

static ergo_value run_above(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], 1, 1));
}

static ergo_value run_at_least(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], 0, 1));
}

static ergo_value run_between(const ergo_arguments *in)
{
    return truth(lies(in->args[0], in->args[1], 0, 1) && lies(in->args[0], in->args[2], -1, 0));
}

static ergo_value run_present(const ergo_arguments *in)
{
    return truth(in->args[0].kind != ERGO_MISSING);
}

static const char *lower_case(ergo_arena *arena, const char *text)
{
    const size_t size = strlen(text);
    utf8proc_uint8_t *lower = ERGO_NEW(arena, utf8proc_uint8_t, 2 * size + 4), *end = lower;
    for (size_t at = 0; lower && at < size;)
        end += utf8proc_encode_char(utf8proc_tolower(ergo_utf8_next(text, size, &at)), end);
    return lower ? (const char *)lower : "";
}

static ergo_value run_contains(const ergo_arguments *in)
{
    return truth(strstr(lower_case(in->scratch, in->args[0].text),
                        lower_case(in->scratch, in->args[1].text)) != NULL);
}

static ergo_value has_at_edge(const ergo_arguments *in, bool at_end)
{
    const char *text = lower_case(in->scratch, in->args[0].text);
    const char *part = lower_case(in->scratch, in->args[1].text);
    const size_t size = strlen(text), wanted = strlen(part);
    return truth(size >= wanted && memcmp(text + (at_end ? size - wanted : 0), part, wanted) == 0);
}

static ergo_value run_starts(const ergo_arguments *in)
{
    return has_at_edge(in, false);
}

static ergo_value run_ends(const ergo_arguments *in)
{
    return has_at_edge(in, true);
}

static size_t count_true(const ergo_arguments *in)
{
    size_t count = 0;
    for (size_t i = 0; i < in->count; i++)
        count += ergo_is_true(in->args[i]);
    return count;
}

static ergo_value run_and(const ergo_arguments *in)
{
    return truth(count_true(in) == in->count);
}

static ergo_value run_or(const ergo_arguments *in)
{
    return truth(count_true(in) > 0);
}

static ergo_value run_not(const ergo_arguments *in)
{
    return truth(!count_true(in));
}

static ergo_value run_if(const ergo_arguments *in)
{
    return in->args[ergo_is_true(in->args[0]) ? 1 : 2];
}

static ergo_value run_otherwise(const ergo_arguments *in)
{
    return in->args[in->args[0].kind == ERGO_MISSING];
}

/* Dates. A year alone has no month, and a day no hour. */

static ergo_value period_of(const ergo_arguments *in, ergo_period period)
{
    return in->args[0].period < period ? ergo_missing() : ergo_date_truncate(in->args[0], period);
}

static ergo_value run_year(const ergo_arguments *in)
{
    return whole(ergo_date_split(in->args[0]).year);
}

static ergo_value run_quarter(const ergo_arguments *in)
{
    return period_of(in, ERGO_QUARTER);
}

static ergo_value run_month(const ergo_arguments *in)
{
    return period_of(in, ERGO_MONTH);
}

static ergo_value run_week(const ergo_arguments *in)
{
    return period_of(in, ERGO_WEEK);
}

static ergo_value run_day(const ergo_arguments *in)
{
    return period_of(in, ERGO_DAY);
}

static ergo_value name_at(const char *const *names, int place)
{
    ergo_value name = ergo_string(names[place - 1]);
    name.place = (uint8_t)place;
    return name;
}

static ergo_value run_weekday(const ergo_arguments *in)
{
    static const char *const names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
    return in->args[0].period < ERGO_DAY ? ergo_missing()
                                         : name_at(names, ergo_date_split(in->args[0]).weekday);
}

static ergo_value run_month_name(const ergo_arguments *in)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return in->args[0].period < ERGO_MONTH ? ergo_missing()
                                           : name_at(names, ergo_date_split(in->args[0]).month);
}

static ergo_value run_quarter_of_year(const ergo_arguments *in)
{
    return in->args[0].period < ERGO_QUARTER ? ergo_missing()
                                             : whole((ergo_date_split(in->args[0]).month + 2) / 3);
}

static ergo_value run_day_of_month(const ergo_arguments *in)
{
    return in->args[0].period < ERGO_DAY ? ergo_missing() : whole(ergo_date_split(in->args[0]).day);
}

static ergo_value run_hour(const ergo_arguments *in)
{
    const ergo_value moment = in->args[0];
    return moment.kind == ERGO_DATE && moment.period < ERGO_SECOND
               ? ergo_missing()
               : whole(ergo_date_split(moment).second / 3600);
}

static ergo_value run_seconds(const ergo_arguments *in)
{
    return ergo_amount_of(in->args[0]);
}

static ergo_value time_between(const ergo_arguments *in, int64_t unit)
{
    const ergo_value from = in->args[0], to = in->args[1];
    if (from.kind != to.kind ||
        (from.kind == ERGO_DATE && ERGO_MIN(from.period, to.period) < ERGO_DAY))
        return ergo_missing();
    return ergo_number_divide(whole(ergo_date_utc(to) - ergo_date_utc(from)), whole(unit));
}

static ergo_value run_seconds_between(const ergo_arguments *in)
{
    return time_between(in, 1);
}

static ergo_value run_minutes_between(const ergo_arguments *in)
{
    return time_between(in, 60);
}

static ergo_value run_hours_between(const ergo_arguments *in)
{
    return time_between(in, 3600);
}

static ergo_value run_days_between(const ergo_arguments *in)
{
    return time_between(in, ERGO_DAY_SECONDS);
}

/* Whole months by the calendar, as an age is counted. */
static int months_between(const ergo_arguments *in)
{
    const ergo_date_parts from = ergo_date_split(in->args[0]), to = ergo_date_split(in->args[1]);
    const int months = 12 * (to.year - from.year) + to.month - from.month;
    return months - (months > 0 && to.day < from.day) + (months < 0 && to.day > from.day);
}

static ergo_value run_months_between(const ergo_arguments *in)
{
    return whole(months_between(in));
}

static ergo_value run_years_between(const ergo_arguments *in)
{
    return whole(months_between(in) / 12);
}

enum {
    MOMENTS = ERGO_DATES | ERGO_KIND(ERGO_TIME),
    ORDERED = ERGO_QUANTITIES | ERGO_TEXTS,
    MANY = ERGO_MAX_ARGUMENTS,
};

/* Each name takes ten places. */
#define WEEKDAYS "Monday    Tuesday   Wednesday Thursday  Friday    Saturday  Sunday    "
#define MONTHS                                                     \
    "January   February  March     April     May       June      " \
    "July      August    September October   November  December  "

/* clang-format off */
static const ergo_function functions[] = {
    /* name, arguments, takes, gives, run, English; SQLite, SPARQL and PostgreSQL */
    {"+", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_add, "%1 plus %2", .is_infix = true,
     .query = {"%1 + %2", "%1 + %2", "%1::numeric + %2"}},
    {"-", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_subtract, "%1 minus %2", .is_infix = true,
     .query = {"%1 - %2", "%1 - %2", "%1::numeric - %2"}},
    {"*", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_multiply, "%1 times %2", .is_infix = true,
     .query = {"%1 * %2", "%1 * %2", "%1::numeric * %2"}},
    {"/", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_divide, "%1 divided by %2", .is_infix = true,
     .query = {"1.0 * %1 / %2", "IF(%2 = 0, ?missing, xsd:double(%1) / %2)",
               "%1::numeric / nullif(%2, 0)"},
     .divides = true},
    {"percent", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_percent,
     "%1 as a percentage of %2", .is_infix = true,
     .query = {"100.0 * %1 / %2", "IF(%2 = 0, ?missing, (100e0 * %1) / %2)",
               "100.0 * %1 / nullif(%2, 0)"},
     .divides = true},
    {"absolute", 1, 1, {ERGO_NUMBERS}, ERGO_NUMBERS, run_absolute,
     .english = "the absolute value of %1",
     .query = {"abs(%1)", "ABS(%1)", "abs(%1::numeric)"}},
    {"round", 2, 2, {ERGO_NUMBERS}, ERGO_NUMBERS, run_round,
     "%1 rounded to %2 places", .is_infix = true,
     .query = {"round(%1, %p2)", "(IF(%1 < 0, -1, 1) * ROUND((ABS(%1) * %p2) + 1e-9)) / %p2",
               "round(%1::numeric, %p2)"},
     .divides = true},

    {"=", 2, 2, {ERGO_ANY_VALUE}, ERGO_CONDITION, run_equal,
     "%1 is %2", "%1 is not %2", "%1 is in %2", .compares = true,
     .query = {"%1 = %2", "%1 = %2", "%1 = %2"}},
    {"!=", 2, 2, {ERGO_ANY_VALUE}, ERGO_CONDITION, run_unequal,
     "%1 differs from %2", "%1 does not differ from %2", .compares = true,
     .query = {"%1 <> %2", "%1 != %2", "%1 <> %2"}},
    {"<", 2, 2, {ORDERED}, ERGO_CONDITION, run_below,
     "%1 is below %2", "%1 is not below %2", "%1 is before %2", .compares = true,
     .query = {"%1 < %2", "%1 < %2", "%1 < %2"}},
    {"<=", 2, 2, {ORDERED}, ERGO_CONDITION, run_at_most,
     "%1 is at most %2", "%1 is not at most %2", "%1 is no later than %2", .compares = true,
     .query = {"%1 <= %2", "%1 <= %2", "%1 <= %2"}},
    {">", 2, 2, {ORDERED}, ERGO_CONDITION, run_above,
     "%1 is above %2", "%1 is not above %2", "%1 is after %2", .compares = true,
     .query = {"%1 > %2", "%1 > %2", "%1 > %2"}},
    {">=", 2, 2, {ORDERED}, ERGO_CONDITION, run_at_least,
     "%1 is at least %2", "%1 is not at least %2", "%1 is no earlier than %2", .compares = true,
     .query = {"%1 >= %2", "%1 >= %2", "%1 >= %2"}},
    {"between", 3, 3, {ORDERED}, ERGO_CONDITION, run_between,
     "%1 is from %2 to %3", "%1 is not from %2 to %3", .compares = true,
     .query = {"%1 BETWEEN %2 AND %3", "%1 >= %2 && %1 <= %3", "%1 BETWEEN %2 AND %3"}},
    /* Its second argument is rows, so evaluate.c runs it. */
    {"in", 2, 2, {ERGO_ANY_VALUE}, ERGO_CONDITION, NULL,
     "%1 is %2", "%1 is not %2", .compares = true,
     .query = {"%1 IN (%2)", "%1 IN (%2)", "%1 IN (%2)"}},
    {"present", 1, 1, {ERGO_ANY_VALUE}, ERGO_CONDITION, run_present,
     "%1 is present", .denied = "%1 is missing",
     .query = {"%1 IS NOT NULL", "BOUND(%v1)", "%1 IS NOT NULL"}},
    {"missing", 1, 1, {ERGO_ANY_VALUE}, ERGO_CONDITION, run_present,
     "%1 is missing", "%1 is present", .is_denial = true,
     .query = {"%1 IS NULL", "!BOUND(%v1)", "%1 IS NULL"}},
    {"contains", 2, 2, {ERGO_TEXTS}, ERGO_CONDITION, run_contains,
     "%1 contains %2", .denied = "%1 does not contain %2",
     .query = {"instr(lower(%1), lower(%2)) > 0", "CONTAINS(LCASE(%1), LCASE(%2))",
               "strpos(lower(%1), lower(%2)) > 0"},
     .like = "%_%", .allocates = true},
    {"starts", 2, 2, {ERGO_TEXTS}, ERGO_CONDITION, run_starts,
     "%1 starts with %2", .denied = "%1 does not start with %2",
     .query = {"instr(lower(%1), lower(%2)) = 1", "STRSTARTS(LCASE(%1), LCASE(%2))",
               "strpos(lower(%1), lower(%2)) = 1"},
     .like = "_%", .allocates = true},
    {"ends", 2, 2, {ERGO_TEXTS}, ERGO_CONDITION, run_ends,
     "%1 ends with %2", .denied = "%1 does not end with %2",
     .query = {"lower(substr(%1, -length(%2), length(%2))) = lower(%2)",
               "STRENDS(LCASE(%1), LCASE(%2))", "lower(right(%1, length(%2))) = lower(%2)"},
     .like = "%_", .allocates = true},

    {"and", 2, MANY, {ERGO_CONDITION}, ERGO_CONDITION, run_and, " and ", .is_infix = true,
     .query = {" AND ", " && ", " AND "}},
    {"or", 2, MANY, {ERGO_CONDITION}, ERGO_CONDITION, run_or, " or ", .is_infix = true,
     .query = {" OR ", " || ", " OR "}},
    {"not", 1, 1, {ERGO_CONDITION}, ERGO_CONDITION, run_not, .english = "it is not so that %1",
     .query = {"NOT %1", "!%1", "NOT %1"}},
    {"if", 3, 3, {ERGO_CONDITION, ERGO_ANY_OR_MISSING}, 0, run_if,
     "%2 if %1, or else %3", .is_infix = true,
     .query = {"iif(%1, %2, %3)", "IF(%1, %2, %3)", "CASE WHEN %1 THEN %2 ELSE %3 END"}},
    {"otherwise", 2, 2, {ERGO_ANY_OR_MISSING}, 0, run_otherwise,
     "%1, or %2 where that is missing", .is_infix = true,
     .query = {"coalesce(%1, %2)", "COALESCE(%1, %2)", "coalesce(%1, %2)"}},

    {"year", 1, 1, {ERGO_DATES}, ERGO_NUMBERS, run_year, "the year of %1", .is_period = true,
     .query = {"CAST(substr(%1, 1, 4) AS INTEGER)", "xsd:integer(SUBSTR(%1, 1, 4))",
               "extract(year FROM %1)::integer"}},
    {"quarter", 1, 1, {ERGO_DATES}, ERGO_DATES, run_quarter,
     "the quarter of %1", .is_period = true,
     .query = {"substr(%1, 1, 4) || '-Q' || ((substr(%1, 6, 2) + 2) / 3)",
               "CONCAT(SUBSTR(%1, 1, 4), \"-Q\", "
               "STR(xsd:integer((xsd:integer(SUBSTR(%1, 6, 2)) + 2) / 3)))",
               "date_trunc('quarter', %1::timestamp)::date"},
     .needs = ERGO_QUARTER, .period = ERGO_QUARTER},
    {"month", 1, 1, {ERGO_DATES}, ERGO_DATES, run_month, "the month of %1", .is_period = true,
     .query = {"substr(%1, 1, 7)", "SUBSTR(%1, 1, 7)", "date_trunc('month', %1::timestamp)::date"},
     .needs = ERGO_MONTH, .period = ERGO_MONTH},
    {"week", 1, 1, {ERGO_DATES}, ERGO_DATES, run_week, "the week of %1", .is_period = true,
     .query = {"strftime('%Y-W', substr(%1, 1, 10), '-3 days', 'weekday 4') || printf('%02d', "
               "(strftime('%j', substr(%1, 1, 10), '-3 days', 'weekday 4') + 6) / 7)",
               NULL, "date_trunc('week', %1::timestamp)::date"},
     .needs = ERGO_WEEK, .period = ERGO_WEEK},
    {"day", 1, 1, {ERGO_DATES}, ERGO_DATES, run_day, "the day of %1", .is_period = true,
     .query = {"substr(%1, 1, 10)", "SUBSTR(%1, 1, 10)", "%1::date"},
     .needs = ERGO_DAY, .period = ERGO_DAY},
    {"weekday", 1, 1, {ERGO_DATES}, ERGO_STRINGS, run_weekday,
     "the weekday of %1", .is_period = true,
     .query = {"trim(substr('" WEEKDAYS "', 1 + 10 * %w1, 10))",
               "REPLACE(SUBSTR(\"" WEEKDAYS "\", 1 + (10 * %w1), 10), \" \", \"\")",
               "to_char(%1, 'FMDay')"},
     .needs = ERGO_DAY, .names = WEEKDAYS},
    {"month_name", 1, 1, {ERGO_DATES}, ERGO_STRINGS, run_month_name,
     "the calendar month of %1", .is_period = true,
     .query = {"trim(substr('" MONTHS "', 10 * substr(%1, 6, 2) - 9, 10))",
               "REPLACE(SUBSTR(\"" MONTHS "\", (10 * xsd:integer(SUBSTR(%1, 6, 2))) - 9, 10), "
               "\" \", \"\")", "to_char(%1, 'FMMonth')"},
     .needs = ERGO_MONTH, .names = MONTHS},
    {"quarter_of_year", 1, 1, {ERGO_DATES}, ERGO_NUMBERS, run_quarter_of_year,
     "the quarter of the year of %1", .is_period = true,
     .query = {"(substr(%1, 6, 2) + 2) / 3",
               "xsd:integer((xsd:integer(SUBSTR(%1, 6, 2)) + 2) / 3)",
               "extract(quarter FROM %1)::integer"},
     .needs = ERGO_QUARTER},
    {"day_of_month", 1, 1, {ERGO_DATES}, ERGO_NUMBERS, run_day_of_month,
     "the day of the month of %1", .is_period = true,
     .query = {"CAST(substr(%1, 9, 2) AS INTEGER)", "xsd:integer(SUBSTR(%1, 9, 2))",
               "extract(day FROM %1)::integer"},
     .needs = ERGO_DAY},
    {"hour", 1, 1, {MOMENTS}, ERGO_NUMBERS, run_hour, "the hour of %1", .is_period = true,
     .query = {"CAST(substr(%c1, 1, 2) AS INTEGER)", "xsd:integer(SUBSTR(%c1, 1, 2))",
               "extract(hour FROM %1)::integer"},
     .needs = ERGO_SECOND},
    {"seconds", 1, 1, {ERGO_KIND(ERGO_DURATION)}, ERGO_NUMBERS, run_seconds,
     .english = "%1 in seconds",
     .query = {"%1", "%1", "%1"}},
    {"seconds_between", 2, 2, {MOMENTS}, ERGO_NUMBERS, run_seconds_between,
     "the seconds from %1 to %2", .compares = true,
     .query = {"%s2 - %s1", "%s2 - %s1", "%s2 - %s1"},
     .needs = ERGO_DAY},
    {"minutes_between", 2, 2, {MOMENTS}, ERGO_NUMBERS, run_minutes_between,
     "the minutes from %1 to %2", .compares = true,
     .query = {"(%s2 - %s1) / 60.0", "(%s2 - %s1) / 60e0", "(%s2 - %s1) / 60.0"},
     .needs = ERGO_DAY, .divides = true},
    {"hours_between", 2, 2, {MOMENTS}, ERGO_NUMBERS, run_hours_between,
     "the hours from %1 to %2", .compares = true,
     .query = {"(%s2 - %s1) / 3600.0", "(%s2 - %s1) / 3600e0", "(%s2 - %s1) / 3600.0"},
     .needs = ERGO_DAY, .divides = true},
    {"days_between", 2, 2, {ERGO_DATES}, ERGO_NUMBERS, run_days_between,
     .english = "the days from %1 to %2",
     .query = {"(%s2 - %s1) / 86400.0", "(%s2 - %s1) / 86400e0", "(%s2 - %s1) / 86400.0"},
     .needs = ERGO_DAY, .divides = true},
    {"months_between", 2, 2, {ERGO_DATES}, ERGO_NUMBERS, run_months_between,
     .english = "the whole months from %1 to %2",
     .query = {"(%m2 - %m1) / 32", "xsd:integer((%m2 - %m1) / 32)", "(%m2 - %m1) / 32"}},
    {"years_between", 2, 2, {ERGO_DATES}, ERGO_NUMBERS, run_years_between,
     .english = "the whole years from %1 to %2",
     .query = {"(%m2 - %m1) / (12 * 32)", "xsd:integer((%m2 - %m1) / (12 * 32))",
               "(%m2 - %m1) / (12 * 32)"}},
};
/* clang-format on */

const ergo_function *ergo_function_at(size_t index)
{
    return index < ERGO_COUNT(functions) ? &functions[index]
                                         : ergo_aggregate_at(index - ERGO_COUNT(functions));
}

const ergo_function *ergo_function_named(const char *name)
{
    const ergo_function *function;
    for (size_t i = 0; (function = ergo_function_at(i)) && strcmp(function->name, name) != 0;)
        i++;
    return function;
}
