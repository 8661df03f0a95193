#include "core/question/calendar_columns.h"

#include <stdlib.h>
#include <string.h>

#include "core/store/calendar.h"

static const char month_part[] = "month_name", quarter_part[] = "quarter_of_year";

bool ergo_numbers_part(const ergo_relation *column, const char *part)
{
    const size_t size = strcspn(part, "_");
    bool is_named = false;
    ERGO_EACH (word, column->caption.words)
        is_named |= strlen(word->folded) == size && strncmp(part, word->folded, size) == 0;
    return is_named && part[size] && column->kind == ERGO_NUMBER && column->least >= 1 &&
           column->most <= 12;
}

static ergo_quantity part_of_year(ergo_place place, const char *part, int first, int last)
{
    return (ergo_quantity){.place = place,
                           .from = ergo_value_of(ERGO_NUMBER, first),
                           .to = ergo_value_of(ERGO_NUMBER, last),
                           .part = part,
                           .temporal = true};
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
                   (date->from.period == ERGO_MONTH || date->from.period == ERGO_QUARTER) &&
                   date->to.period == date->from.period
               ? date
               : NULL;
}

static void split_date(ergo_arena *arena, ergo_question *q, ergo_quantity *date)
{
    const ergo_date_parts from = ergo_date_split(date->from), to = ergo_date_split(date->to);
    const uint32_t first = date->place.first, last = date->place.end - 1;
    const bool leads = strtol(ergo_question_word(q, first), NULL, 10) == from.year;
    const uint32_t at = leads ? first : last;
    if (from.year != to.year || first == last ||
        strtol(ergo_question_word(q, at), NULL, 10) != from.year)
        return;
    const ergo_place rest = {.first = first + leads, .end = last + leads};
    *date = date->from.period == ERGO_QUARTER
                ? part_of_year(rest, quarter_part, (from.month + 2) / 3, (to.month + 2) / 3)
                : part_of_year(rest, month_part, from.month, to.month);
    const ergo_value year = ergo_value_of(ERGO_NUMBER, from.year);
    ERGO_PUSH(arena, &q->numbers,
              (ergo_quantity){.place = {.first = at, .end = at + 1},
                              .from = year,
                              .to = year,
                              .low = from.year,
                              .high = from.year,
                              .temporal = true});
}

void ergo_fit_calendar_columns(ergo_arena *arena, ergo_question *q)
{
    bool has_years = false, has_quarters = false, has_months = false;
    ERGO_EACH (column, q->graph->relations) {
        if (column->kind == ERGO_DATE)
            return;
        has_years |= column->table && column->temporal;
        has_quarters |= ergo_numbers_part(column, quarter_part);
        has_months |= ergo_numbers_part(column, month_part);
    }
    ergo_quantity *date = has_years && q->numbers.count < ERGO_MAX_NUMBERS ? only_date(q) : NULL;
    if (date)
        split_date(arena, q, date);
    for (size_t i = 0; has_months && !has_quarters && i < q->numbers.count; i++) {
        ergo_quantity *n = &q->numbers.items[i];
        if (n->part && strcmp(n->part, quarter_part) == 0 && n->hint == ERGO_EQUAL)
            *n = part_of_year(n->place, month_part, 3 * (int)n->from.digits - 2,
                              3 * (int)n->to.digits);
    }
}
