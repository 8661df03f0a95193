#include "core/store/spellings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/numerals.h"
#include "core/store/calendar.h"
#include "core/store/literal.h"
#include "core/store/number.h"

static const char digits[] = "0123456789";

static bool take(const char **at, const char *text)
{
    const bool found = strncmp(*at, text, strlen(text)) == 0;
    *at += found ? strlen(text) : 0;
    return found;
}

static bool take_space(const char **at)
{
    return take(at, " ") || take(at, "\u00A0") || take(at, "\u202F") || take(at, "\u2009");
}

static bool take_minus(const char **at)
{
    return take(at, "-") || take(at, "−") || take(at, "–");
}

/* Pass the currency before a number: "$", "US$", "EUR ". */
static const ergo_unit_of_measure *take_currency(const char **at)
{
    size_t size = strcspn(*at, "0123456789 -(");
    size -= size > 1 && (*at)[size - 1] == '.' && !isalpha((unsigned char)(*at)[size - 2]);
    const char *wide = memmem(*at, size, "−", strlen("−"));
    wide = wide ? wide : memmem(*at, size, "\u00A0", strlen("\u00A0"));
    size = wide ? (size_t)(wide - *at) : size;
    const ergo_unit_of_measure *unit = ergo_unit_named(*at, size);
    if (!unit || (unit->dimension != ERGO_DIMENSION_PRICE && **at != '%'))
        return NULL;
    *at += size;
    take_space(at);
    return unit;
}

/* Copy the digits before the decimal mark, less the separators between groups of three. In India
 * the groups before the last are of two. */
static size_t take_whole_part(const char **at, ergo_way way, char *out)
{
    size_t size = strspn(*at, digits), kept = size;
    const bool can_group = size >= 1 && size <= 3 && **at != '0';
    const bool can_pair = size <= 2 && way == ERGO_POINT;
    memcpy(out, *at, size);
    *at += size;
    for (const char *next = *at; can_group;) {
        const bool is_comma = *next == ',';
        const bool separated = take(&next, way == ERGO_POINT ? "," : ".") || take_space(&next) ||
                               take(&next, "'") || take(&next, "’");
        const size_t group = separated ? strspn(next, digits) : 0;
        if (group != 3 && !(group == 2 && can_pair && is_comma && kept <= 2))
            break;
        memcpy(out + size, next, group);
        size += group;
        next += group;
        if (group == 3) {
            kept = size;
            *at = next;
        }
    }
    return kept;
}

bool ergo_printed_number(const char *text, ergo_value *out)
{
    const char *point = strchr(text, '.'), *first = text + strspn(text, "+-0.");
    const bool is_long = point && strlen(point) > 5 && strlen(first) - (first < point) > 15;
    if (!is_long && !strpbrk(text, "eE"))
        return ergo_number_parse(text, out);
    *out = ergo_value_of(ERGO_NUMBER, 0);
    out->scale = ERGO_INEXACT;
    return ergo_parse_number(text, &out->real);
}

/* The rest of 5'11", which is 71 inches. */
static bool read_inches(const char *text, size_t size, ergo_amount *out)
{
    const size_t start = size > 1 && text[1] == ' ' ? 2 : 1, count = strspn(text + start, digits);
    const long inches = count && count <= 2 ? strtol(text + start, NULL, 10) : 12;
    if (inches >= 12 || out->unit || out->number.scale || out->number.digits < 0 ||
        out->number.digits > 99 || start + count + (text[start + count] == '"') != size)
        return false;
    out->number.digits = 12 * out->number.digits + inches;
    out->unit = ergo_unit_named("in", 2);
    return true;
}

/* What follows the digits: a magnitude, a unit, or both. */
static bool read_suffix(const char *text, size_t size, ergo_amount *out)
{
    if (*text == '\'')
        return read_inches(text, size, out);
    const ergo_unit_of_measure *unit = out->unit ? NULL : ergo_unit_named(text, size);
    if (unit) {
        out->unit = unit;
        return true;
    }
    size_t word = 0;
    while (word < size && isalpha((unsigned char)text[word]))
        word++;
    const bool is_m = word == 1 && *text == 'm';
    out->magnitude =
        is_m || (word == 2 && strncmp(text, "MM", 2) == 0) ? 6 : ergo_magnitude_named(text, word);
    const char *rest = text + word;
    if (word == size || !out->magnitude || out->unit)
        return word == size && out->magnitude;
    take_space(&rest);
    out->unit = rest < text + size ? ergo_unit_named(rest, (size_t)(text + size - rest)) : NULL;
    return out->unit && (!is_m || out->unit->dimension == ERGO_DIMENSION_PRICE);
}

/* Copy the decimal places and the exponent. */
static size_t take_fraction(const char **at, ergo_way way, bool has_whole_part, char *out)
{
    const char *start = *at;
    if ((way == ERGO_POINT || has_whole_part) && take(at, way == ERGO_POINT ? "." : ","))
        *at += strspn(*at, digits);
    if (**at == 'e' || **at == 'E') {
        const char *exponent = *at + 1 + ((*at)[1] == '+' || (*at)[1] == '-');
        *at = isdigit((unsigned char)*exponent) ? exponent + strspn(exponent, digits) : *at;
    }
    memcpy(out, start, (size_t)(*at - start));
    if (*at > start && *start == ',')
        *out = '.';
    return (size_t)(*at - start);
}

bool ergo_spelt_amount(const char *text, ergo_way way, ergo_amount *out)
{
    char plain[ERGO_VALUE_BYTES + 1];
    const char *at = text, *end = text + strnlen(text, ERGO_VALUE_BYTES);
    if (end == text + ERGO_VALUE_BYTES)
        return false;
    *out = (ergo_amount){0};
    bool bracketed = take(&at, "("); /* An accountant's minus sign. */
    bool negative = bracketed || (!take(&at, "+") && take_minus(&at));
    if (!isdigit((unsigned char)*at) && (out->unit = take_currency(&at)) && !negative) {
        bracketed = take(&at, "(");
        negative = bracketed || take_minus(&at);
    }
    size_t size = 1 + take_whole_part(&at, way, plain + 1);
    out->is_aside = bracketed && (size_t)(at - text) == size && *at == ')';
    size += take_fraction(&at, way, size > 1, plain + size);
    plain[size] = '\0';
    if (bracketed && (end == at || *--end != ')'))
        return false;
    if (!negative && end > at && end[-1] == '-' && *text != '+') {
        negative = true;
        out->is_aside = at + 1 == end && (size_t)(at - text) + 1 == size && size == 5;
        end--;
    } else if (!negative && *at == '-' && at[1] == ' ') {
        negative = true; /* "40,00- €" */
        at++;
    }
    plain[0] = negative ? '-' : '+';
    take_space(&at);
    while (end > at && end[-1] == ' ')
        end--;
    return ergo_printed_number(plain, &out->number) &&
           (at >= end || read_suffix(at, (size_t)(end - at), out));
}

typedef struct {
    long value;
    size_t digits; /* 0 for the name of a month. */
    char next;     /* The character after it. */
} date_part;

static bool take_part(const char **at, date_part *part)
{
    size_t size = part->digits = strspn(*at, digits);
    while (!part->digits && isalpha((unsigned char)(*at)[size]))
        size++;
    if (!size || part->digits > 4 || (*at)[size] == ':')
        return false;
    part->value = part->digits ? strtol(*at, NULL, 10) : ergo_month_of(*at, size);
    *at += size;
    if (part->digits && !take(at, "st") && !take(at, "nd") && !take(at, "rd"))
        take(at, "th");
    part->next = **at;
    return part->value > 0 || part->digits == 2;
}

static void skip_weekday(const char **at)
{
    const size_t size = strcspn(*at, ", ");
    if (ergo_weekday_of(*at, size))
        *at += size + strspn(*at + size, ", ");
}

/* Which of three parts are the year, the month and the day; NULL if they make no date. */
static const char *order_of(const date_part p[3], ergo_way way)
{
    const char mark = p[0].next;
    if (!p[0].digits || !p[1].digits)
        return p[0].digits == 4 ? "012" : p[0].digits ? "210" : p[1].digits ? "201" : NULL;
    if (mark != p[1].next || !strchr("/.-", mark))
        return NULL;
    if (p[0].digits == 4)
        return "012";
    /* "1.2.10" is a version, and "4-4-10" could be anything. */
    if (p[2].digits == 2 && (mark == '-' || (mark == '.' && p[0].digits + p[1].digits < 4)))
        return NULL;
    return mark == '.' || way == ERGO_DAY_FIRST ? "210" : "201";
}

/* The offset of a zone that has one meaning, or the text itself. */
static const char *offset_of(const char *zone)
{
    static const char *const zones[][2] = {
        {"UTC", "Z"},      {"GMT", "Z"},       {"EST", "-05:00"}, {"EDT", "-04:00"},
        {"CDT", "-05:00"}, {"MDT", "-06:00"},  {"PST", "-08:00"}, {"PDT", "-07:00"},
        {"CET", "+01:00"}, {"CEST", "+02:00"}, {"JST", "+09:00"}, {"AEST", "+10:00"}};
    for (size_t i = 0; i < ERGO_COUNT(zones); i++)
        if (strcmp(zone, zones[i][0]) == 0)
            return zones[i][1];
    return zone + (strncmp(zone, "UTC", 3) == 0 || strncmp(zone, "GMT", 3) == 0 ? 3 : 0);
}

/* Pass "am" or "p.m.", and put the hour on the clock of 24. */
static bool take_half(const char **at, long *hour)
{
    const char *half = *at;
    take_space(&half);
    const int letter = tolower((unsigned char)*half);
    if ((letter != 'a' && letter != 'p') || *hour > 12)
        return false;
    half += 1 + (half[1] == '.');
    if (tolower((unsigned char)*half) != 'm')
        return false;
    *at = half + 1 + (half[1] == '.');
    *hour = *hour % 12 + (letter == 'p' ? 12 : 0);
    return true;
}

/* Append " 14:30:00" for "14:30:00" or "2:30:00 PM", with any offset. */
static bool add_time(const char *at, char *value, size_t room)
{
    at += strspn(at, ", T");
    take(&at, "at ");
    const size_t count = strspn(at, digits), size = strspn(at + count, ":0123456789");
    long hour = count <= 2 ? strtol(at, NULL, 10) : 99;
    const char *rest = at + count + size;
    if (!count || at[count] != ':' || (size != 3 && size != 6) || hour > 23)
        return false;
    rest += size == 6 && *rest == '.' ? 1 + strspn(rest + 1, digits) : 0;
    take_half(&rest, &hour);
    take_space(&rest);
    return snprintf(value, room, " %02ld%.*s%s", hour, (int)size, at + count, offset_of(rest)) <
           (int)room;
}

/* "Q1 2019", "2019 Q1" or "2019Q1". */
static bool read_quarter(const char *text, char value[ERGO_VALUE_BYTES])
{
    const size_t size = strlen(text);
    if (size < 6 || size > 7)
        return false;
    const bool leads = *text == 'Q';
    const char *quarter = leads ? text : text + size - 2, *year = leads ? text + size - 4 : text;
    const bool is_parted = size == 7 && strchr(" -/", text[leads ? 2 : 4]);
    if (*quarter != 'Q' || !strchr("1234", quarter[1]) || strspn(year, digits) != 4 ||
        !strchr("12", *year) || (size == 7 && !is_parted))
        return false;
    return snprintf(value, ERGO_VALUE_BYTES, "%.4s-%.2s", year, quarter) > 0;
}

/* "March 2019", "2019 Mar" or "03/2019". */
static bool read_month(const date_part p[2], char value[ERGO_VALUE_BYTES])
{
    const date_part year = p[p[1].digits == 4], month = p[p[1].digits != 4];
    const bool is_plain = !month.digits || (p[0].next == '/' && month.digits == 2 &&
                                            year.value >= 1900 && year.value <= 2100);
    return year.digits == 4 && is_plain && month.value >= 1 && month.value <= 12 &&
           snprintf(value, ERGO_VALUE_BYTES, "%04ld-%02ld", year.value, month.value) > 0;
}

bool ergo_spelt_date(const char *text, ergo_way way, char value[ERGO_VALUE_BYTES], bool *short_year)
{
    char iso[ERGO_VALUE_BYTES];
    ergo_value date;
    if (ergo_date_parse(text, &date))
        return snprintf(value, ERGO_VALUE_BYTES, "%s", text) < ERGO_VALUE_BYTES;
    if (read_quarter(text, value))
        return true;
    date_part p[3];
    size_t count = 0;
    const char *at = text;
    skip_weekday(&at);
    for (; count < 3 && *at; count++) {
        at += count ? ERGO_MIN(strspn(at, "/.-, "), 2) : 0;
        take(&at, "of ");
        if (!take_part(&at, &p[count]))
            return false;
    }
    if (count == 2)
        return read_month(p, value);
    const char *order = count == 3 ? order_of(p, way) : NULL;
    if (!order)
        return false;
    const date_part year = p[order[0] - '0'], month = p[order[1] - '0'], day = p[order[2] - '0'];
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || !day.digits || day.digits > 2)
        return false;
    const long century = year.digits == 4  ? 0
                         : year.value < 30 ? 2000
                                           : 1900; /* As Excel has it. */
    const size_t size = (size_t)snprintf(iso, sizeof iso, "%04ld-%02ld-%02ld", year.value + century,
                                         month.value, day.value);
    if ((*at && !add_time(at, iso + size, sizeof iso - size)) || !ergo_date_parse(iso, &date))
        return false;
    *short_year = century;
    memcpy(value, iso, strlen(iso) + 1);
    return true;
}

bool ergo_spelt_clock(const char *text, ergo_clock *out)
{
    const size_t size = strspn(text, digits);
    if (!size || size > 5)
        return false;
    *out = (ergo_clock){0};
    long hour = strtol(text, NULL, 10), parts = 0;
    const char *at = text + size;
    for (; parts < 2 && *at == ':' && strspn(at + 1, digits) == 2 && at[1] < '6'; at += 3)
        out->milliseconds += strtol(at + 1, NULL, 10) * (parts++ ? 1000 : 60000);
    out->has_seconds = parts == 2;
    out->has_fraction = parts && *at == '.' && isdigit((unsigned char)at[1]);
    if (out->has_fraction) {
        const size_t places = strspn(++at, digits);
        for (size_t i = 0, worth = 100; i < places && worth; i++, worth /= 10)
            out->milliseconds += (at[i] - '0') * (int64_t)worth * (parts == 2 ? 1 : 60);
        at += places;
    }
    out->has_half = take_half(&at, &hour);
    out->milliseconds += hour * 3600000;
    return !*at && (parts || out->has_half);
}

bool ergo_spelt_duration(const char *text, ergo_value *out)
{
    if (ergo_duration_parse(text, out))
        return true;
    double seconds = 0, last_size = HUGE_VAL;
    for (const char *at = text; *at; at += strspn(at, ", "), take(&at, "and ")) {
        ergo_clock clock;
        if (at > text && last_size >= ERGO_DAY_SECONDS && ergo_spelt_clock(at, &clock) &&
            clock.has_seconds && !clock.has_half) {
            seconds += (double)clock.milliseconds / 1000;
            break;
        }
        const size_t length = strspn(at, "0123456789.");
        if (!isdigit((unsigned char)*at) || length > 9)
            return false;
        const char *word = at + length + (at[length] == ' '), *end = word;
        while (isalpha((unsigned char)*end))
            end++;
        const bool is_m = end == word + 1 && *word == 'm';
        const bool is_month = is_m && last_size > 1e7 && at > text; /* "2y 6m" */
        const ergo_unit_of_measure *unit = is_month ? ergo_unit_named("mo", 2)
                                           : is_m   ? ergo_unit_named("min", 3)
                                                    : ergo_unit_named(word, (size_t)(end - word));
        const double size =
            unit && unit->dimension == ERGO_DIMENSION_DURATION ? strtod(unit->size, NULL) : 0;
        if (size == 0 || size >= last_size)
            return false;
        seconds += strtod(at, NULL) * size;
        last_size = size;
        at = end;
    }
    *out = ergo_value_of(ERGO_DURATION, llround(fmin(seconds, 1e12) * 1000));
    return *text && seconds < 1e12;
}
