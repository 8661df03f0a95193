#include "core/question/calendar_columns.h"

#include <stdlib.h>
#include <string.h>

#include "core/english/numerals.h"
#include "core/question/periods.h"
#include "core/store/calendar.h"

static const char month_part[] = "month_name", quarter_part[] = "quarter_of_year";

static bool numbers(const ergo_relation *column, ergo_word_class name, double most)
{
    bool is_named = false;
    ERGO_EACH (word, column->caption.words)
        is_named |= ergo_word_is(word->folded, name);
    return is_named && column->kind == ERGO_NUMBER && column->least >= 1 && column->most <= most;
}

bool ergo_numbers_part(const ergo_relation *column, const char *part)
{
    return strcmp(part, month_part) == 0
               ? numbers(column, ERGO_WORD_MONTH_COLUMN, 12)
               : strcmp(part, quarter_part) == 0 && numbers(column, ERGO_WORD_QUARTER_COLUMN, 4);
}

typedef struct {
    bool dates, years, quarters, months, days;
} calendar;

static calendar calendar_of(const ergo_graph *graph)
{
    calendar has = {0};
    ERGO_EACH (column, graph->relations) {
        has.dates |= column->kind == ERGO_DATE;
        has.years |= column->table && column->temporal && column->kind == ERGO_NUMBER;
        has.quarters |= ergo_numbers_part(column, quarter_part);
        has.months |= ergo_numbers_part(column, month_part);
        has.days |= numbers(column, ERGO_WORD_DAY_COLUMN, 31);
    }
    return has;
}

/* "Before March 2005" is no month and year, and two dates would mix theirs. */
static ergo_quantity *only_date(ergo_question *q)
{
    ergo_quantity *date = NULL;
    size_t count = 0;
    for (size_t i = 0; i < q->numbers.count; i++)
        if (q->numbers.items[i].temporal) {
            date = &q->numbers.items[i];
            count++;
        }
    return count == 1 && date->from.kind == ERGO_DATE && date->hint == ERGO_EQUAL &&
                   date->to.period == date->from.period
               ? date
               : NULL;
}

static ergo_quantity whole_number(ergo_place place, int number, bool is_year)
{
    const ergo_value value = ergo_value_of(ERGO_NUMBER, number);
    return (ergo_quantity){place, value, value, .low = number, .high = number, .temporal = is_year};
}

/* The month and day of "June 2nd", "2nd of June" or "06-02". Returns how many parts it made. */
static size_t split_day(const ergo_question *q, ergo_place place, ergo_date_parts day,
                        ergo_quantity *parts)
{
    const char *word = ergo_question_word(q, place.first);
    const bool month_leads = ergo_month_of(word, strlen(word)) || strtol(word, NULL, 10) != day.day;
    const ergo_place first = {.first = place.first, .end = place.first + 1},
                     rest = {.first = first.end, .end = place.end};
    parts[0] = ergo_part_of_year(month_leads ? first : rest, month_part, day.month, day.month);
    parts[1] = whole_number(month_leads ? rest : first, day.day, false);
    return rest.first < rest.end ? 2 : 0;
}

/* What the date's words say besides its year. Returns how many parts it made. */
static size_t split_rest(const ergo_question *q, calendar has, const ergo_quantity *date,
                         ergo_place place, ergo_quantity *parts)
{
    const ergo_date_parts from = ergo_date_split(date->from), to = ergo_date_split(date->to);
    const ergo_period period = date->from.period;
    if (period == ERGO_DAY && has.days && has.months && ergo_value_same(date->from, date->to))
        return split_day(q, place, from, parts);
    const bool fits_quarters =
        !has.months && has.quarters && from.month % 3 == 1 && !(to.month % 3);
    *parts = period == ERGO_QUARTER || fits_quarters
                 ? ergo_part_of_year(place, quarter_part, (from.month + 2) / 3, (to.month + 2) / 3)
                 : ergo_part_of_year(place, month_part, from.month, to.month);
    return period == ERGO_QUARTER || period == ERGO_MONTH;
}

/* Where there are dates too, the date stays beside its parts, and either may use up its words. */
static void split_date(ergo_arena *arena, ergo_question *q, calendar has, ergo_quantity *date)
{
    const int year = ergo_date_split(date->from).year;
    const uint32_t first = date->place.first, last = date->place.end - 1;
    const bool leads = strtol(ergo_question_word(q, first), NULL, 10) == year;
    const uint32_t at = leads ? first : last;
    if (year != ergo_date_split(date->to).year || first == last ||
        strtol(ergo_question_word(q, at), NULL, 10) != year)
        return;
    ergo_quantity parts[3];
    const ergo_place rest = {.first = first + leads, .end = last + leads};
    size_t count = split_rest(q, has, date, rest, parts);
    if (!count || q->numbers.count + count + has.dates > ERGO_MAX_NUMBERS)
        return;
    parts[count++] = whole_number((ergo_place){.first = at, .end = at + 1}, year, true);
    if (!has.dates)
        *date = parts[0];
    for (size_t i = !has.dates; i < count; i++)
        ERGO_PUSH(arena, &q->numbers, parts[i]);
}

void ergo_fit_calendar_columns(ergo_arena *arena, ergo_question *q)
{
    const calendar has = calendar_of(q->graph);
    ergo_quantity *date = only_date(q);
    if (date && has.years && (!has.dates || has.months || has.quarters))
        split_date(arena, q, has, date);
    for (size_t i = 0; has.months && !has.quarters && !has.dates && i < q->numbers.count; i++) {
        ergo_quantity *n = &q->numbers.items[i];
        if (n->part && strcmp(n->part, quarter_part) == 0 && n->hint == ERGO_EQUAL)
            *n = ergo_part_of_year(n->place, month_part, 3 * n->from.digits - 2, 3 * n->to.digits);
    }
}
