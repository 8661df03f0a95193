#include "core/import/recipe.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/store/calendar.h"
#include "core/store/number.h"

static const ergo_unit_of_measure *unit_of(const char *symbol)
{
    return ergo_unit_named(symbol, strlen(symbol));
}

static ergo_value size_of(const ergo_unit_of_measure *unit)
{
    ergo_value size;
    return ergo_number_parse(unit->size, &size) ? size : ergo_missing();
}

static bool convert_alike(const ergo_unit_of_measure *a, const ergo_unit_of_measure *b)
{
    return a && b && strcmp(a->base, b->base) == 0;
}

static bool names_versions(const char *label)
{
    const char *last = ergo_last_word(label);
    return ergo_word_is(last, ERGO_WORD_VERSION_NAME) ||
           (ergo_is_key_word(last) && ergo_phrase_has(label, ERGO_WORD_VERSION_NAME));
}

bool ergo_names_codes(const char *label)
{
    const char *last = ergo_last_word(label);
    return ergo_word_is(last, ERGO_WORD_CODE_NAME) || names_versions(label) ||
           (last > label && ergo_is_key_word(last));
}

bool ergo_names_amounts(const char *label)
{
    static const ergo_word_class classes[] = {ERGO_WORD_AMOUNT_NAME, ERGO_WORD_MONEY_NAME,
                                              ERGO_WORD_LENGTH_NAME, ERGO_WORD_WEIGHT_NAME,
                                              ERGO_WORD_DATE_PART};
    bool found = false;
    for (size_t i = 0; i < ERGO_COUNT(classes); i++)
        found |= ergo_phrase_has(label, classes[i]);
    return found;
}

static bool has_dimension(const ergo_survey *s, ergo_dimension dimension)
{
    bool found = false;
    for (size_t i = 0; i < ERGO_SURVEYED_UNITS && s->units[i].unit; i++)
        found |= s->units[i].unit->dimension == dimension;
    return found;
}

/* "5m" is metres, minutes or millions. */
static const ergo_unit_of_measure *meaning_of_m(const ergo_survey *s, const ergo_hints *hints)
{
    const char *label = hints->label;
    const bool is_length = ergo_phrase_has(label, ERGO_WORD_LENGTH_NAME);
    if (has_dimension(s, ERGO_DIMENSION_DURATION) ||
        convert_alike(hints->measure.unit, unit_of("s")) ||
        (!is_length && (ergo_phrase_has(label, ERGO_WORD_SPAN_NAME) ||
                        ergo_phrase_has(label, ERGO_WORD_CLOCK_NAME))))
        return unit_of("min");
    const bool is_count = s->magnitudes || has_dimension(s, ERGO_DIMENSION_PRICE) ||
                          ergo_phrase_has(label, ERGO_WORD_MONEY_NAME) ||
                          ergo_phrase_has(label, ERGO_WORD_AMOUNT_NAME);
    return is_count && !is_length ? NULL : unit_of("m");
}

static bool is_plain(const ergo_unit_of_measure *unit)
{
    return unit->dimension == ERGO_DIMENSION_PRICE || *unit->symbol == '%';
}

static bool takes_measures(const ergo_survey *s, const ergo_hints *hints, const ergo_recipe *r)
{
    const size_t measures = s->forms[ERGO_CELL_MEASURE];
    if (!measures || hints->kind == ERGO_NUMBER)
        return true;
    if (ergo_names_codes(hints->label) || s->lettered || s->round_seconds == measures)
        return false;
    if (s->magnitudes)
        return (s->firm_magnitudes || ergo_names_amounts(hints->label)) &&
               !ergo_phrase_has(hints->label, ERGO_WORD_NO_MAGNITUDE);
    /* A few cells with a unit do not tell that of the many without one. */
    return hints->measure.unit || measures >= s->bare ||
           (!r->m && s->units[0].unit == unit_of("m"));
}

/* The unit of the name, else the commonest; for times, the shortest. False if they do not convert.
 */
static bool settle_unit(const ergo_survey *s, ergo_recipe *r)
{
    const ergo_unit_of_measure *best = NULL, *const metre = unit_of("m");
    size_t most = 0, kinds = 0;
    for (size_t i = 0; i < ERGO_SURVEYED_UNITS && s->units[i].unit; i++) {
        const ergo_unit_of_measure *unit = s->units[i].unit == metre ? r->m : s->units[i].unit;
        if (!unit || (!r->takes_measures && !is_plain(unit)))
            continue;
        if (best && !convert_alike(best, unit))
            return false;
        const bool is_time = best && unit->dimension == ERGO_DIMENSION_DURATION;
        if (is_time ? ergo_number_compare(size_of(unit), size_of(best)) < 0
                    : s->units[i].cells > most)
            best = unit;
        most = ERGO_MAX(most, s->units[i].cells);
        kinds++;
    }
    const bool is_named = convert_alike(best, r->measure.unit);
    r->measure.unit = best && !is_named ? best : r->measure.unit;
    if (best && *best->symbol == '%' && s->bare && s->bare == s->fractions)
        return false; /* 0.12 beside 15% */
    return !s->has_more_units && (kinds < 2 || is_named || s->bare <= s->magnitudes);
}

/* "01" is a month or a store, and 16 digits are a count of bytes or a card's number. */
static bool takes_codes(const ergo_survey *s, const ergo_hints *hints)
{
    if (hints->kind == ERGO_NUMBER)
        return true;
    if (s->phones || ergo_names_codes(hints->label))
        return false;
    if (ergo_names_amounts(hints->label))
        return true;
    if (ergo_phrase_has(hints->label, ERGO_WORD_CODE_NAME))
        return false;
    if (s->padded)
        return !hints->identifies && (s->widest_code <= 2 || s->decimal_codes);
    return !hints->identifies && (s->numbers.cells || s->narrowest_code < s->widest_code);
}

/* Whether "2.10" or "12E3" is a name, which reading it as a number would change. */
static bool keeps_spelling(const ergo_survey *s, const char *label)
{
    if (names_versions(label))
        return s->respelt || s->point_zero || s->forms[ERGO_CELL_WORDS];
    return ergo_word_is(ergo_last_word(label), ERGO_WORD_KEY) && ergo_names_codes(label) &&
           s->respelt;
}

static bool holds_numbers(const ergo_survey *s, const ergo_hints *hints, ergo_recipe *r)
{
    const size_t codes = s->forms[ERGO_CELL_CODE];
    r->m = meaning_of_m(s, hints);
    r->takes_measures = takes_measures(s, hints, r);
    r->takes_codes = takes_codes(s, hints);
    r->takes_commas = hints->is_typed && s->numbers.only[1];
    r->takes_asides =
        s->years < s->numbers.cells || ergo_phrase_has(hints->label, ERGO_WORD_MONEY_NAME);
    const size_t numbers = s->forms[ERGO_CELL_NUMBER] - (r->takes_asides ? 0 : s->asides) +
                           (r->takes_measures ? s->forms[ERGO_CELL_MEASURE] : 0) + codes;
    const bool has_one_unit = settle_unit(s, r);
    if (2 * numbers <= s->cells || keeps_spelling(s, hints->label))
        return false;
    if (!has_one_unit)
        r->obstacle = "mixes currencies or units that do not convert; give it one unit, or a "
                      "column for each";
    else if (codes && !r->takes_codes && !ergo_names_codes(hints->label) && !hints->identifies)
        r->obstacle = "has digits that may be codes; if they are amounts, set its \"types\" to "
                      "\"number\" in a manifest";
    return has_one_unit && (!codes || r->takes_codes);
}

/* Whether "3:45" can be told to be minutes and seconds, or hours and minutes. */
static bool settle_short_clocks(const ergo_survey *s, const ergo_hints *hints, ergo_recipe *r)
{
    const ergo_unit_of_measure *unit = hints->measure.unit;
    const bool in_hours = unit == unit_of("h") ||
                          ergo_phrase_has(hints->label, ERGO_WORD_IN_HOURS) ||
                          ergo_phrase_has(hints->subject, ERGO_WORD_IN_HOURS);
    r->in_minutes = unit == unit_of("min") || s->timers ||
                    (!in_hours && (s->short_clocks < s->forms[ERGO_CELL_CLOCK] || s->late_clocks ||
                                   ergo_phrase_has(hints->label, ERGO_WORD_IN_MINUTES) ||
                                   ergo_phrase_has(hints->subject, ERGO_WORD_IN_MINUTES)));
    return !s->short_clocks || r->in_minutes || in_hours;
}

/* ERGO_TIME, ERGO_DURATION, or ERGO_STRING for neither. */
static ergo_term_kind kind_of_times(const ergo_survey *s, const ergo_hints *hints, ergo_recipe *r)
{
    const size_t clocks = s->forms[ERGO_CELL_CLOCK], spans = s->forms[ERGO_CELL_SPAN];
    const bool is_settled = settle_short_clocks(s, hints, r);
    const size_t timed = clocks + spans + (spans ? s->forms[ERGO_CELL_MEASURE] : 0);
    if (2 * timed <= s->cells || ergo_names_codes(hints->label) ||
        ergo_phrase_has(hints->label, ERGO_WORD_NO_CLOCK))
        return ERGO_STRING;
    const bool is_span = spans || s->late_clocks || s->timers ||
                         convert_alike(hints->measure.unit, unit_of("s")) ||
                         ergo_phrase_has(hints->label, ERGO_WORD_SPAN_NAME);
    if (s->halves || !is_span)
        return ERGO_TIME;
    if (!is_settled)
        r->obstacle = "may be hours and minutes, or minutes and seconds; set its \"units\" to "
                      "\"h\" or \"min\" in a manifest";
    return is_settled ? ERGO_DURATION : ERGO_STRING;
}

ergo_recipe ergo_recipe_for(const ergo_survey *s, const ergo_survey *file, const ergo_hints *hints)
{
    ergo_recipe r = {.style = ergo_survey_style(s, file), .measure = hints->measure};
    const size_t dates = s->dates.cells;
    const bool is_number = holds_numbers(s, hints, &r);
    r.kind = kind_of_times(s, hints, &r);
    if (dates && 4 * (dates + s->years) >= 3 * s->cells && dates > s->numbers.cells - s->years)
        r.kind = ERGO_DATE;
    else if (r.kind == ERGO_STRING && is_number)
        r.kind = ERGO_NUMBER;
    else if (s->booleans && s->booleans == s->cells)
        r.kind = ERGO_BOOLEAN;
    r.kind = hints->kind == ERGO_NODE ? r.kind : hints->kind;
    r.obstacle = r.kind == ERGO_STRING && hints->kind == ERGO_NODE ? r.obstacle : NULL;
    r.measure = r.kind == ERGO_NUMBER ? r.measure : (ergo_measure){0};
    return r;
}

static ergo_value times_power(ergo_value number, int exponent)
{
    ergo_value power = ergo_value_of(ERGO_NUMBER, 1);
    for (int i = 0; i < exponent; i++)
        power.digits *= 10;
    power.scale = (uint8_t)(exponent < 0 ? -exponent : 0);
    return ergo_number_multiply(number, power);
}

static bool read_number(const ergo_recipe *r, const char *text, const ergo_cell *cell,
                        ergo_value *out)
{
    const bool is_taken = cell->form == ERGO_CELL_NUMBER ||
                          (cell->form == ERGO_CELL_MEASURE && r->takes_measures) ||
                          (cell->form == ERGO_CELL_CODE && r->takes_codes);
    const bool has_comma = r->takes_commas && cell->reads[1] && strchr(text, ',');
    const int way = !is_taken ? -1 : has_comma ? 1 : ergo_cell_way(cell, r->style);
    if (way < 0 || (cell->amounts[way].is_aside && !r->takes_asides))
        return false;
    ergo_amount amount = cell->amounts[way];
    if (amount.unit && strcmp(amount.unit->symbol, "m") == 0) {
        amount.unit = r->m;
        amount.magnitude += r->m ? 0 : 6;
    }
    *out = amount.magnitude ? times_power(amount.number, amount.magnitude - r->measure.scale)
                            : amount.number;
    if (out->kind == ERGO_NUMBER && amount.unit && amount.unit != r->measure.unit) {
        if (!convert_alike(amount.unit, r->measure.unit))
            return false;
        *out = ergo_number_multiply(*out, size_of(amount.unit));
        if (out->kind == ERGO_NUMBER)
            *out = ergo_number_tidy(ergo_number_divide(*out, size_of(r->measure.unit)));
    }
    return out->kind == ERGO_NUMBER;
}

static bool read_date(const ergo_recipe *r, const char *text, const ergo_cell *cell,
                      char value[ERGO_VALUE_BYTES])
{
    const int way = cell->form == ERGO_CELL_DATE ? ergo_cell_way(cell, r->style) : -1;
    const bool is_year =
        strlen(text) == 4 && strspn(text, "0123456789") == 4 && strchr("12", *text);
    const char *date = is_year ? text : way >= 0 ? cell->dates[way] : NULL;
    if (date)
        memcpy(value, date, strlen(date) + 1);
    return date;
}

static bool read_flag(const char *text, ergo_value *out)
{
    char lower[8] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);
    const long rank = ergo_word_rank(lower, ERGO_WORD_FLAG);
    *out = ergo_value_of(ERGO_BOOLEAN, rank % 2 == 0);
    return rank;
}

static bool read_time(const ergo_cell *cell, ergo_value *out)
{
    if (cell->form != ERGO_CELL_CLOCK)
        return false;
    *out = ergo_value_of(ERGO_TIME, cell->clock.milliseconds / 1000);
    return out->seconds <= ERGO_DAY_SECONDS;
}

static bool read_duration(const ergo_recipe *r, const char *text, const ergo_cell *cell,
                          ergo_value *out)
{
    if (cell->form != ERGO_CELL_CLOCK)
        return ergo_spelt_duration(strcmp(text, "0") == 0 ? "0s" : text, out);
    const bool in_minutes = r->in_minutes && !cell->clock.has_seconds;
    *out = ergo_value_of(ERGO_DURATION, cell->clock.milliseconds / (in_minutes ? 60 : 1));
    return !cell->clock.has_half;
}

bool ergo_recipe_read(const ergo_recipe *r, const char *text, char value[ERGO_VALUE_BYTES],
                      bool *short_year)
{
    ergo_cell cell;
    ergo_value read;
    ergo_cell_parse(text, &cell);
    *short_year = cell.short_year;
    bool is_read = false;
    switch (r->kind) {
    case ERGO_DATE:
        return read_date(r, text, &cell, value);
    case ERGO_NUMBER:
        is_read = read_number(r, text, &cell, &read);
        break;
    case ERGO_BOOLEAN:
        is_read = read_flag(text, &read);
        break;
    case ERGO_TIME:
        is_read = read_time(&cell, &read);
        break;
    case ERGO_DURATION:
        is_read = read_duration(r, text, &cell, &read);
        break;
    case ERGO_NODE:
    case ERGO_STRING:
    case ERGO_MISSING:
        break;
    }
    const char *formatted = is_read ? ergo_value_format(read, value) : value;
    if (formatted != value)
        memcpy(value, formatted, strlen(formatted) + 1);
    return is_read;
}
