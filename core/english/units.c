#include "core/english/units.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>

#include "core/base/names.h"
#include "core/english/nouns.h"

enum { MAX_SPELLING_BYTES = 20 };

#define CURRENCY(symbol, spellings)                          \
    {                                                        \
        symbol, ERGO_DIMENSION_PRICE, symbol, "1", spellings \
    }

static const ergo_unit_of_measure units[] = {
    CURRENCY("$", "$|us$|usd|dollar|dollars"),
    CURRENCY("€", "€|eur|euro|euros"),
    CURRENCY("£", "£|gbp"),
    CURRENCY("¥", "¥|jpy|yen"),
    CURRENCY("₹", "₹|inr|Rs|Rs.|rupees"),
    CURRENCY("₩", "₩|krw"),
    CURRENCY("₽", "₽|RUB"),
    CURRENCY("₺", "₺|TRY"),
    CURRENCY("CHF", "chf"),
    CURRENCY("CAD", "CAD|c$|ca$"),
    CURRENCY("AUD", "aud|a$|au$"),
    CURRENCY("NZD", "nzd|nz$"),
    CURRENCY("HKD", "hkd|hk$"),
    CURRENCY("SGD", "sgd|s$"),
    CURRENCY("BRL", "brl|r$"),
    CURRENCY("MXN", "mxn|mx$"),
    CURRENCY("CNY", "cny|rmb|yuan"),
    CURRENCY("ZAR", "zar"),
    CURRENCY("PLN", "pln|zł"),
    CURRENCY("CZK", "czk|Kč"),
    CURRENCY("SEK", "sek"),
    CURRENCY("NOK", "NOK"),
    CURRENCY("DKK", "dkk"),
    CURRENCY("kr", "kr|kr."),
    {"%", ERGO_DIMENSION_ANY, "%", "1", "%|percent|per cent|pct|percentage"},

    {"mm", ERGO_DIMENSION_LENGTH, "m", "0.001", "mm|millimetres|millimeters"},
    {"cm", ERGO_DIMENSION_LENGTH, "m", "0.01", "cm|centimetres|centimeters"},
    {"m", ERGO_DIMENSION_LENGTH, "m", "1", "m|metre|metres|meter|meters"},
    {"km", ERGO_DIMENSION_LENGTH, "m", "1000", "km|kms|kilometre|kilometres|kilometer|kilometers"},
    {"in", ERGO_DIMENSION_LENGTH, "m", "0.0254", "in|in.|inch|inches|\""},
    {"ft", ERGO_DIMENSION_LENGTH, "m", "0.3048", "ft|ft.|foot|feet"},
    {"yd", ERGO_DIMENSION_LENGTH, "m", "0.9144", "yd|yds|yard|yards"},
    {"mi", ERGO_DIMENSION_LENGTH, "m", "1609.344", "mi|mile|miles"},

    {"mg", ERGO_DIMENSION_WEIGHT, "g", "0.001", "mg|milligrams"},
    {"g", ERGO_DIMENSION_WEIGHT, "g", "1", "g|gram|grams"},
    {"kg", ERGO_DIMENSION_WEIGHT, "g", "1000", "kg|kgs|kilo|kilos|kilogram|kilograms"},
    {"t", ERGO_DIMENSION_WEIGHT, "g", "1000000", "t|tonne|tonnes"},
    {"tons", ERGO_DIMENSION_WEIGHT, "tons", "1", "ton|tons"},
    {"oz", ERGO_DIMENSION_WEIGHT, "g", "28.349523125", "oz|oz.|ounce|ounces"},
    {"lb", ERGO_DIMENSION_WEIGHT, "g", "453.59237", "lb|lbs|lb.|lbs.|pound|pounds"},

    {"ml", ERGO_DIMENSION_SIZE, "l", "0.001", "ml|cc|millilitres|milliliters"},
    {"cl", ERGO_DIMENSION_SIZE, "l", "0.01", "cl"},
    {"l", ERGO_DIMENSION_SIZE, "l", "1", "l|L|litre|litres|liter|liters"},
    {"m³", ERGO_DIMENSION_SIZE, "l", "1000", "m³|m3"},
    {"gal", ERGO_DIMENSION_SIZE, "gal", "1", "gal|gallon|gallons"},
    {"m²", ERGO_DIMENSION_SIZE, "m²", "1", "m²|m2|sqm|sq m"},
    {"km²", ERGO_DIMENSION_SIZE, "m²", "1000000", "km²|km2|sq km"},
    {"ha", ERGO_DIMENSION_SIZE, "m²", "10000", "ha|hectare|hectares"},
    {"acres", ERGO_DIMENSION_SIZE, "m²", "4046.8564224", "acre|acres"},
    {"ft²", ERGO_DIMENSION_SIZE, "m²", "0.09290304", "ft²|ft2|sqft|sq ft|sq. ft."},
    {"mi²", ERGO_DIMENSION_SIZE, "m²", "2589988.110336", "mi²|mi2|sq mi"},
    {"bytes", ERGO_DIMENSION_SIZE, "bytes", "1", "byte|bytes"},
    {"kB", ERGO_DIMENSION_SIZE, "bytes", "1000", "kb"},
    {"MB", ERGO_DIMENSION_SIZE, "bytes", "1000000", "mb"},
    {"GB", ERGO_DIMENSION_SIZE, "bytes", "1000000000", "gb"},
    {"TB", ERGO_DIMENSION_SIZE, "bytes", "1000000000000", "tb"},
    {"KiB", ERGO_DIMENSION_SIZE, "bytes", "1024", "kib"},
    {"MiB", ERGO_DIMENSION_SIZE, "bytes", "1048576", "mib"},
    {"GiB", ERGO_DIMENSION_SIZE, "bytes", "1073741824", "gib"},

    {"ms", ERGO_DIMENSION_DURATION, "s", "0.001", "ms|msec|milliseconds"},
    {"s", ERGO_DIMENSION_DURATION, "s", "1", "s|sec|secs|second|seconds"},
    {"min", ERGO_DIMENSION_DURATION, "s", "60", "min|min.|mins|minute|minutes"},
    {"h", ERGO_DIMENSION_DURATION, "s", "3600", "h|hr|hrs|hour|hours"},
    {"days", ERGO_DIMENSION_DURATION, "s", "86400", "d|day|days"},
    {"weeks", ERGO_DIMENSION_DURATION, "s", "604800", "wk|wks|week|weeks"},
    {"months", ERGO_DIMENSION_DURATION, "s", "2629746", "mo|mos|month|months"},
    {"years", ERGO_DIMENSION_DURATION, "s", "31556952", "y|yr|yrs|year|years"},

    {"km/h", ERGO_DIMENSION_SPEED, "km/h", "1", "km/h|kmh|kph"},
    {"mph", ERGO_DIMENSION_SPEED, "km/h", "1.609344", "mph"},
    {"m/s", ERGO_DIMENSION_SPEED, "km/h", "3.6", "m/s"},
    {"knots", ERGO_DIMENSION_SPEED, "km/h", "1.852", "kn|knots"},
    {"°C", ERGO_DIMENSION_TEMPERATURE, "°C", "1", "°c|° c|ºc|℃|celsius"},
    {"°F", ERGO_DIMENSION_TEMPERATURE, "°F", "1", "°f|° f|ºf|℉|fahrenheit"},
    {"°", ERGO_DIMENSION_ANY, "°", "1", "°|deg|degrees"},

    {"W", ERGO_DIMENSION_INTENSITY, "W", "1", "W|watts"},
    {"kW", ERGO_DIMENSION_INTENSITY, "W", "1000", "kw"},
    {"MW", ERGO_DIMENSION_INTENSITY, "W", "1000000", "MW"},
    {"hp", ERGO_DIMENSION_INTENSITY, "hp", "1", "hp|bhp"},
    {"V", ERGO_DIMENSION_INTENSITY, "V", "1", "V|volts"},
    {"dB", ERGO_DIMENSION_INTENSITY, "dB", "1", "dB"},
    {"Hz", ERGO_DIMENSION_SPEED, "Hz", "1", "hz"},
    {"MHz", ERGO_DIMENSION_SPEED, "Hz", "1000000", "mhz"},
    {"GHz", ERGO_DIMENSION_SPEED, "Hz", "1000000000", "ghz"},
    {"Wh", ERGO_DIMENSION_QUANTITY, "Wh", "1", "wh"},
    {"kWh", ERGO_DIMENSION_QUANTITY, "Wh", "1000", "kwh"},
    {"MWh", ERGO_DIMENSION_QUANTITY, "Wh", "1000000", "MWh"},
    {"mAh", ERGO_DIMENSION_QUANTITY, "mAh", "1", "mah"},
    {"kcal", ERGO_DIMENSION_QUANTITY, "kcal", "1", "kcal|cal|calories"},
    {"pcs", ERGO_DIMENSION_QUANTITY, "pcs", "1", "pc|pcs|piece|pieces|unit|units|item|items|ea"},
    {"points", ERGO_DIMENSION_QUANTITY, "points", "1", "pts|point|points"},
    {"stars", ERGO_DIMENSION_QUANTITY, "stars", "1", "star|stars"},
    {"nights", ERGO_DIMENSION_QUANTITY, "s", "86400", "night|nights"},
    {"pages", ERGO_DIMENSION_QUANTITY, "pages", "1", "page|pages"},
    {"people", ERGO_DIMENSION_QUANTITY, "people", "1", "person|persons|people"},
};

enum { SLOTS = 16 * ERGO_COUNT(units) }; /* No unit has half as many spellings. */

static void lower_case(const char *text, size_t size, char out[MAX_SPELLING_BYTES])
{
    for (size_t i = 0; i < size; i++)
        out[i] = (char)tolower((unsigned char)text[i]);
}

/* Every cell with a digit in it asks, so the spellings are hashed, on first use. */
static struct {
    const char *text;
    size_t size;
    const ergo_unit_of_measure *unit;
} slots[SLOTS];

static size_t find_slot(const char *text, size_t size)
{
    size_t at = ergo_hash(0, text, size) % SLOTS;
    while (slots[at].text && (slots[at].size != size || memcmp(slots[at].text, text, size) != 0))
        at = (at + 1) % SLOTS;
    return at;
}

static void fill_slots(void)
{
    for (const ergo_unit_of_measure *unit = units; unit < units + ERGO_COUNT(units); unit++)
        for (const char *at = unit->spellings, *end; *at; at = end + (*end != '\0')) {
            end = strchrnul(at, '|');
            const size_t slot = find_slot(at, (size_t)(end - at));
            slots[slot].text = at;
            slots[slot].size = (size_t)(end - at);
            slots[slot].unit = unit;
        }
}

const ergo_unit_of_measure *ergo_unit_named(const char *text, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char lower[MAX_SPELLING_BYTES];
    if (!size || size > sizeof lower)
        return NULL;
    pthread_once(&once, fill_slots);
    lower_case(text, size, lower);
    const ergo_unit_of_measure *unit = slots[find_slot(text, size)].unit;
    return unit || size == 1 ? unit : slots[find_slot(lower, size)].unit;
}

int ergo_magnitude_named(const char *text, size_t size)
{
    static const ergo_word_class classes[] = {ERGO_WORD_THOUSANDS, ERGO_WORD_MILLIONS,
                                              ERGO_WORD_BILLIONS, ERGO_WORD_TRILLIONS};
    char lower[MAX_SPELLING_BYTES];
    if (size > sizeof lower)
        return 0;
    lower_case(text, size, lower);
    for (int i = 0; i < (int)ERGO_COUNT(classes); i++)
        if (ergo_text_rank(text, size, classes[i]) ||
            (size > 1 && ergo_text_rank(lower, size, classes[i])))
            return 3 * (i + 1);
    return 0;
}

/* "US$" and "$" in "GDP (current US$)", or the word "usd" anywhere. */
static const ergo_unit_of_measure *currency_in(const char *name, const char *label)
{
    for (const char *at = name; *at; at++)
        for (size_t size = strnlen(at, 3); size; size--) {
            const ergo_unit_of_measure *unit =
                isalpha((unsigned char)at[size - 1]) ? NULL : ergo_unit_named(at, size);
            const bool starts =
                at == name || !isalpha((unsigned char)at[-1]) || !isalpha((unsigned char)*at);
            if (unit && starts && unit->dimension == ERGO_DIMENSION_PRICE)
                return unit;
        }
    for (const char *at = label; *at; at += strcspn(at, " "), at += *at == ' ') {
        const ergo_unit_of_measure *unit = ergo_unit_named(at, strcspn(at, " "));
        if (unit && unit->dimension == ERGO_DIMENSION_PRICE && strncmp(at, "euro ", 5) != 0)
            return unit;
    }
    return NULL;
}

/* Whether the label's other words say what the unit measures, as in "length m" but not "temp min".
 */
static bool measures(const char *label, const ergo_unit_of_measure *unit)
{
    return unit->dimension == ERGO_DIMENSION_LENGTH ? ergo_phrase_has(label, ERGO_WORD_LENGTH_NAME)
           : unit->dimension == ERGO_DIMENSION_WEIGHT
               ? ergo_phrase_has(label, ERGO_WORD_WEIGHT_NAME)
           : unit->dimension == ERGO_DIMENSION_DURATION
               ? ergo_phrase_has(label, ERGO_WORD_SPAN_NAME) ||
                     ergo_phrase_has(label, ERGO_WORD_CLOCK_NAME)
               : ergo_phrase_has(label, ERGO_WORD_VOLUME_NAME);
}

static const ergo_unit_of_measure *unit_in(const char *name, const char *label)
{
    const char *open = strrchr(name, '(') ? strrchr(name, '(') : strrchr(name, '[');
    const ergo_unit_of_measure *unit =
        open ? ergo_unit_named(open + 1, strcspn(open + 1, ")]")) : NULL;
    if (unit || ergo_phrase_has(label, ERGO_WORD_RATE))
        return unit;
    const char *last = ergo_last_word(label);
    for (const char *at = label; *at && !unit; at += strcspn(at, " "), at += *at == ' ')
        unit = ergo_unit_named(at, strlen(at));
    if (!unit && last > label && !ergo_word_is(last, ERGO_WORD_DATE_PART)) {
        const size_t size = strcspn(label, " "); /* "hours worked", "percent female" */
        return size > 4 && label[size - 1] == 's'  ? ergo_unit_named(label, size)
               : strncmp(label, "percent", 7) == 0 ? ergo_unit_named("%", 1)
                                                   : NULL;
    }
    const bool is_vague = strlen(last) == 1 || ergo_word_is(last, ERGO_WORD_VAGUE_UNIT);
    if (!unit || ergo_word_is(last, ERGO_WORD_DATE_PART) || (is_vague && !measures(label, unit)))
        return NULL;
    return unit;
}

ergo_measure ergo_measure_in_name(const char *name, const char *label)
{
    ergo_measure measure = {currency_in(name, label), 0};
    const bool is_money = measure.unit || ergo_phrase_has(label, ERGO_WORD_MONEY_NAME);
    const char *before = "";
    for (const char *at = label; *at; before = at, at += strcspn(at, " "), at += *at == ' ') {
        const char *word = at;
        while ((unsigned char)*word >= 0x80) /* "£m" is one word of a label. */
            word++;
        const size_t size = strcspn(word, " ");
        const bool is_letter = size == 1 && !word[1] && at > label;
        const bool is_counted = isdigit((unsigned char)*before) || strncmp(before, "per ", 4) == 0;
        if (is_letter && is_money && strchr("kmb", *word))
            measure.scale = *word == 'k' ? 3 : *word == 'm' ? 6 : 9;
        else if (size > 1 && !is_counted && ergo_magnitude_named(word, size))
            measure.scale = ergo_magnitude_named(word, size);
    }
    if (!measure.unit && !(measure.scale && strlen(ergo_last_word(label)) == 1))
        measure.unit = unit_in(name, label);
    return measure;
}
