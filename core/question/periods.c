#include "core/question/periods.h"

#include <stdlib.h>
#include <string.h>

#include "core/store/calendar.h"
#include "core/store/literal.h"

/* Each reader returns the words that it read, or 0. */

static long digits_at(const ergo_question *q, size_t i, long least, long most)
{
    const char *word = ergo_question_word(q, i);
    const long number = *word && !word[strspn(word, "0123456789")] ? strtol(word, NULL, 10) : -1;
    return number >= least && number <= most ? number : -1;
}

static double rough(ergo_value date, bool is_end)
{
    if (date.kind != ERGO_DATE)
        return (double)date.digits;
    ergo_value day = is_end ? ergo_date_shift(date, 1) : date;
    day.seconds -= is_end;
    const ergo_date_parts parts = ergo_date_split(day);
    return ergo_date_value(parts.year, parts.month, parts.day);
}

/* A year is a number, since a column of years is. */
static uint32_t set_range(ergo_quantity *out, ergo_value from, ergo_value to, uint32_t count)
{
    if (from.period == ERGO_YEAR && to.period == ERGO_YEAR) {
        from = ergo_value_of(ERGO_NUMBER, ergo_date_split(from).year);
        to = ergo_value_of(ERGO_NUMBER, ergo_date_split(to).year);
    }
    *out = (ergo_quantity){.from = from,
                           .to = to,
                           .low = rough(from, false),
                           .high = rough(to, true),
                           .is_date = from.kind == ERGO_DATE,
                           .temporal = true};
    return count;
}

ergo_quantity ergo_part_of_year(ergo_place place, const char *part, long first, long last)
{
    return (ergo_quantity){place, ergo_value_of(ERGO_NUMBER, first),
                           ergo_value_of(ERGO_NUMBER, last), part, .temporal = true};
}

static uint32_t set_part(ergo_quantity *out, const char *part, long first, long last,
                         uint32_t count)
{
    *out = ergo_part_of_year((ergo_place){0}, part, first, last);
    return count;
}

/* "Q2", "H1", "second quarter", "first half", "last quarter" before a year. *size is in months. */
static uint32_t read_share_of_year(const ergo_question *q, size_t i, long *place, int *size)
{
    const char *word = ergo_question_word(q, i);
    *size = *word == 'h' || ergo_says(q, i + 1, "half") ? 6 : 3;
    *place = strchr("qh", *word) && *word && word[1] && !word[2] ? word[1] - '0' : 0;
    if (*place >= 1 && *place <= 12 / *size)
        return 1;
    *place = ergo_says(q, i, "last") && ergo_says(q, i + 2, "of") ? 12 / *size
             : *word >= '1' && *word <= '4' && ergo_word_is(word + 1, ERGO_WORD_ORDINAL_ENDING)
                 ? *word - '0'
                 : ergo_word_rank(word, ERGO_WORD_ORDINAL);
    const bool is_named = ergo_says(q, i + 1, "quarter") || ergo_says(q, i + 1, "half");
    return is_named && *place >= 1 && *place <= 12 / *size ? 2 : 0;
}

static uint32_t read_relative(const ergo_question *q, size_t i, ergo_quantity *out);

static uint32_t read_quarter(const ergo_question *q, size_t i, ergo_quantity *out)
{
    long year = digits_at(q, i, 1000, 2999), place;
    int size;
    uint32_t count = year > 0;
    const uint32_t own = read_share_of_year(q, i + count, &place, &size);
    if (!own)
        return 0;
    count += own;
    const uint32_t of = ergo_says(q, i + count, "of") || ergo_says(q, i + count, "in");
    uint32_t later = year < 0 && (year = digits_at(q, i + count + of, 1000, 2999)) > 0;
    if (year < 0 && (later = read_relative(q, i + count + of, out)))
        year = out->from.kind == ERGO_NUMBER ? (long)out->from.digits : -1;
    if (year < 0)
        return size == 3 ? set_part(out, "quarter_of_year", place, place, count) : 0;
    const int last = (int)place * size;
    const ergo_period period = size == 3 ? ERGO_QUARTER : ERGO_MONTH;
    return set_range(out, ergo_date_make((int)year, last - size + 1, 1, period),
                     ergo_date_make((int)year, last, 1, period), count + (later ? of + later : 0));
}

/* "day", "weeks", ...; or ERGO_SECOND for any other word. */
static ergo_period unit_at(const ergo_question *q, size_t i)
{
    const long rank = ergo_word_rank(ergo_question_word(q, i), ERGO_WORD_CALENDAR_UNIT);
    return rank ? (ergo_period)((rank - 1) / 2) : ERGO_SECOND;
}

/* "in the last 30 days" runs up to today, and "in the next 30 days" from it. */
static uint32_t read_recent(const ergo_question *q, size_t i, ergo_quantity *out)
{
    static const int months[] = {[ERGO_YEAR] = 12, [ERGO_QUARTER] = 3, [ERGO_MONTH] = 1};
    const long spelt = ergo_word_rank(ergo_question_word(q, i + 1), ERGO_WORD_UNDER_TWENTY);
    const long written = spelt ? spelt : digits_at(q, i + 1, 1, 999);
    const int count = written > 0 ? (int)written : 1;
    const ergo_period unit = unit_at(q, i + 1 + (written > 0));
    const bool is_ahead = ergo_says(q, i, "next");
    if (unit == ERGO_SECOND ||
        !(ergo_says(q, i, "past") || ((is_ahead || ergo_says(q, i, "last")) && written > 0)))
        return 0;
    const ergo_value today = q->request.today;
    const ergo_date_parts now = ergo_date_split(today);
    const int shift = is_ahead ? count : -count;
    const ergo_value end =
        unit >= ERGO_WEEK
            ? ergo_date_shift(today, shift * (unit == ERGO_WEEK ? 7 : 1))
            : ergo_date_make(now.year, now.month + shift * months[unit], now.day, ERGO_DAY);
    return set_range(out, is_ahead ? today : end, is_ahead ? end : today, 2 + (written > 0));
}

/* "The last year" of a series, and "the last day of March", are not counted from today. */
static uint32_t read_relative(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const ergo_value today = q->request.today;
    const long day = ergo_word_rank(ergo_question_word(q, i), ERGO_WORD_NEAR_DAY);
    const long which = ergo_word_rank(ergo_question_word(q, i), ERGO_WORD_NEAR_PERIOD);
    const ergo_period unit = unit_at(q, i + 1);
    if (day)
        return set_range(out, ergo_date_shift(today, (int)day - 2),
                         ergo_date_shift(today, (int)day - 2), 1);
    const bool is_to_date =
        ergo_says(q, i, "year") && ergo_says(q, i + 1, "to") && ergo_says(q, i + 2, "date");
    if (is_to_date || ergo_says(q, i, "ytd"))
        return set_range(out, ergo_date_make(ergo_date_split(today).year, 1, 1, ERGO_DAY), today,
                         is_to_date ? 3 : 1);
    if (!which || unit >= ERGO_DAY || ergo_says(q, i - 1, "the"))
        return 0;
    const ergo_value period = ergo_date_shift(ergo_date_truncate(today, unit), (int)which - 2);
    return set_range(out, period, period, 2);
}

/* A month with no year or day. "May" and "march" are other words too. */
static uint32_t read_month(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *word = ergo_question_word(q, i);
    const long month = ergo_word_rank(word, ERGO_WORD_MONTH);
    const size_t next = i + 1 + ergo_says(q, i + 1, "of");
    const bool is_sure = !ergo_word_is(word, ERGO_WORD_DOUBTFUL_MONTH) ||
                         (i && q->words.items[i].capital) ||
                         ergo_says_any(q, i - 1, ERGO_WORD_BEFORE_MONTH);
    if (!month || !is_sure || strspn(ergo_question_word(q, next), "0123456789") ||
        digits_at(q, i - 1, 1, 31) > 0)
        return 0;
    const uint32_t later = read_relative(q, next, out);
    if (!later || out->from.kind != ERGO_NUMBER)
        return set_part(out, "month_name", month, month, 1);
    const ergo_value period = ergo_date_make((int)out->from.digits, (int)month, 1, ERGO_MONTH);
    return set_range(out, period, period, (uint32_t)(next - i) + later);
}

static uint32_t read_weekday(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *word = ergo_question_word(q, i);
    const size_t size = strlen(word) - (*word && word[strlen(word) - 1] == 's');
    const long day = ergo_text_rank(word, size, ERGO_WORD_WEEKDAY);
    const long span = ergo_text_rank(word, size, ERGO_WORD_SPAN_OF_WEEK);
    const bool is_key =
        span == 1 && !word[size] && !ergo_says(q, i - 1, "a") &&
        (ergo_says_any(q, i - 1, ERGO_WORD_BEFORE_KEY) || ergo_says(q, i - 1, "and"));
    if (day)
        return set_part(out, "weekday", day, day, 1);
    return span && !is_key ? set_part(out, "weekday", span == 1 ? 1 : 6, span == 1 ? 5 : 7, 1) : 0;
}

/* "08:30", "5pm", "9:15 am", "noon" */
static uint32_t read_clock(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *word = ergo_question_word(q, i);
    const bool has_minutes = i + 1 < q->words.count &&
                             q->request.question[q->words.items[i].end] == ':' &&
                             q->words.items[i].end + 1 == q->words.items[i + 1].start;
    char *rest;
    long hour = strtol(word, &rest, 10), minute = 0;
    uint32_t count = 1 + has_minutes;
    if (ergo_says(q, i, "noon"))
        hour = 12;
    else if (rest == word || rest > word + 2 || (has_minutes && *rest))
        return 0;
    else if (has_minutes)
        minute = strtol(ergo_question_word(q, i + 1), &rest, 10);
    const bool is_apart = !*rest && ergo_says_any(q, i + count, ERGO_WORD_HALF_OF_DAY);
    const long half =
        ergo_word_rank(is_apart ? ergo_question_word(q, i + count) : rest, ERGO_WORD_HALF_OF_DAY);
    hour = half && hour <= 12 ? hour % 12 + 12 * (half - 1) : hour;
    if ((!half && !has_minutes && !ergo_says(q, i, "noon")) || hour > 23 || minute > 59)
        return 0;
    const ergo_value time = ergo_value_of(ERGO_TIME, 3600 * hour + 60 * minute);
    *out = (ergo_quantity){.from = time,
                           .to = time,
                           .low = (double)time.seconds,
                           .high = (double)time.seconds,
                           .temporal = true};
    return count + is_apart;
}

bool ergo_read_period(const ergo_question *q, uint32_t i, ergo_quantity *out)
{
    static uint32_t (*const readers[])(const ergo_question *, size_t, ergo_quantity *) = {
        read_quarter, read_recent, read_relative, read_month, read_weekday, read_clock};
    uint32_t count = 0;
    for (size_t r = 0; r < ERGO_COUNT(readers) && !count && i < q->words.count; r++)
        count = readers[r](q, i, out);
    out->place = (ergo_place){.first = i, .end = i + count};
    return count > 0;
}
