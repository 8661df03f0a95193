#include "core/import/survey.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/store/number.h"

static void add_unit(ergo_survey *survey, const ergo_unit_of_measure *unit, size_t count)
{
    size_t i = 0;
    while (i < ERGO_SURVEYED_UNITS && survey->units[i].unit && survey->units[i].unit != unit)
        i++;
    survey->has_more_units |= i == ERGO_SURVEYED_UNITS;
    if (i < ERGO_SURVEYED_UNITS) {
        survey->units[i].unit = unit;
        survey->units[i].cells += count;
    }
}

static void add_amount(ergo_survey *s, const char *text, const ergo_amount *amount, size_t count)
{
    const double number = ergo_number_to_double(amount->number);
    const size_t size = strlen(text);
    const char last = text[size - 1], *point = strchr(text, '.');
    const bool is_year = fabs(number) >= 1000 && fabs(number) < 3000 && !amount->number.scale;
    s->years += is_year && (size == 4 || amount->is_aside) ? count : 0;
    s->asides += amount->is_aside ? count : 0;
    if (amount->unit) {
        add_unit(s, amount->unit, count);
        const bool is_round = last == 's' && size > 2 && text[size - 2] == '0';
        s->round_seconds += is_round ? count : 0;
    } else if (number != 0) {
        s->bare += count;
        s->fractions += fabs(number) < 1 ? count : 0;
    }
    if (amount->magnitude) {
        const bool is_letter = isdigit((unsigned char)text[size - 2]) && amount->magnitude >= 9;
        s->magnitudes += count;
        s->firm_magnitudes += !is_letter || amount->unit || amount->number.scale ? count : 0;
    } else if (point && strcmp(point, ".0") == 0) {
        s->point_zero += count;
    } else if (!amount->unit && ((point && last == '0') || strpbrk(text, "eE"))) {
        s->respelt += count;
    }
}

static void add_code(ergo_survey *s, const char *text, size_t count)
{
    const size_t size = strlen(text);
    s->padded += *text == '0' ? count : 0;
    s->phones += *text == '+' ? count : 0;
    s->decimal_codes += strchr(text, '.') ? count : 0;
    s->widest_code = ERGO_MAX(s->widest_code, size);
    s->narrowest_code = s->narrowest_code ? ERGO_MIN(s->narrowest_code, size) : size;
}

static void add_date(ergo_survey *s, const ergo_cell *cell, size_t count)
{
    const long year = strtol(cell->dates[!cell->reads[0]], NULL, 10);
    s->short_years += cell->short_year ? count : 0;
    s->first_year = s->dates.cells ? ERGO_MIN(s->first_year, year) : year;
    s->last_year = ERGO_MAX(s->last_year, year);
    for (size_t i = 0; i < 2; i++)
        if (cell->reads[i] && strlen(cell->dates[i]) >= 10 &&
            strncmp(cell->dates[i] + 7, "-01", 3) == 0)
            s->month_starts[i] += count;
}

static void add_clock(ergo_survey *s, const ergo_clock *clock, size_t count)
{
    s->halves += clock->has_half ? count : 0;
    s->short_clocks += !clock->has_seconds ? count : 0;
    s->timers += !clock->has_seconds && clock->has_fraction ? count : 0;
    s->late_clocks += clock->milliseconds > 1000L * ERGO_DAY_SECONDS ? count : 0;
}

static void add_votes(ergo_votes *votes, const ergo_cell *cell, size_t count)
{
    votes->cells += count;
    votes->only[0] += cell->reads[1] ? 0 : count;
    votes->only[1] += cell->reads[0] ? 0 : count;
}

static void add_words(ergo_survey *s, const char *text, size_t count)
{
    const size_t digits = strspn(text, "0123456789");
    s->lettered += digits && isalpha((unsigned char)text[digits]) && !text[digits + 1] ? count : 0;
    s->booleans += strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0 ? count : 0;
}

void ergo_survey_add(ergo_survey *survey, const char *text, size_t count, const char *file,
                     size_t line)
{
    ergo_cell cell;
    ergo_cell_parse(text, &cell);
    survey->cells += count;
    survey->forms[cell.form] += count;
    survey->like_amounts += ergo_is_value(cell.form) ? count : 0;
    ergo_votes *votes = NULL;
    switch (cell.form) {
    case ERGO_CELL_NUMBER:
    case ERGO_CELL_MEASURE:
        add_amount(survey, text, &cell.amounts[!cell.reads[0]], count);
        votes = &survey->numbers;
        break;
    case ERGO_CELL_DATE:
        add_date(survey, &cell, count);
        votes = &survey->dates;
        break;
    case ERGO_CELL_CODE:
        add_code(survey, text, count);
        break;
    case ERGO_CELL_CLOCK:
        add_clock(survey, &cell.clock, count);
        break;
    case ERGO_CELL_WORDS:
        add_words(survey, text, count);
        survey->like_amounts +=
            isdigit((unsigned char)text[strspn(text, "$<>~=+- ")]) && ergo_cell_is_like_amount(text)
                ? count
                : 0;
        break;
    case ERGO_CELL_BLANK:
    case ERGO_CELL_ABSENT:
    case ERGO_CELL_SPAN:
        break;
    }
    if (!votes)
        return;
    add_votes(votes, &cell, count);
    if ((!votes->line || (line < votes->line && file == votes->file)) &&
        ergo_cell_in_doubt(&cell)) {
        votes->file = file;
        votes->line = line;
        snprintf(votes->doubt, sizeof votes->doubt, "%s", text);
    }
}

static bool prevails(const ergo_votes *votes, const ergo_survey *column)
{
    return 2 * votes->cells > column->cells;
}

void ergo_survey_pool(ergo_survey *file, const ergo_survey *column)
{
    for (size_t i = 0; i < 2; i++) {
        file->numbers.only[i] += prevails(&column->numbers, column) ? column->numbers.only[i] : 0;
        file->dates.only[i] += prevails(&column->dates, column) ? column->dates.only[i] : 0;
    }
}

/* A few stray votes do not unsettle a column. */
static ergo_way settle(ergo_way given, const ergo_votes *own, const ergo_votes *file,
                       ergo_way usual)
{
    const size_t *only = own->only[0] || own->only[1] ? own->only : file->only;
    if (given)
        return given;
    if (only[0] > 20 * only[1] || only[1] > 20 * only[0])
        return (ergo_way)(1 + (only[1] > only[0]));
    return only == own->only ? ERGO_UNSETTLED : usual;
}

/* Years of dates such as 01/03/1972 are the starts of months, not the first days of January. */
static ergo_way monthly_way(const ergo_survey *s)
{
    enum { FEWEST_DATES = 8 };
    for (size_t i = 0; i < 2 && s->dates.cells >= FEWEST_DATES && s->last_year > s->first_year; i++)
        if (s->month_starts[i] == s->dates.cells && 2 * s->month_starts[!i] <= s->dates.cells)
            return (ergo_way)(i + 1);
    return ERGO_UNSETTLED;
}

ergo_style ergo_survey_style(const ergo_survey *column, const ergo_survey *file)
{
    return (ergo_style){
        settle(column->given.decimal, &column->numbers, &file->numbers,
               column->european ? ERGO_UNSETTLED : ERGO_POINT),
        settle(column->given.dates, &column->dates, &file->dates, monthly_way(column))};
}

const char *ergo_survey_doubt(ergo_arena *arena, const ergo_survey *column, ergo_style style,
                              const char *name)
{
    const bool is_date = prevails(&column->dates, column);
    const ergo_votes *votes = is_date ? &column->dates : &column->numbers;
    if (!prevails(votes, column) || !votes->line || (is_date ? style.dates : style.decimal))
        return NULL;
    ergo_cell cell;
    ergo_cell_parse(votes->doubt, &cell);
    for (size_t i = 0; !is_date && i < 2; i++)
        ergo_number_format(cell.amounts[i].number, cell.dates[i]);
    return ergo_arena_format(
        arena, "%s:%zu: the %.60s \"%s\" is ambiguous: it may be %s or %s; %s in a manifest",
        votes->file, votes->line, name, votes->doubt, cell.dates[0], cell.dates[1],
        is_date ? "write dates as YYYY-MM-DD, or set \"dates\" to \"month-first\" or \"day-first\""
                : "write no thousands separators, or set \"decimal\" to \".\" or \",\"");
}
