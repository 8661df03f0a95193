/* Days are counted here, since gmtime_r() and timegm() take a lock that all threads share. */
#include "core/store/calendar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEAN_MONTH_SECONDS = 2629746 };

static const char digits[] = "0123456789";

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Days from 1970 to the start of a month, which counts from 0 and may lie outside the year. */
static int64_t days_before(int64_t year, int64_t month)
{
    static const int starts[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    year += floor_divide(month, 12);
    month -= 12 * floor_divide(month, 12);
    const int64_t last = year - (month < 2); /* The last year whose February has passed. */
    const int64_t leap_days =
        floor_divide(last, 4) - floor_divide(last, 100) + floor_divide(last, 400);
    return 365 * (year - 1970) + leap_days - 477 + starts[month];
}

static int weekday_of(int64_t day)
{
    return (int)(day + 3 - 7 * floor_divide(day + 3, 7)) + 1; /* 1970 began on a Thursday. */
}

ergo_date_parts ergo_date_split(ergo_value date)
{
    const int64_t day = floor_divide(date.seconds, ERGO_DAY_SECONDS);
    int64_t months = floor_divide(date.seconds, MEAN_MONTH_SECONDS) + 1;
    while (days_before(1970, months) > day)
        months--;
    const int64_t years = floor_divide(months, 12);
    return (ergo_date_parts){(int)(1970 + years), (int)(months - 12 * years) + 1,
                             (int)(day - days_before(1970, months)) + 1, weekday_of(day),
                             (int)(date.seconds - day * ERGO_DAY_SECONDS)};
}

static ergo_value date_at(int64_t day, ergo_period period)
{
    ergo_value date = ergo_value_of(ERGO_DATE, day * ERGO_DAY_SECONDS);
    date.period = (uint8_t)period;
    return date;
}

ergo_value ergo_date_make(int year, int month, int day, ergo_period period)
{
    return ergo_date_truncate(date_at(days_before(year, month - 1) + day - 1, ERGO_DAY), period);
}

ergo_value ergo_date_truncate(ergo_value date, ergo_period period)
{
    const int64_t day = floor_divide(date.seconds, ERGO_DAY_SECONDS);
    if (period == ERGO_SECOND)
        return date;
    if (period >= ERGO_WEEK)
        return date_at(period == ERGO_WEEK ? day + 1 - weekday_of(day) : day, period);
    const ergo_date_parts parts = ergo_date_split(date);
    const int64_t months = period == ERGO_YEAR ? 12 : period == ERGO_QUARTER ? 3 : 1;
    return date_at(days_before(parts.year, (parts.month - 1) / months * months), period);
}

ergo_value ergo_date_shift(ergo_value date, int periods)
{
    static const int64_t months[] = {[ERGO_YEAR] = 12, [ERGO_QUARTER] = 3, [ERGO_MONTH] = 1};
    static const int64_t seconds[] = {
        [ERGO_WEEK] = 7L * ERGO_DAY_SECONDS, [ERGO_DAY] = ERGO_DAY_SECONDS, [ERGO_SECOND] = 1};
    date.term = ERGO_NONE;
    if (date.period >= ERGO_WEEK) {
        date.seconds += periods * seconds[date.period];
        return date;
    }
    const ergo_date_parts parts = ergo_date_split(date);
    return date_at(days_before(parts.year, parts.month - 1 + periods * months[date.period]),
                   date.period);
}

/* Pass `before` and exactly `size` digits from `least` to `most`, if those come next. */
static bool take(const char **text, const char *before, size_t size, int least, int most, int *out)
{
    const size_t skipped = strlen(before);
    if (strncmp(*text, before, skipped) != 0 || strspn(*text + skipped, digits) < size)
        return false;
    int number = 0;
    for (size_t i = 0; i < size; i++)
        number = 10 * number + ((*text)[skipped + i] - '0');
    if (number < least || number > most)
        return false;
    *text += skipped + size;
    *out = number;
    return true;
}

/* Fractions of a second are passed over. */
static bool take_clock(const char **text, const char *before, int64_t *seconds)
{
    int hour, minute, second = 0;
    const char *at = *text;
    if (!take(&at, before, 2, 0, 24, &hour) || !take(&at, ":", 2, 0, 59, &minute))
        return false;
    if (take(&at, ":", 2, 0, 60, &second) && (*at == '.' || *at == ','))
        at += 1 + strspn(at + 1, digits);
    *seconds = 3600 * hour + 60 * minute + second;
    *text = at;
    return *seconds <= ERGO_DAY_SECONDS;
}

/* The rest of the text must be an offset, or nothing. */
static bool read_offset(const char *text, int16_t *offset)
{
    int hours = 0, minutes = 0;
    *offset = *text ? 0 : ERGO_NO_OFFSET;
    text += *text == ' ' && text[1];
    if (!*text || strcmp(text, "Z") == 0 || strcmp(text, "UTC") == 0)
        return true;
    const int sign = *text == '-' ? -1 : 1;
    if (!take(&text, sign < 0 ? "-" : "+", 2, 0, 23, &hours) ||
        (*text && !take(&text, *text == ':' ? ":" : "", 2, 0, 59, &minutes)))
        return false;
    *offset = (int16_t)(sign * (60 * hours + minutes));
    return !*text;
}

/* As take(), for "-NN"; but "-05:00" is an offset. */
static bool take_part(const char **text, int most, int *out)
{
    return strnlen(*text, 4) >= 3 && (*text)[3] != ':' && take(text, "-", 2, 1, most, out);
}

static int week_year(ergo_value week)
{
    week.seconds += 3L * ERGO_DAY_SECONDS; /* A week is in the year of its Thursday. */
    return ergo_date_split(week).year;
}

bool ergo_date_parse(const char *text, ergo_value *out)
{
    int year, part, month = 1, day = 1;
    const bool is_before_zero = *text == '-';
    if (!take(&text, is_before_zero ? "-" : "", 4, 0, 9999, &year))
        return false;
    year = is_before_zero ? -year : year;
    if (take(&text, "-Q", 1, 1, 4, &part)) {
        *out = ergo_date_make(year, 3 * part, 1, ERGO_QUARTER);
        return !*text;
    }
    if (take(&text, "-W", 2, 1, 53, &part)) {
        *out = ergo_date_make(year, 1, 4 + 7 * (part - 1), ERGO_WEEK);
        return !*text && week_year(*out) == year;
    }
    const ergo_period period = !take_part(&text, 12, &month) ? ERGO_YEAR
                               : take_part(&text, 31, &day)  ? ERGO_DAY
                                                             : ERGO_MONTH;
    const int64_t days = days_before(year, month - 1) + day - 1;
    int64_t clock = 0;
    const bool is_timed = period == ERGO_DAY && take_clock(&text, *text == ' ' ? " " : "T", &clock);
    int16_t offset;
    const bool is_bad_part = !is_timed && *text == '-' && !strchr(text, ':');
    if (is_bad_part || days >= days_before(year, month) || !read_offset(text, &offset))
        return false;
    *out = date_at(days, is_timed ? ERGO_SECOND : period);
    out->seconds += clock;
    if (is_timed)
        out->offset = offset;
    return true;
}

bool ergo_time_parse(const char *text, ergo_value *out)
{
    *out = ergo_value_of(ERGO_TIME, 0);
    return take_clock(&text, "", &out->seconds) && !*text;
}

typedef struct {
    char letter;
    bool after_t;
    int64_t seconds;
} duration_unit;

static const duration_unit duration_units[] = {
    {'Y', false, 12L * MEAN_MONTH_SECONDS},
    {'M', false, MEAN_MONTH_SECONDS},
    {'W', false, 7L * ERGO_DAY_SECONDS},
    {'D', false, ERGO_DAY_SECONDS},
    {'H', true, 3600},
    {'M', true, 60},
    {'S', true, 1},
};

bool ergo_duration_parse(const char *text, ergo_value *out)
{
    const char *at = text + (*text == '-');
    if (*at++ != 'P')
        return false;
    double seconds = 0;
    bool after_t = false, has_part = false;
    for (size_t u = 0; u < ERGO_COUNT(duration_units); u++) {
        const duration_unit *unit = &duration_units[u];
        if (unit->after_t && !after_t && *at == 'T') {
            after_t = true;
            has_part = false;
            at++;
        }
        char *end;
        const double amount = strtod(at, &end);
        const size_t size = strspn(at, "0123456789.");
        if (!size || end != at + size || *end != unit->letter || unit->after_t != after_t)
            continue;
        seconds += amount * (double)unit->seconds;
        has_part = true;
        at = end + 1;
    }
    if (*at || !has_part || seconds > 1e12)
        return false;
    *out = ergo_value_of(ERGO_DURATION, llround(seconds * 1000) * (*text == '-' ? -1 : 1));
    return true;
}

#define APPEND(text, ...) \
    snprintf((text) + strlen(text), ERGO_FORMATTED_BYTES - strlen(text), __VA_ARGS__)

void ergo_date_format(ergo_value date, char text[ERGO_FORMATTED_BYTES])
{
    const ergo_date_parts parts = ergo_date_split(date);
    const int year = date.period == ERGO_WEEK ? week_year(date) : parts.year;
    snprintf(text, ERGO_FORMATTED_BYTES, "%s%04d", year < 0 ? "-" : "", abs(year));
    if (date.period == ERGO_QUARTER)
        APPEND(text, "-Q%d", (parts.month + 2) / 3);
    else if (date.period == ERGO_WEEK)
        APPEND(text, "-W%02d",
               (int)((date.seconds / ERGO_DAY_SECONDS + 3 - days_before(year, 0)) / 7 + 1));
    else if (date.period != ERGO_YEAR)
        APPEND(text, "-%02d", parts.month);
    if (date.period >= ERGO_DAY)
        APPEND(text, "-%02d", parts.day);
    if (date.period != ERGO_SECOND)
        return;
    APPEND(text, "T%02d:%02d:%02d", parts.second / 3600, parts.second / 60 % 60, parts.second % 60);
    if (date.offset == 0)
        APPEND(text, "Z");
    else if (date.offset != ERGO_NO_OFFSET)
        APPEND(text, "%c%02d:%02d", date.offset < 0 ? '-' : '+', abs(date.offset) / 60,
               abs(date.offset) % 60);
}

void ergo_time_format(ergo_value time, char text[ERGO_FORMATTED_BYTES])
{
    const int second = (int)time.seconds;
    snprintf(text, ERGO_FORMATTED_BYTES, "%02d:%02d", second / 3600, second / 60 % 60);
    if (second % 60)
        APPEND(text, ":%02d", second % 60);
}

void ergo_duration_format(ergo_value duration, char text[ERGO_FORMATTED_BYTES])
{
    int64_t rest = llabs(duration.milliseconds);
    const bool in_months = rest % (1000L * MEAN_MONTH_SECONDS) == 0;
    snprintf(text, ERGO_FORMATTED_BYTES, "%s%s", duration.milliseconds < 0 ? "-P" : "P",
             rest ? "" : "T0S");
    for (const duration_unit *unit = duration_units; rest; unit++) {
        const int64_t count = rest / (1000 * unit->seconds);
        if (unit->letter == 'W' || (unit->seconds >= MEAN_MONTH_SECONDS && !in_months))
            continue;
        if (unit->letter == 'H')
            APPEND(text, "T");
        if (unit->letter == 'S') {
            APPEND(text, "%gS", (double)rest / 1000);
            return;
        }
        if (count)
            APPEND(text, "%" PRId64 "%c", count, unit->letter);
        rest -= count * 1000 * unit->seconds;
    }
}
