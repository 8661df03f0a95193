#include "core/question/numbers.h"

#include <math.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/english/numerals.h"
#include "core/english/units.h"
#include "core/question/amounts.h"
#include "core/question/calendar_columns.h"
#include "core/question/periods.h"
#include "core/store/calendar.h"
#include "core/store/literal.h"
#include "core/store/number.h"

static bool opens_range(const ergo_question *q, ergo_place place)
{
    return ergo_says_any(q, place.end, ERGO_WORD_RANGE) ||
           (ergo_says(q, place.first - 1, "between") && ergo_says(q, place.end, "and"));
}

/* "between 5 and 9", "from 5 to 9", "1990-1995" */
static void extend_to_range(const ergo_question *q, ergo_quantity *number)
{
    const uint32_t end = number->place.end;
    const char *gap = q->request.question + q->words.items[end - 1].end;
    const bool dash = *gap == '-' || strncmp(gap, "–", strlen("–")) == 0;
    const bool worded = opens_range(q, number->place);
    ergo_quantity upper;
    if ((!dash && !worded) || !ergo_read_amount(q, end + worded, &upper) ||
        upper.is_date != number->is_date || (dash && upper.high >= 100 && upper.high < number->low))
        return;
    const double scale = ergo_scale_of(ergo_question_word(q, upper.place.end - 1));
    if (number->low * scale <= upper.high && ergo_scale_of(ergo_question_word(q, end - 1)) == 1)
        number->low *= scale;                                               /* "2 to 3 million" */
    if (dash && number->temporal && !number->is_date && upper.high < 100) { /* "1990-95" */
        upper.high += number->low - fmod(number->low, 100);
        upper.low = upper.high += upper.high < number->low ? 100 : 0;
    }
    number->high = fmax(number->low, upper.high);
    number->low = fmin(number->low, upper.low);
    number->place.end = upper.place.end + ergo_says_any(q, upper.place.end, ERGO_WORD_WITH_ENDS);
}

/* "between 9am and 5pm", "Monday to Thursday". "The change from March to June" has two months. */
static void extend_period(const ergo_question *q, ergo_quantity *period)
{
    const bool compares = ergo_words_of(q, ERGO_WORD_DIFFERENCE);
    ergo_quantity upper;
    if (!opens_range(q, period->place) || !ergo_read_period(q, period->place.end + 1, &upper))
        return;
    if (period->part
            ? !compares && upper.part && strcmp(upper.part, period->part) == 0 &&
                  upper.from.digits > period->to.digits
            : !upper.part && upper.from.kind == period->from.kind && upper.high >= period->low) {
        period->to = upper.to;
        period->high = upper.high;
        period->place.end = upper.place.end;
    }
}

/* In "June to August 2002", the first month has the second's year. */
static bool read_months_of_year(const ergo_question *q, ergo_quantity *month)
{
    ergo_quantity upper;
    if (!month->part || strcmp(month->part, "month_name") != 0 || !opens_range(q, month->place) ||
        !ergo_read_amount(q, month->place.end + 1, &upper) || !upper.is_date ||
        upper.low == upper.high)
        return false;
    const long year = (long)upper.low, first = (long)month->from.digits;
    upper.low = ergo_date_value(year - (ergo_date_value(year, first, 0) > upper.low), first, 0);
    upper.place.first = month->place.first;
    *month = upper;
    return true;
}

static ergo_comparator comparative(const ergo_question *q, size_t i, bool temporal)
{
    const ergo_degree degree = ergo_word_degree(ergo_question_word(q, i));
    const bool turns = temporal && degree.dimension == ERGO_DIMENSION_AGE;
    if (!(degree.uses & ERGO_BOUNDS))
        return ERGO_EQUAL;
    return (degree.direction > 0) != turns ? ERGO_ABOVE : ERGO_BELOW;
}

/* "6+", "65 and over", "2007 onwards"; but not "2007 and over 5". */
static bool read_open_end(const ergo_question *q, ergo_quantity *number)
{
    const size_t end = number->place.end, last = end + ergo_says(q, end, "and");
    const char *after = q->request.question + q->words.items[end - 1].end;
    const bool has_plus = *after == '+' && !ergo_is_digit(after[1]);
    const bool goes_on = ergo_says_any(q, last, ERGO_WORD_ONWARDS);
    const bool stands_alone = last > end &&
                              !ergo_read_amount(q, (uint32_t)last + 1, &(ergo_quantity){0}) &&
                              !ergo_says_any(q, last + 1, ERGO_WORD_AFTER_BOUND_OF_OTHER);
    const bool is_upper = stands_alone && ergo_says_any(q, last, ERGO_WORD_AND_DOWN);
    if (!has_plus && !goes_on && !is_upper &&
        !(stands_alone && ergo_says_any(q, last, ERGO_WORD_AND_UP)))
        return false;
    number->hint = is_upper ? ERGO_AT_MOST : ERGO_AT_LEAST;
    number->hint_words = has_plus ? ergo_word_span(end - 1, end) : ergo_word_span(end, last + 1);
    return true;
}

/* "Paid by March 2024", or by the end of it; but not "sorted by 2024 sales". */
static bool read_deadline(const ergo_question *q, ergo_quantity *number)
{
    const size_t first = number->place.first, end = number->place.end;
    const bool says_end = ergo_says(q, first - 1, "of") && ergo_says(q, first - 2, "end");
    const size_t at = first - (!says_end ? 1 : ergo_says(q, first - 3, "the") ? 4 : 3);
    if (!number->temporal || number->part || !ergo_says_any(q, at, ERGO_WORD_DEADLINE) ||
        (end < q->words.count && !says_end && !ergo_is_stop_word(ergo_question_word(q, end))))
        return false;
    number->hint = ERGO_AT_MOST;
    number->hint_words = ergo_word_span(at, first);
    return true;
}

static void read_hint(const ergo_question *q, ergo_quantity *number)
{
    const size_t end = number->place.end;
    for (size_t i = end; i <= end + 1; i++) { /* "90 or more", "90 minutes or less" */
        const ergo_comparator way = comparative(q, i + 1, number->temporal);
        if (ergo_says(q, i, "or") && way != ERGO_EQUAL && !ergo_says(q, i + 2, "than") &&
            !ergo_is_digit(*ergo_question_word(q, i + 2))) {
            number->hint = way == ERGO_ABOVE ? ERGO_AT_LEAST : ERGO_AT_MOST;
            number->hint_words = ergo_word_span(i, i + 2);
            return;
        }
    }
    if (read_open_end(q, number) || read_deadline(q, number))
        return;
    size_t at = (size_t)number->place.first - 1;
    while (ergo_says_any(q, at, ERGO_WORD_INSIDE_BOUND))
        at--;
    if (ergo_says(q, at, "than")) /* "more pages than 300" */
        at -= comparative(q, at - 1, false) == ERGO_EQUAL && at >= 2 ? 2 : 1;
    if (ergo_says_any(q, at, ERGO_WORD_BEFORE_LOWER_BOUND))
        number->hint = ERGO_AT_LEAST;
    else if (ergo_says_any(q, at, ERGO_WORD_BEFORE_UPPER_BOUND))
        number->hint = ERGO_AT_MOST;
    else
        number->hint = comparative(q, at, number->temporal);
    if (number->hint == ERGO_EQUAL)
        return;
    if (ergo_says_any(q, at - 1, ERGO_WORD_NO_OR_NOT) &&
        (number->hint == ERGO_ABOVE || number->hint == ERGO_BELOW)) {
        number->hint = number->hint == ERGO_ABOVE ? ERGO_AT_MOST : ERGO_AT_LEAST;
        at--;
    }
    if (ergo_says(q, at - 1, "or") && ergo_says_any(q, at - 2, ERGO_WORD_AT_A_TIME) &&
        (number->hint == ERGO_ABOVE || number->hint == ERGO_BELOW)) {
        number->hint = number->hint == ERGO_ABOVE ? ERGO_AT_LEAST : ERGO_AT_MOST;
        at -= 2;
    }
    number->hint_words = ergo_word_span(at, number->place.first);
}

static bool is_inside_name(const ergo_question *q, ergo_place place)
{
    const ergo_word_set words = ergo_place_words(place);
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        const ergo_word_set name = ergo_place_words(mention->place);
        const uint32_t start = q->words.items[mention->place.first].start;
        const bool is_code = strcspn(q->request.question + start, " ") >=
                             q->words.items[mention->place.end - 1].end - start; /* "2015-000224" */
        if ((name & words) == words && name != words && (name & q->names || is_code) &&
            mention->candidates.items[0].fit <= ERGO_VARIANT)
            return true;
    }
    return false;
}

/* "the second largest", "the 3rd most", "came fourth"; but not "per second". */
static bool read_place(const ergo_question *q, uint32_t i, ergo_quantity *out)
{
    const double place = (double)ergo_ordinal_of(q->words.items[i].folded);
    *out =
        (ergo_quantity){{.first = i, .end = i + 1}, .low = place, .high = place, .is_place = true};
    return (place > 1 || (place == 1 && *q->words.items[i].folded == '1')) &&
           !ergo_says_any(q, (size_t)i - 1, ERGO_WORD_BEFORE_IDLE_ORDINAL);
}

/* A whole month runs from its day 0 to its day 31. */
static ergo_value exact_date(double rough, bool is_month)
{
    const int year = (int)floor(rough), parts = (int)((rough - floor(rough)) * 512);
    const ergo_value day = ergo_date_make(year, parts / 32, parts % 32, ERGO_DAY);
    return is_month || ergo_date_split(day).month != parts / 32
               ? ergo_date_make(year, parts / 32, 1, ERGO_MONTH)
               : day;
}

static void make_exact(const ergo_question *q, ergo_quantity *number)
{
    const double largest_exact = 0x1p53;
    if (number->low == number->high && number->low >= largest_exact &&
        number->place.end == number->place.first + 1 &&
        ergo_number_parse(ergo_question_word(q, number->place.first), &number->from)) {
        number->to = number->from;
        return;
    }
    if (!number->is_date) {
        number->from = ergo_number_from_double(number->low);
        number->to = ergo_number_from_double(number->high);
        return;
    }
    number->from = exact_date(number->low, false);
    const bool ends_month = (int)((number->high - floor(number->high)) * 512) % 32 == 31;
    number->to = exact_date(number->high, number->from.period == ERGO_MONTH && ends_month);
}

/* "5 in Oslo" is no length, and "pounds" may be money. */
static const char *unit_after(const ergo_question *q, ergo_place place)
{
    const char *word = ergo_question_word(q, place.end);
    const bool is_doubtful = ergo_is_stop_word(word) || ergo_word_is(word, ERGO_WORD_DOUBTFUL_UNIT);
    return !is_doubtful && ergo_unit_named(word, strlen(word)) ? word : NULL;
}

/* "An hour and a half" */
static void add_half(const ergo_question *q, ergo_quantity *number)
{
    const size_t end = number->place.end;
    if (number->low == number->high && !number->temporal && unit_after(q, number->place) &&
        ergo_says(q, end + 1, "and") && ergo_says(q, end + 2, "a") && ergo_says(q, end + 3, "half"))
        number->low = number->high += 0.5;
}

/* "25%", "25 percent", "25 per cent" */
static void read_percentage(const ergo_question *q, ergo_quantity *number)
{
    const uint32_t end = number->place.end;
    const char *after = q->request.question + q->words.items[end - 1].end;
    const uint32_t words = ergo_says(q, end, "percent") || ergo_says(q, end, "pct")    ? 1
                           : ergo_says(q, end, "per") && ergo_says(q, end + 1, "cent") ? 2
                                                                                       : 0;
    number->is_percentage = words || after[*after == ' '] == '%';
    number->place.end += words;
}

/* "Last year's", "May's" and "2024's" name periods too; but "the 1990's" is a decade. */
static void drop_possessives(ergo_arena *arena, ergo_question *q)
{
    for (ergo_word *word = q->words.items; word < q->words.items + q->words.count; word++) {
        if (!ergo_ends_in(word->folded, "'s") || ergo_ends_in(word->folded, "0's"))
            continue;
        const char *bare = ergo_arena_text(arena, word->folded, strlen(word->folded) - 2);
        if (ergo_is_digit(*bare) || ergo_word_is(bare, ERGO_WORD_MONTH) ||
            ergo_word_is(bare, ERGO_WORD_WEEKDAY) || ergo_word_is(bare, ERGO_WORD_NEAR_DAY) ||
            ergo_word_is(bare, ERGO_WORD_CALENDAR_UNIT))
            word->folded = bare;
    }
}

void ergo_find_numbers(ergo_arena *arena, ergo_question *q)
{
    drop_possessives(arena, q);
    for (uint32_t i = 0; i < q->words.count && q->numbers.count < ERGO_MAX_NUMBERS;) {
        ergo_quantity number = {0};
        if (ergo_is_doubtful_date(q, i)) {
            i += 3;
            continue;
        }
        const bool opens_period = ergo_read_period(q, i, &number);
        const bool is_period = opens_period && !read_months_of_year(q, &number);
        const bool found =
            opens_period || ergo_read_amount(q, i, &number) || read_place(q, i, &number);
        if (!found || is_inside_name(q, number.place)) {
            i++;
            continue;
        }
        if (is_period)
            extend_period(q, &number);
        else if (!number.is_place)
            extend_to_range(q, &number);
        if (!number.temporal && !number.is_place)
            read_percentage(q, &number);
        if (!number.is_place)
            read_hint(q, &number);
        if (!is_period) {
            add_half(q, &number);
            make_exact(q, &number);
        }
        if (!is_period && !number.is_date && !number.is_place)
            number.unit = unit_after(q, number.place);
        ERGO_PUSH(arena, &q->numbers, number);
        i = number.place.end;
    }
    ergo_fit_calendar_columns(arena, q);
}
