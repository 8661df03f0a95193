#include "core/store/value.h"

#include <string.h>

#include "core/store/calendar.h"
#include "core/store/number.h"

const char *ergo_datatype_name(ergo_term_kind kind)
{
    static const char *const names[] = {"node",    "number", "date",     "string",
                                        "boolean", "time",   "duration", "missing"};
    return names[kind];
}

bool ergo_value_parse(ergo_term_kind kind, const char *text, ergo_value *out)
{
    switch (kind) {
    case ERGO_NUMBER:
        return ergo_number_parse(text, out);
    case ERGO_DATE:
        return ergo_date_parse(text, out);
    case ERGO_TIME:
        return ergo_time_parse(text, out);
    case ERGO_DURATION:
        return ergo_duration_parse(text, out);
    case ERGO_BOOLEAN:
        *out = ergo_value_of(kind, strcmp(text, "yes") == 0);
        return out->truth || strcmp(text, "no") == 0;
    case ERGO_NODE:
    case ERGO_STRING:
        *out = ergo_string(text);
        out->kind = (uint8_t)kind;
        return true;
    case ERGO_MISSING:
        break;
    }
    return false;
}

const char *ergo_value_format(ergo_value value, char buffer[ERGO_FORMATTED_BYTES])
{
    switch ((ergo_term_kind)value.kind) {
    case ERGO_NUMBER:
        ergo_number_format(value, buffer);
        return buffer;
    case ERGO_DATE:
        ergo_date_format(value, buffer);
        return buffer;
    case ERGO_TIME:
        ergo_time_format(value, buffer);
        return buffer;
    case ERGO_DURATION:
        ergo_duration_format(value, buffer);
        return buffer;
    case ERGO_BOOLEAN:
        return value.truth ? "yes" : "no";
    case ERGO_NODE:
    case ERGO_STRING:
        return value.text;
    case ERGO_MISSING:
        break;
    }
    return "";
}

static int compare_integers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static bool is_text(ergo_value value)
{
    return value.kind == ERGO_NODE || value.kind == ERGO_STRING;
}

/* A date as it meets a value of another kind. */
static ergo_value date_as(ergo_value date, ergo_value other)
{
    if (other.kind == ERGO_NUMBER)
        return ergo_value_of(ERGO_NUMBER, ergo_date_split(date).year);
    if (other.kind == ERGO_TIME && date.period == ERGO_SECOND)
        return ergo_value_of(ERGO_TIME, ergo_date_split(date).second);
    return other.kind == ERGO_DATE && other.period < date.period
               ? ergo_date_truncate(date, other.period)
               : date;
}

bool ergo_value_compare(ergo_value a, ergo_value b, int *order)
{
    a = a.kind == ERGO_DATE ? date_as(a, b) : a;
    b = b.kind == ERGO_DATE ? date_as(b, a) : b;
    if (a.kind == ERGO_MISSING || (a.kind != b.kind && !(is_text(a) && is_text(b))))
        return false;
    *order = ergo_value_order(a, b);
    if (!*order && a.kind == ERGO_NODE && b.kind == ERGO_NODE)
        *order = compare_integers(a.term, b.term);
    return true;
}

/* A number comes before the dates in the year of that number. */
static int order_year(ergo_value number, ergo_value date)
{
    date.seconds = ergo_date_utc(date);
    return ergo_number_compare(number, date_as(date, number)) > 0 ? 1 : -1;
}

int ergo_value_order(ergo_value a, ergo_value b)
{
    static const int places[] = {
        [ERGO_BOOLEAN] = 0,  [ERGO_NUMBER] = 1, [ERGO_DATE] = 1,   [ERGO_TIME] = 3,
        [ERGO_DURATION] = 4, [ERGO_NODE] = 5,   [ERGO_STRING] = 5, [ERGO_MISSING] = 6};
    if (places[a.kind] != places[b.kind])
        return compare_integers(places[a.kind], places[b.kind]);
    if (a.kind != b.kind && !is_text(a))
        return a.kind == ERGO_NUMBER ? order_year(a, b) : -order_year(b, a);
    if (is_text(a))
        return a.place && b.place ? compare_integers(a.place, b.place)
                                  : compare_integers(strcmp(a.text, b.text), 0);
    if (a.kind == ERGO_NUMBER)
        return ergo_number_compare(a, b);
    if (a.kind != ERGO_DATE)
        return compare_integers(a.digits, b.digits);
    const int order = compare_integers(ergo_date_utc(a), ergo_date_utc(b));
    return order ? order : compare_integers(a.period, b.period);
}

bool ergo_value_same(ergo_value a, ergo_value b)
{
    if (a.kind != b.kind || (a.kind == ERGO_DATE && a.offset != b.offset))
        return false;
    return a.kind == ERGO_NODE ? a.term == b.term : !ergo_value_order(a, b);
}

uint64_t ergo_value_hash(uint64_t seed, ergo_value value)
{
    if (value.kind == ERGO_STRING)
        return ergo_hash(seed, value.text, strlen(value.text) + 1);
    if (value.kind == ERGO_NUMBER)
        value.real = ergo_number_to_double(ergo_number_tidy(value));
    const int64_t bits = value.kind == ERGO_NODE   ? value.term
                         : value.kind == ERGO_DATE ? ergo_date_utc(value) + value.period
                                                   : value.digits;
    return ergo_hash(seed + value.kind, &bits, sizeof bits);
}
