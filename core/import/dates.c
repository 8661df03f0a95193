#include "core/import/dates.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/english/nouns.h"
#include "core/import/recipe.h"
#include "core/import/values.h"
#include "core/store/calendar.h"
#include "core/store/literal.h"

enum { DAYS_TO_1970 = 25569, USUAL_FIRST_YEAR = 1930, NEAR_YEARS = 30 };

static const char digits[] = "0123456789";

static void format_instant(int64_t seconds, bool with_time, char value[ERGO_VALUE_BYTES])
{
    ergo_value date = ergo_value_of(ERGO_DATE, seconds);
    date.period = ERGO_SECOND;
    ergo_date_format(with_time ? date : ergo_date_truncate(date, ERGO_DAY), value);
    if (with_time)
        *strchr(value, 'T') = ' '; /* As a spreadsheet writes it to CSV. */
}

bool ergo_serial_date(double days, bool with_time, char value[ERGO_VALUE_BYTES])
{
    if (!(days > -300000 && days < 2958465))
        return false;
    format_instant(llround((days - DAYS_TO_1970) * ERGO_DAY_SECONDS), with_time, value);
    return true;
}

/* Each spells the text as a date, if it has its form. */
typedef bool speller(const char *text, char value[ERGO_VALUE_BYTES]);

/* From 1927 to 2091. */
static bool spell_serial(const char *text, char value[ERGO_VALUE_BYTES])
{
    double days;
    return strspn(text, digits) == 5 && *text >= '1' && *text <= '6' &&
           ergo_parse_number(text, &days) && ergo_serial_date(days, days != floor(days), value);
}

/* From 1995 to 2035, a band that amounts seldom keep to. */
static bool spell_recent_serial(const char *text, char value[ERGO_VALUE_BYTES])
{
    return strcmp(text, "34700") >= 0 && strcmp(text, "49674") < 0 && spell_serial(text, value);
}

static bool is_date(const char *iso)
{
    ergo_value date;
    return strcmp(iso, "1800") > 0 && strcmp(iso, "2101") < 0 && ergo_date_parse(iso, &date);
}

static bool has_digits(const char *text, size_t count)
{
    return strspn(text, digits) == count && !text[count];
}

static bool spell_year_first(const char *t, char value[ERGO_VALUE_BYTES])
{
    const bool has_time =
        has_digits(t, 14) || (strspn(t, digits) == 8 && t[8] == 'T' && has_digits(t + 9, 6));
    if (!has_time && !has_digits(t, 8))
        return false;
    const int size = snprintf(value, ERGO_VALUE_BYTES, "%.4s-%.2s-%.2s", t, t + 4, t + 6);
    const char *clock = t + 8 + (t[8] == 'T');
    if (has_time)
        snprintf(value + size, 16, " %.2s:%.2s:%.2s", clock, clock + 2, clock + 4);
    return is_date(value);
}

static bool spell_month(const char *t, char value[ERGO_VALUE_BYTES])
{
    return has_digits(t, 6) && snprintf(value, ERGO_VALUE_BYTES, "%.4s-%.2s", t, t + 4) &&
           is_date(value);
}

/* The column's votes then say whether the day or the month is first. */
static bool spell_year_last(const char *t, char value[ERGO_VALUE_BYTES])
{
    const int lead = has_digits(t, 8) ? 2 : has_digits(t, 7) ? 1 : 0;
    if (!lead || !is_date(t + lead + 2))
        return false;
    snprintf(value, ERGO_VALUE_BYTES, "%.*s/%.2s/%.4s", lead, t, t + lead, t + lead + 2);
    return ergo_cell_form_of(value) == ERGO_CELL_DATE;
}

/* Seconds or milliseconds since 1970, from 2001 to 2039. */
static bool spell_unix(const char *text, char value[ERGO_VALUE_BYTES])
{
    const size_t count = strspn(text, digits);
    double number;
    if ((count != 10 && count != 13) || strcmp(text, "22") > 0 || *text == '0' ||
        !ergo_parse_number(text, &number))
        return false;
    format_instant((int64_t)(number / (count == 13 ? 1000 : 1)), true, value);
    memcpy(value + strlen(value), "Z", 2);
    return true;
}

/* How much the column's name must say, for numbers of a form to be taken as dates. */
typedef enum { NOTHING_AGAINST, A_VERB, A_PERIOD, AN_EVENT, A_DATE } evidence;

static const struct {
    speller *spell;
    evidence needed;
    const char *told;
} forms[] = {
    {spell_serial, AN_EVENT, "a spreadsheet's dates (45292 is 2024-01-01)"},
    {spell_recent_serial, A_VERB, "a spreadsheet's dates (45292 is 2024-01-01)"},
    {spell_year_first, NOTHING_AGAINST, "dates (20240131 is 2024-01-31)"},
    {spell_month, A_PERIOD, "months (202401 is 2024-01)"},
    {spell_year_last, AN_EVENT, "dates that end in their year"},
    {spell_unix, A_PERIOD, "Unix times (1704067200 is 2024-01-01, in UTC)"},
};

static evidence evidence_in(const ergo_column *column)
{
    const char *label = column->label, *last = ergo_last_word(label);
    if (column->kind == ERGO_DATE || ergo_phrase_has(label, ERGO_WORD_DATE_NAME))
        return A_DATE;
    if (ergo_word_is(last, ERGO_WORD_EVENT_NAME) ||
        (last > label && ergo_word_is(last, ERGO_WORD_BEFORE_DATE)))
        return ergo_phrase_has(label, ERGO_WORD_MONEY_NAME) ||
                       ergo_phrase_has(label, ERGO_WORD_AMOUNT_NAME) ||
                       ergo_phrase_has(label, ERGO_WORD_KEY)
                   ? NOTHING_AGAINST
                   : AN_EVENT;
    if (ergo_word_is(last, ERGO_WORD_WHEN_NAME))
        return A_PERIOD;
    return ergo_ends_in(last, "ed") || ergo_word_is(last, ERGO_WORD_CLOCK_NAME) ? A_VERB
                                                                                : NOTHING_AGAINST;
}

/* Whether every cell has the form, or is a date already. Such dates are evidence too. */
static bool has_form(const ergo_builder *builder, const ergo_column *column, size_t form)
{
    size_t spelt = 0, dates = 0;
    for (size_t i = 0; i < column->values.count; i++) {
        const char *text = ergo_value_text(builder, column, i);
        char value[ERGO_VALUE_BYTES];
        const bool fits = forms[form].spell(text, value);
        const ergo_cell_form other = fits ? ERGO_CELL_ABSENT : ergo_cell_form_of(text);
        if (other != ERGO_CELL_ABSENT && other != ERGO_CELL_DATE && column->kind != ERGO_DATE)
            return false;
        spelt += fits;
        dates += other == ERGO_CELL_DATE;
    }
    const evidence found = dates ? A_DATE : evidence_in(column);
    const bool is_amount = ergo_phrase_has(column->label, ERGO_WORD_MONEY_NAME) ||
                           ergo_phrase_has(column->label, ERGO_WORD_AMOUNT_NAME);
    return spelt && found >= forms[form].needed && (found > A_VERB || (spelt >= 3 && !is_amount));
}

void ergo_respell_digit_dates(ergo_builder *builder, ergo_column *column)
{
    if (column->kind != ERGO_DATE && (column->kind != ERGO_NODE || ergo_names_codes(column->label)))
        return;
    enum { FEWEST_DIGITS = 5 };
    bool has_digit_runs = false;
    for (size_t i = 0; i < column->values.count && !has_digit_runs; i++)
        has_digit_runs = strspn(ergo_value_text(builder, column, i), digits) >= FEWEST_DIGITS;
    size_t form = has_digit_runs ? 0 : ERGO_COUNT(forms);
    while (form < ERGO_COUNT(forms) && !has_form(builder, column, form))
        form++;
    uint32_t *cells =
        form < ERGO_COUNT(forms) ? ergo_copy_values(&builder->table_arena, column) : NULL;
    if (!cells)
        return;
    for (size_t i = 0; i < column->values.count; i++) {
        char value[ERGO_VALUE_BYTES];
        if (forms[form].spell(ergo_value_text(builder, column, i), value))
            cells[i] = ergo_builder_cell(builder, value);
    }
    ergo_replace_values(builder, column, cells, NULL);
    if (column->kind != ERGO_DATE && !column->hidden)
        column->remark = ergo_warn(builder, "%s: in %s, numbers are read as %s",
                                   column->table->source.name, column->name, forms[form].told);
}

static bool is_short(const ergo_column *column, size_t row)
{
    return column->kinds.items[row] & ERGO_SHORT_YEAR;
}

static int year_of(const ergo_builder *builder, const ergo_column *column, size_t row)
{
    return (int)strtol(ergo_cell_text(builder, column, row), NULL, 10);
}

/* The year from `first` on that ends in the same two digits. */
static int year_from(int first, int year)
{
    return first + ((year - first) % 100 + 100) % 100;
}

/* The row's full year in another column, or 0. */
static int full_year(const ergo_builder *builder, const ergo_column *other, size_t row)
{
    const char *text = ergo_cell_text(builder, other, row);
    const bool is_dated = other->kinds.items[row] == ERGO_DATE ||
                          (other->kinds.items[row] == ERGO_NUMBER && has_digits(text, 4));
    return is_dated ? year_of(builder, other, row) : 0;
}

/* A birth comes before a row's other dates, and they after it. Others are close to each other. */
static int first_year_beside(const ergo_column *column, const ergo_column *anchor, int year)
{
    if (ergo_phrase_has(anchor->label, ERGO_WORD_BIRTH_NAME) !=
        ergo_phrase_has(column->label, ERGO_WORD_BIRTH_NAME))
        return ergo_phrase_has(anchor->label, ERGO_WORD_BIRTH_NAME) ? year : year - 99;
    return year - 50;
}

/* A column of full years or dates that goes with this one in every row. */
static const ergo_column *find_anchor(const ergo_builder *builder, const ergo_column *column)
{
    const ergo_table *table = column->table;
    ERGO_EACH (other, table->columns) {
        const bool is_year =
            other->kind == ERGO_NUMBER && ergo_phrase_has(other->label, ERGO_WORD_YEAR_NAME);
        const int reach = first_year_beside(column, other, 0);
        size_t beside = 0, far = 0;
        for (size_t row = 0; !far && other != column && (is_year || other->kind == ERGO_DATE) &&
                             row < table->rows.count;
             row++) {
            const int year = is_short(column, row) ? full_year(builder, other, row) : 0;
            const int own = year ? year_from(year + reach, year_of(builder, column, row)) : 0;
            beside += year > 0;
            far += year &&
                   (own < 1000 || own > 2999 || (reach == -50 && abs(own - year) > NEAR_YEARS));
        }
        if (beside && !far)
            return other;
    }
    return NULL;
}

/* With no other date to go by. 0 if the years run across the usual end of the hundred. */
static int first_year_alone(const ergo_builder *builder, const ergo_column *column)
{
    enum { EDGE_YEARS = 4, FIRST_YEAR_AHEAD = 1980 };
    ergo_value now = ergo_value_of(ERGO_DATE, time(NULL));
    if (column->table->source.years_from)
        return column->table->source.years_from;
    if (ergo_phrase_has(column->label, ERGO_WORD_BIRTH_NAME))
        return ergo_date_split(now).year - 99;
    if (ergo_phrase_has(column->label, ERGO_WORD_FUTURE_NAME))
        return FIRST_YEAR_AHEAD;
    bool early = false, late = false;
    for (size_t row = 0; row < column->cells.count; row++) {
        const int year = is_short(column, row) ? year_of(builder, column, row) : 2000;
        early |= year < USUAL_FIRST_YEAR + EDGE_YEARS;
        late |= year >= USUAL_FIRST_YEAR + 100 - EDGE_YEARS;
    }
    return early && late ? 0 : USUAL_FIRST_YEAR;
}

static ergo_status settle_centuries(ergo_builder *builder, ergo_column *column, ergo_error *err)
{
    const ergo_table *table = column->table;
    const ergo_column *anchor = table->source.years_from ? NULL : find_anchor(builder, column);
    const int alone = first_year_alone(builder, column);
    const int reach = anchor ? first_year_beside(column, anchor, 0) : 0;
    for (size_t row = 0; row < table->rows.count; row++) {
        const int year = is_short(column, row) && anchor ? full_year(builder, anchor, row) : 0;
        if (!is_short(column, row))
            continue;
        if (!anchor && !alone && !column->hidden)
            return ergo_fail(err, ERGO_INVALID,
                             "%s:%u: the years of %s have two digits, and some may be of the 1930s "
                             "or the 2030s; write them in full, or set \"years_from\" to the "
                             "earliest that they can be in a manifest",
                             ERGO_ROW_PATH(table, row), column->name);
        char value[ERGO_VALUE_BYTES];
        const int first = year ? year + reach : alone ? alone : USUAL_FIRST_YEAR;
        snprintf(value, sizeof value, "%04d%s", year_from(first, year_of(builder, column, row)),
                 ergo_names_text(&builder->cells.texts, column->cells.items[row]) + 4);
        column->cells.items[row] = ergo_builder_cell(builder, value);
    }
    ergo_list_values(builder, column);
    if (anchor && !column->hidden)
        ergo_note(builder, "%s: in %s, years of two digits take their century from %s",
                  table->source.name, column->name, anchor->name);
    else if (!column->hidden && !table->source.years_from)
        column->remark = ergo_warn(builder, "%s: in %s, years of two digits are read as %d to %d",
                                   table->source.name, column->name, alone, alone + 99);
    return ERGO_OK;
}

/* A program that has no type for days writes them as midnights. */
static void drop_midnights(ergo_builder *builder, ergo_column *column)
{
    enum { DAY_BYTES = 10 };
    for (size_t i = 0; i < column->values.count; i++) {
        const char *text = ergo_value_text(builder, column, i);
        if (strchr(text, ':') &&
            (strlen(text) < DAY_BYTES || strcmp(text + DAY_BYTES, " 00:00:00") != 0))
            return;
    }
    uint32_t *cells = ergo_copy_values(&builder->table_arena, column);
    for (size_t i = 0; cells && i < column->values.count; i++) {
        char day[DAY_BYTES + 1] = "";
        if (strchr(ergo_value_text(builder, column, i), ':'))
            cells[i] = ergo_builder_cell(
                builder, memcpy(day, ergo_value_text(builder, column, i), DAY_BYTES));
    }
    if (cells)
        ergo_replace_values(builder, column, cells, NULL);
}

static bool has_short_years(const ergo_column *column)
{
    return column->kind == ERGO_DATE && column->kinds.count &&
           memchr(column->kinds.items, ERGO_DATE | ERGO_SHORT_YEAR, column->kinds.count);
}

ergo_status ergo_settle_dates(ergo_builder *builder, ergo_table *table, ergo_error *err)
{

    ERGO_EACH (column, table->columns)
        if (has_short_years(column))
            ERGO_TRY(settle_centuries(builder, column, err));
    ERGO_EACH (column, table->columns) {
        for (size_t row = 0; column->kind == ERGO_DATE && row < column->kinds.count; row++)
            column->kinds.items[row] &= (uint8_t)~ERGO_SHORT_YEAR;
        if (column->kind == ERGO_DATE && column->is_typed)
            drop_midnights(builder, column);
    }
    return ergo_builder_check(builder, err);
}
