#include "core/store/spellings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/numerals.h"
#include "core/store/literal.h"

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
    return take(at, "-") || take(at, "−");
}

static unsigned take_unit(const char **at)
{
    static const char *const units[] = {"$", "€", "£", "¥", "₹", "%"};
    for (size_t i = 0; i < ERGO_COUNT(units); i++)
        if (take(at, units[i]))
            return 1u << i;
    return 0;
}

/* Copy the digits before the decimal mark, less the separators between groups of three. */
static size_t take_whole_part(const char **at, ergo_way way, char *out)
{
    size_t size = strspn(*at, "0123456789");
    const bool can_group = size >= 1 && size <= 3 && **at != '0';
    memcpy(out, *at, size);
    for (*at += size; can_group; size += 3) {
        const char *next = *at;
        const bool separated = take(&next, way == ERGO_POINT ? "," : ".") || take_space(&next) ||
                               take(&next, "'") || take(&next, "’");
        if (!separated || strspn(next, "0123456789") != 3)
            break;
        memcpy(out + size, next, 3);
        *at = next + 3;
    }
    return size;
}

bool ergo_spelt_number(const char *text, ergo_way way, double *value, unsigned *unit)
{
    char plain[ERGO_VALUE_BYTES + 1];
    if (strnlen(text, ERGO_VALUE_BYTES) == ERGO_VALUE_BYTES)
        return false;
    const char *at = text;
    const bool bracketed = take(&at, "("); /* An accountant's minus sign. */
    bool negative = bracketed || (!take(&at, "+") && take_minus(&at));
    unsigned own_unit = take_unit(&at);
    if (own_unit) {
        take_space(&at);
        negative = negative || take_minus(&at);
    }
    plain[0] = negative ? '-' : '+';
    size_t size = 1 + take_whole_part(&at, way, plain + 1);
    if (bracketed && (size_t)(at - text) == size && *at == ')')
        return false; /* "(1984)" */
    if ((way == ERGO_POINT || size > 1) && take(&at, way == ERGO_POINT ? "." : ","))
        plain[size++] = '.';
    const size_t rest = strspn(at, "0123456789eE+-");
    memcpy(plain + size, at, rest);
    plain[size + rest] = '\0';
    at += rest;
    if (!own_unit && *at && *at != ')') {
        take_space(&at);
        own_unit = take_unit(&at);
    }
    if ((bracketed && !take(&at, ")")) || *at || !ergo_parse_number(plain, value))
        return false;
    *unit = own_unit;
    return true;
}

typedef struct {
    long value;
    size_t digits; /* 0 for the name of a month. */
    char next;     /* The character after it. */
} date_part;

static bool take_part(const char **at, date_part *part)
{
    size_t size = part->digits = strspn(*at, "0123456789");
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

/* Append " 14:30:00" for "14:30:00" or "2:30:00 PM". */
static bool add_time(const char *at, char *value, size_t room)
{
    at += strspn(at, ", T");
    const size_t digits = strspn(at, "0123456789"), size = strspn(at + digits, ":0123456789");
    long hour = digits <= 2 ? strtol(at, NULL, 10) : 99;
    const char *half = at + digits + size;
    take_space(&half);
    if (!digits || at[digits] != ':' || (size != 3 && size != 6) || hour > 23)
        return false;
    if (*half && strcasecmp(half, "am") != 0 && strcasecmp(half, "pm") != 0)
        return false;
    if (*half)
        hour = hour % 12 + (tolower((unsigned char)*half) == 'p' ? 12 : 0);
    snprintf(value, room, " %02ld%.*s", hour, (int)size, at + digits);
    return true;
}

bool ergo_spelt_date(const char *text, ergo_way way, char value[ERGO_VALUE_BYTES], bool *short_year)
{
    static const long lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    char iso[ERGO_VALUE_BYTES];
    double ignored;
    if (ergo_parse_date(text, &ignored))
        return snprintf(value, ERGO_VALUE_BYTES, "%s", text) < ERGO_VALUE_BYTES;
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
    if (count == 2 && !p[0].digits && p[1].digits == 4)
        return snprintf(value, ERGO_VALUE_BYTES, "%04ld-%02ld", p[1].value, p[0].value) > 0;
    const char *order = count == 3 ? order_of(p, way) : NULL;
    if (!order)
        return false;
    const date_part year = p[order[0] - '0'], month = p[order[1] - '0'], day = p[order[2] - '0'];
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || month.value < 1 ||
        month.value > 12 || !day.digits || day.digits > 2 || day.value < 1 ||
        day.value > lengths[month.value - 1])
        return false;
    const long century = year.digits == 4  ? 0
                         : year.value < 30 ? 2000
                                           : 1900; /* As Excel has it. */
    const size_t size = (size_t)snprintf(iso, sizeof iso, "%04ld-%02ld-%02ld", year.value + century,
                                         month.value, day.value);
    if (*at && !add_time(at, iso + size, sizeof iso - size))
        return false;
    *short_year = century;
    memcpy(value, iso, strlen(iso) + 1);
    return true;
}
