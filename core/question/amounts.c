/* One number, date or period, as a question may write it. */
#include "core/question/amounts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/numerals.h"
#include "core/english/units.h"
#include "core/store/literal.h"
#include "core/store/number.h"
#include "core/store/spellings.h"

static long month_of(const char *word)
{
    return ergo_month_of(word, strlen(word));
}

/* Digits with any thousands separators; *suffix is what follows them. "1,500" is English, and
 * "1,5" and "1.500,5" have decimal commas. */
static bool read_digits(const char *word, double *value, const char **suffix)
{
    char digits[ERGO_NUMBER_BYTES] = "";
    const size_t size = strspn(word, "0123456789.,");
    ergo_amount amount;
    *suffix = word + size;
    if (size >= sizeof digits)
        return false;
    memcpy(digits, word, size);
    if (ergo_spelt_amount(digits, ERGO_POINT, &amount) ||
        ergo_spelt_amount(digits, ERGO_COMMA, &amount)) {
        *value = ergo_number_to_double(amount.number);
        return true;
    }
    size_t kept = 0; /* "1,50,000" and "1500,000" */
    for (size_t i = 0; i <= size; i++)
        if (digits[i] != ',')
            digits[kept++] = digits[i];
    return size > 4 && word[size - 4] == ',' && ergo_parse_number(digits, value);
}

/* The question's own text just before a word, and just after it. */
static bool follows(const ergo_question *q, size_t i, const char *text)
{
    const size_t start = q->words.items[i].start, size = strlen(text);
    return start >= size && strncmp(q->request.question + start - size, text, size) == 0;
}

static char mark_after(const ergo_question *q, size_t i)
{
    const bool joined =
        i + 1 < q->words.count && q->words.items[i].end + 1 == q->words.items[i + 1].start;
    return (char)(joined ? q->request.question[q->words.items[i].end] : '\0');
}

static long whole_number(const char *word, long least, long most)
{
    double value;
    const char *suffix;
    const bool fits = read_digits(word, &value, &suffix) && value == floor(value) &&
                      value >= (double)least && value <= (double)most;
    return fits && (!*suffix || ergo_word_is(suffix, ERGO_WORD_ORDINAL_ENDING)) ? (long)value : 0;
}

long ergo_ordinal_of(const char *word)
{
    const long rank = ergo_word_rank(word, ERGO_WORD_ORDINAL);
    return rank || !word[strspn(word, "0123456789")] ? rank : whole_number(word, 1, 31);
}

static uint32_t set_date(ergo_quantity *out, long year, long month, long day, uint32_t count)
{
    if (!year || !month)
        return 0;
    out->low = ergo_date_value(year, month, day);
    out->high = ergo_date_value(year, month, day ? day : 31);
    out->is_date = out->temporal = true;
    return count;
}

/* "2001-05-17", "17/05/2001", "17.05.2001", "17-May-2001". One that reads in two ways, such as
 * "01/02/2001", is left for the question to be refused. Returns the words read. */
static uint32_t read_joined_date(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char mark = mark_after(q, i);
    const uint32_t count = mark && strchr("/-", mark) && mark_after(q, i + 1) == mark ? 3 : 1;
    const size_t start = q->words.items[i].start, size = q->words.items[i + count - 1].end - start;
    char text[ERGO_VALUE_BYTES] = "", month_first[ERGO_VALUE_BYTES] = "",
         day_first[ERGO_VALUE_BYTES] = "";
    bool short_year;
    memcpy(text, q->request.question + start, size < sizeof text ? size : 0);
    const char *iso =
        ergo_spelt_date(text, ERGO_MONTH_FIRST, month_first, &short_year) ? month_first : day_first;
    const bool differs = ergo_spelt_date(text, ERGO_DAY_FIRST, day_first, &short_year) &&
                         strcmp(iso, day_first) != 0;
    if (differs || strlen(iso) != 10)
        return 0;
    return set_date(out, strtol(iso, NULL, 10), strtol(iso + 5, NULL, 10),
                    strtol(iso + 8, NULL, 10), count);
}

/* "17 May 2001", "the 17th of May 2001", "May 17, 2001", "May 2001", "May of 2001", "2001-05". */
static uint32_t read_date(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *a = ergo_question_word(q, i), *b = ergo_question_word(q, i + 1);
    const uint32_t joined = read_joined_date(q, i, out), of = strcmp(b, "of") == 0;
    const char *second = ergo_question_word(q, i + 1 + of);
    const long year = whole_number(ergo_question_word(q, i + 2 + of), 1000, 2999);
    if (joined)
        return joined;
    if (month_of(second)) {
        const long day = ERGO_MAX(whole_number(a, 1, 31), ergo_ordinal_of(a));
        return day ? set_date(out, year, month_of(second), day, 3 + of) : 0;
    }
    if (month_of(a)) {
        const long day = ERGO_MAX(whole_number(second, 1, 31), ergo_ordinal_of(second));
        return day ? set_date(out, year, month_of(a), day, 3 + of)
                   : set_date(out, whole_number(second, 1000, 2999), month_of(a), 0, 2 + of);
    }
    /* "2010-11" is two years. */
    const long first = whole_number(a, 1000, 2999), month = whole_number(b, 1, 12);
    const bool is_month = mark_after(q, i) == '-' && strlen(a) == 4 && strlen(b) == 2 &&
                          month != first % 100 + 1 && mark_after(q, i + 1) != '-';
    return is_month ? set_date(out, first, month, 0, 2) : 0;
}

/* "17", "17 May" or "May 17". *month stays as it is if none is named. */
static uint32_t read_day(const ergo_question *q, size_t i, long *month, long *day)
{
    const long before = month_of(ergo_question_word(q, i));
    const long after = before ? 0 : month_of(ergo_question_word(q, i + 1));
    *day = whole_number(ergo_question_word(q, i + (before != 0)), 1, 31);
    *month = before || after ? before + after : *month;
    return !*day ? 0 : before || after ? 2 : 1;
}

/* "26 to 31 May 2025", "between May 26 and June 1, 2025": two days that share a year. */
static uint32_t read_days(const ergo_question *q, size_t i, ergo_quantity *out)
{
    long month = 0, day, last_month, last_day;
    const uint32_t first = read_day(q, i, &month, &day);
    const bool goes_on = ergo_says_any(q, i + first, ERGO_WORD_RANGE) ||
                         (ergo_says(q, i - 1, "between") && ergo_says(q, i + first, "and"));
    last_month = month;
    const uint32_t last = first && goes_on ? read_day(q, i + first + 1, &last_month, &last_day) : 0;
    const long year = whole_number(ergo_question_word(q, i + first + 1 + last), 1000, 2999);
    if (!last || !set_date(out, year, last_month, last_day, 1))
        return 0;
    month = month ? month : last_month;
    out->low = ergo_date_value(year - (month > last_month), month, day);
    return out->low < out->high ? first + last + 2 : 0;
}

/* "the 1990s", "the 80s", "the nineties", "the 1800s", "the 19th century". */
static uint32_t read_period(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *word = ergo_question_word(q, i), *suffix;
    const long named = ergo_word_rank(word, ERGO_WORD_DECADE);
    const bool twenty_first = strcmp(word, "twenty") == 0 && ergo_says(q, i + 1, "first");
    const long century = twenty_first ? 21 : ergo_ordinal_of(word);
    double years = 10;
    uint32_t count = 1;
    if (century && ergo_says(q, i + 1 + twenty_first, "century")) {
        out->low = 100 * (double)(century - 1);
        years = 100;
        count = 2 + twenty_first;
    } else if (named) {
        out->low = 10 * (double)(named + 1);
    } else if (!read_digits(word, &out->low, &suffix) ||
               !ergo_word_is(suffix, ERGO_WORD_S_ENDING) || fmod(out->low, 10) != 0 ||
               (out->low < 100 && ergo_says_any(q, i - 1, ERGO_WORD_BEFORE_AGE_GROUP))) {
        return 0;
    } else if (out->low >= 1000 && out->low < 1900 && fmod(out->low, 100) == 0) {
        years = 100;
    }
    /* "In their thirties" is an age. */
    out->temporal =
        out->low >= 100 || years == 100 || !ergo_says_any(q, i - 1, ERGO_WORD_PERSONAL_POSSESSIVE);
    if (out->low < 100 && years == 10 && out->temporal)
        out->low += out->low >= 30 || named ? 1900 : 2000;
    out->high = out->low + years - 1;
    return count;
}

/* "5k", "2bn", "3M", "$3m"; but "3m" may be metres. */
static double suffix_scale(const ergo_question *q, size_t i, const char *suffix)
{
    const bool is_money = follows(q, i, "$") || follows(q, i, "€") || follows(q, i, "£");
    const bool is_capital = q->request.question[q->words.items[i].end - 1] <= 'Z';
    if (ergo_word_is(suffix, ERGO_WORD_SCALE_LETTER) && (is_money || is_capital))
        return *suffix == 'm' ? 1e6 : 1e9;
    return strcmp(suffix, "k") == 0 ? 1e3 : ergo_scale_of(suffix);
}

static bool is_negative(const ergo_question *q, size_t i)
{
    static const char *const signs[] = {" -", " -$", " -€", " -£", "$-", "−"};
    for (size_t s = 0; s < ERGO_COUNT(signs); s++)
        if (follows(q, i, signs[s]))
            return true;
    const size_t start = q->words.items[i].start;
    for (ergo_listed_word minus = {0};
         follows(q, i, " ") && ergo_next_word(ERGO_WORD_MINUS, &minus);)
        if (start > minus.size &&
            strncmp(q->request.question + start - 1 - minus.size, minus.text, minus.size) == 0)
            return true;
    return start == 1 && follows(q, i, "-");
}

/* 1.1 million is 1100000, and not the double that is next to it. */
static double tidy(double value)
{
    char text[ERGO_NUMBER_BYTES];
    snprintf(text, sizeof text, "%.15g", value);
    return strtod(text, NULL);
}

static uint32_t read_number(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *word = ergo_question_word(q, i), *suffix = "";
    const bool in_digits = ergo_is_digit(*word);
    double value, rest;
    uint32_t count =
        in_digits ? read_digits(word, &value, &suffix) : ergo_read_numeral(&q->words, i, &value);
    if (!count || ergo_word_is(suffix, ERGO_WORD_ORDINAL_ENDING))
        return 0;
    const size_t digits = strspn(word, "0123456789");
    if (in_digits && follows(q, i, " .") && word + digits == suffix)
        value /= pow(10, (double)digits); /* ".5" */
    const uint32_t tail = value >= 17 && value <= 20 && !in_digits && count == 1
                              ? ergo_read_under_hundred(&q->words, i + 1, &rest)
                              : 0;
    if (tail && rest >= 10) { /* "nineteen eighty-four" */
        value = 100 * value + rest;
        count += tail;
    }
    const double plain = value;
    count += ergo_read_fraction(&q->words, i + count, &value);
    value *= suffix_scale(q, i, suffix);
    count += ergo_read_scales(&q->words, i + count, &value);
    out->temporal = value >= 1000 && value <= 2100 && value == plain && (digits == 4 || tail);
    value = value == plain ? value : tidy(value);
    out->low = out->high = is_negative(q, i) ? -value : value;
    return isfinite(value) ? count : 0;
}

static bool is_one_unit(const ergo_question *q, size_t i)
{
    const char *word = ergo_question_word(q, i + 1);
    return (ergo_says(q, i, "a") || ergo_says(q, i, "an")) && strlen(word) > 2 &&
           ergo_unit_named(word, strlen(word));
}

/* A bound with no numeral: "over an hour", "less than half", "at least double", "under a tenth". */
static uint32_t read_implied(const ergo_question *q, size_t i, ergo_quantity *out)
{
    const char *next = ergo_question_word(q, i + 1);
    const long multiple = ergo_word_rank(ergo_question_word(q, i), ERGO_WORD_MULTIPLE);
    const long parts = strcmp(next, "quarter") == 0 ? 4 : ergo_word_rank(next, ERGO_WORD_ORDINAL);
    const bool is_half = ergo_says(q, i, "half"), is_share = ergo_says(q, i, "a") && parts > 2;
    const bool is_bound =
        ergo_says_any(q, i - 1, ERGO_WORD_BEFORE_QUANTITY) || ergo_says(q, i - 1, "within");
    if (!is_bound || !(is_half || is_share || multiple || is_one_unit(q, i)))
        return 0;
    out->low = out->high = is_half ? 0.5 : is_share ? 1 / (double)parts : (double)multiple + 1;
    return is_share || (is_half && is_one_unit(q, i + 1)) ? 2 : 1;
}

bool ergo_read_amount(const ergo_question *q, uint32_t i, ergo_quantity *out)
{
    static uint32_t (*const readers[])(const ergo_question *, size_t, ergo_quantity *) = {
        read_days, read_date, read_period, read_number, read_implied};
    uint32_t count = 0;
    for (size_t r = 0; r < ERGO_COUNT(readers) && !count && i < q->words.count; r++) {
        *out = (ergo_quantity){0};
        count = readers[r](q, i, out);
    }
    out->place = (ergo_place){.first = i, .end = i + count};
    return count > 0;
}

bool ergo_is_doubtful_date(const ergo_question *q, uint32_t i)
{
    ergo_quantity date;
    return mark_after(q, i) == '/' && mark_after(q, i + 1) == '/' && !read_joined_date(q, i, &date);
}
