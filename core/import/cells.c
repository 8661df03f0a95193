#include "core/import/cells.h"

#include <stdio.h>
#include <string.h>

#include "core/store/literal.h"
#include "core/store/number.h"

/* What a cell is in each of the two ways; an empty value where it does not read. */
typedef struct {
    ergo_term_kind kind;
    char values[2][ERGO_VALUE_BYTES];
    unsigned unit;
    bool short_year;
} reading;

static bool is_code(const char *text)
{
    const char *start = text + (*text == '+');
    const size_t digits = strspn(start, "0123456789");
    double value;
    return ((*text == '0' && digits > 1) || digits > (*text == '+' ? 9 : 15)) &&
           ergo_parse_number(text, &value);
}

static bool spelt_number(const char *text, ergo_way way, double *value, unsigned *unit)
{
    ergo_amount a;
    if (!ergo_spelt_amount(text, way, &a) || a.magnitude || a.is_aside ||
        (a.unit && a.unit->dimension != ERGO_DIMENSION_PRICE && *a.unit->symbol != '%'))
        return false;
    *value = ergo_number_to_double(a.number);
    *unit = a.unit ? 1u << (ergo_hash(0, a.unit->symbol, strlen(a.unit->symbol)) % 32) : 0;
    return true;
}

static void read_both_ways(const char *text, reading *out)
{
    const size_t size = strnlen(text, ERGO_VALUE_BYTES), digits = strspn(text, "0123456789");
    out->kind = ERGO_NODE;
    out->values[0][0] = out->values[1][0] = '\0';
    out->unit = out->short_year = 0;
    if (digits == size ? !size : !strpbrk(text, "0123456789"))
        return;
    if (is_code(text)) {
        out->kind = ERGO_STRING;
        return;
    }
    for (size_t i = 0; i < 2 && size < ERGO_VALUE_BYTES; i++) {
        const ergo_way way = (ergo_way)(i + 1);
        double value;
        if (digits == size) {
            memcpy(out->values[i], text, size + 1);
            out->kind = ERGO_NUMBER;
        } else if (out->kind != ERGO_DATE && spelt_number(text, way, &value, &out->unit)) {
            ergo_format_number(value, out->values[i]);
            out->kind = ERGO_NUMBER;
        } else if (out->kind != ERGO_NUMBER &&
                   ergo_spelt_date(text, way, out->values[i], &out->short_year)) {
            out->kind = ERGO_DATE;
        }
    }
}

static bool in_doubt(const reading *r)
{
    return *r->values[0] && *r->values[1] && strcmp(r->values[0], r->values[1]) != 0;
}

void ergo_survey_add(ergo_survey *survey, const char *text, const char *file, size_t line)
{
    reading r;
    read_both_ways(text, &r);
    survey->cells++;
    survey->codes += r.kind == ERGO_STRING;
    if (r.kind != ERGO_NUMBER && r.kind != ERGO_DATE)
        return;
    ergo_votes *votes = r.kind == ERGO_NUMBER ? &survey->numbers : &survey->dates;
    survey->units |= r.unit;
    survey->short_years += r.short_year;
    votes->cells++;
    votes->only[0] += !*r.values[1];
    votes->only[1] += !*r.values[0];
    if (!votes->line && in_doubt(&r)) {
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

ergo_style ergo_survey_settle(const ergo_survey *column, const ergo_survey *file)
{
    return (ergo_style){settle(column->given.decimal, &column->numbers, &file->numbers,
                               column->european ? ERGO_UNSETTLED : ERGO_POINT),
                        settle(column->given.dates, &column->dates, &file->dates, ERGO_UNSETTLED)};
}

const char *ergo_survey_doubt(ergo_arena *arena, const ergo_survey *column, ergo_style style,
                              const char *name)
{
    const bool is_date = prevails(&column->dates, column);
    const ergo_votes *votes = is_date ? &column->dates : &column->numbers;
    if (!prevails(votes, column) || !votes->line || (is_date ? style.dates : style.decimal))
        return NULL;
    reading r;
    read_both_ways(votes->doubt, &r);
    return ergo_arena_format(
        arena, "%s:%zu: the %.60s \"%s\" is ambiguous: it may be %s or %s; %s in a manifest",
        votes->file, votes->line, name, votes->doubt, r.values[0], r.values[1],
        is_date ? "write dates as YYYY-MM-DD, or set \"dates\" to \"month-first\" or \"day-first\""
                : "write no thousands separators, or set \"decimal\" to \".\" or \",\"");
}

ergo_term_kind ergo_cell_read(const char *text, ergo_style style, char value[ERGO_VALUE_BYTES])
{
    reading r;
    read_both_ways(text, &r);
    if (r.kind != ERGO_NUMBER && r.kind != ERGO_DATE)
        return r.kind;
    const ergo_way way = r.kind == ERGO_NUMBER ? style.decimal : style.dates;
    const char *chosen = r.values[way ? way - 1 : !*r.values[0]];
    if (!*chosen || (!way && in_doubt(&r)))
        return ERGO_NODE;
    memcpy(value, chosen, strlen(chosen) + 1);
    return r.kind;
}

ergo_term_kind ergo_loose_kind(const char *text, double *number)
{
    char value[ERGO_VALUE_BYTES];
    ergo_term_kind kind = ergo_cell_read(text, (ergo_style){ERGO_POINT, ERGO_DAY_FIRST}, value);
    if (kind == ERGO_NODE)
        kind = ergo_cell_read(text, (ergo_style){ERGO_COMMA, ERGO_MONTH_FIRST}, value);
    if (kind != ERGO_NUMBER || !ergo_parse_number(value, number))
        *number = 0;
    return kind;
}
