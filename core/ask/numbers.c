/* Numbers, dates and ranges in a question, with the comparison that the words around them hint. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ask/question.h"
#include "core/base/utf8.h"
#include "core/graph/literal.h"

static bool word_in(const ergo_question *q, size_t i, const char *list)
{
    return ergo_word_in(ergo_question_word(q, i), list);
}

/* The word's place in a list, counted from 1, or 0. */
static long rank_in(const char *word, const char *list)
{
    long rank = 1;
    for (const char *at = list; *at && *word; rank++) {
        const size_t size = strcspn(at, " ");
        if (strncmp(at, word, size) == 0 && !word[size])
            return rank;
        at += size + (at[size] != '\0');
    }
    return 0;
}

static long month_of(const char *word)
{
    return rank_in(word, "january february march april may june july august september october "
                         "november december");
}

/* Digits with any thousands separators; *suffix is what follows them. */
static bool read_digits(const char *word, double *value, const char **suffix)
{
    char digits[ERGO_NUMBER_BYTES] = "";
    size_t size = 0;
    for (; size + 1 < sizeof digits && (ergo_is_digit(*word) || *word == '.' || *word == ',');
         word++)
        if (*word != ',')
            digits[size++] = *word;
        else if (strspn(word + 1, "0123456789") != 3)
            digits[size++] = '.'; /* A decimal comma. */
    *suffix = word;
    return ergo_parse_number(digits, value) && !ergo_is_digit(*word);
}

static long whole_number(const char *word, long least, long most)
{
    double value;
    const char *suffix;
    const bool fits = read_digits(word, &value, &suffix) && value == floor(value) &&
                      value >= (double)least && value <= (double)most;
    return fits && (!*suffix || ergo_word_in(suffix, "st nd rd th")) ? (long)value : 0;
}

/* "2001-05-17", "17 May 2001", "May 17, 2001", "May 2001". Returns the words read. */
static uint32_t read_date(const ergo_question *q, size_t i, ergo_number *out)
{
    const char *a = ergo_question_word(q, i), *b = ergo_question_word(q, i + 1),
               *c = ergo_question_word(q, i + 2);
    const char *text = q->request.question;
    const ergo_word *words = q->words.items + i;
    long year = whole_number(c, 1000, 2999), month = month_of(a), day = whole_number(b, 1, 31);
    uint32_t count = 3;
    if (strlen(a) == 4 && strlen(b) == 2 && text[words[0].end] == '-' &&
        text[words[1].end] == '-') {
        year = whole_number(a, 1, 9999);
        month = whole_number(b, 1, 12);
        day = whole_number(c, 1, 31);
    } else if (month_of(b)) {
        month = month_of(b);
        day = whole_number(a, 1, 31);
    } else if (!day) {
        year = whole_number(b, 1000, 2999);
        count = 2;
    }
    if (!year || !month || (!day && count == 3))
        return 0;
    out->low = ergo_date_value(year, month, day);
    out->high = ergo_date_value(year, month, day ? day : 31);
    out->is_date = out->temporal = true;
    return count;
}

static double scale_of(const char *word)
{
    const long rank = rank_in(word, "hundred thousand million billion trillion");
    return rank == 1 ? 100 : pow(1000, (double)ERGO_MAX(rank - 1, 0));
}

static uint32_t read_number_words(const ergo_question *q, size_t i, double *value)
{
    static const char small[] = "one two three four five six seven eight nine ten eleven twelve "
                                "thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const char *word = ergo_question_word(q, i), *next = ergo_question_word(q, i + 1);
    const long tens = rank_in(word, "ten twenty thirty forty fifty sixty seventy eighty ninety");
    const long units = tens > 1 && rank_in(next, small) < 10 ? rank_in(next, small) : 0;
    *value = (double)(tens ? 10 * tens + units : rank_in(word, small));
    if (strcmp(word, "a") == 0 && scale_of(next) > 1)
        *value = 1;
    else if (*value == 1 && scale_of(next) == 1 && !word_in(q, i - 1, "than least most over under"))
        return 0; /* "which one" */
    return *value > 0 ? 1 + (units > 0) : 0;
}

static uint32_t read_amount(const ergo_question *q, size_t i, ergo_number *out)
{
    const char *suffix = "";
    const ergo_word *word = &q->words.items[i];
    uint32_t count =
        read_digits(word->folded, &out->low, &suffix) ? 1 : read_number_words(q, i, &out->low);
    if (!count || (ergo_is_digit(*word->folded) && ergo_word_in(suffix, "st nd rd th")))
        return 0;
    const char *before = q->request.question + word->start;
    if (word->start && before[-1] == '-' && (word->start == 1 || before[-2] == ' '))
        out->low = -out->low;
    if (ergo_word_in(suffix, "s 's") && fmod(out->low, 10) == 0) { /* "the 1990s", "the 80s" */
        out->low += out->low >= 100 ? 0 : out->low >= 30 ? 1900 : 2000;
        out->high = out->low + 9;
        out->temporal = true;
        return 1;
    }
    out->temporal = strspn(word->folded, "0123456789") == 4 && out->low >= 1000 && out->low <= 2100;
    out->low *= strcmp(suffix, "k") == 0 ? 1e3 : strcmp(suffix, "bn") == 0 ? 1e9 : 1;
    for (; scale_of(ergo_question_word(q, i + count)) > 1; count++)
        out->low *= scale_of(ergo_question_word(q, i + count));
    out->high = out->low;
    return isfinite(out->low) ? count : 0;
}

static bool read_value(const ergo_question *q, uint32_t i, ergo_number *out)
{
    *out = (ergo_number){0};
    uint32_t count = i < q->words.count ? read_date(q, i, out) : 0;
    if (!count && i < q->words.count)
        count = read_amount(q, i, out);
    out->place = (ergo_place){.first = i, .end = i + count};
    return count > 0;
}

/* "between 5 and 9", "from 5 to 9", "1990-1995" */
static void extend_to_range(const ergo_question *q, ergo_number *number)
{
    const uint32_t end = number->place.end;
    const char *gap = q->request.question + q->words.items[end - 1].end;
    const bool dash = *gap == '-' || strncmp(gap, "–", strlen("–")) == 0;
    const bool worded = word_in(q, end, "to through") ||
                        (word_in(q, number->place.first - 1, "between") && word_in(q, end, "and"));
    ergo_number upper;
    if ((!dash && !worded) || !read_value(q, end + worded, &upper) ||
        upper.is_date != number->is_date)
        return;
    const double scale = scale_of(ergo_question_word(q, upper.place.end - 1));
    if (number->low * scale <= upper.high && scale_of(ergo_question_word(q, end - 1)) == 1)
        number->low *= scale; /* "2 to 3 million" */
    number->high = fmax(number->low, upper.high);
    number->low = fmin(number->low, upper.low);
    number->place.end = upper.place.end;
}

static ergo_comparator comparative(const ergo_question *q, size_t i, bool temporal)
{
    if (word_in(q, i, "older younger"))
        return word_in(q, i, "older") == temporal ? ERGO_BELOW : ERGO_ABOVE;
    if (word_in(q, i,
                "less fewer lower smaller shorter earlier cheaper lighter slower narrower "
                "shallower worse under below before prior pre within"))
        return ERGO_BELOW;
    if (word_in(q, i,
                "more greater higher larger bigger longer later newer taller heavier faster "
                "wider deeper better over above after exceed exceeds exceeding exceeded "
                "beyond past post"))
        return ERGO_ABOVE;
    return ERGO_EQUAL;
}

static void read_hint(const ergo_question *q, ergo_number *number)
{
    const size_t end = number->place.end;
    for (size_t i = end; i <= end + 1; i++) { /* "90 or more", "90 minutes or less" */
        const ergo_comparator way = comparative(q, i + 1, number->temporal);
        if (word_in(q, i, "or") && way != ERGO_EQUAL && !word_in(q, i + 2, "than")) {
            number->hint = way == ERGO_ABOVE ? ERGO_AT_LEAST : ERGO_AT_MOST;
            number->hint_words = ergo_word_span(i, i + 2);
            return;
        }
    }
    size_t at = (size_t)number->place.first - 1;
    while (word_in(q, at, "the year of to"))
        at--;
    if (word_in(q, at, "than")) /* "more pages than 300" */
        at -= comparative(q, at - 1, false) == ERGO_EQUAL && at >= 2 ? 2 : 1;
    if (word_in(q, at, "least since"))
        number->hint = ERGO_AT_LEAST;
    else if (word_in(q, at, "most up until"))
        number->hint = ERGO_AT_MOST;
    else
        number->hint = comparative(q, at, number->temporal);
    if (number->hint == ERGO_EQUAL)
        return;
    if (word_in(q, at - 1, "no not") &&
        (number->hint == ERGO_ABOVE || number->hint == ERGO_BELOW)) {
        number->hint = number->hint == ERGO_ABOVE ? ERGO_AT_MOST : ERGO_AT_LEAST;
        at--;
    }
    number->hint_words = ergo_word_span(at, number->place.first);
}

static bool is_inside_name(const ergo_question *q, ergo_place place)
{
    const ergo_word_set words = ergo_place_words(place);
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        const ergo_word_set name = ergo_place_words(mention->place);
        if ((name & words) == words && name != words && name & q->names &&
            mention->candidates.items[0].fit <= ERGO_VARIANT)
            return true;
    }
    return false;
}

void ergo_find_numbers(ergo_arena *arena, ergo_question *q)
{
    for (uint32_t i = 0; i < q->words.count && q->numbers.count < ERGO_MAX_NUMBERS;) {
        ergo_number number;
        if (!read_value(q, i, &number) || is_inside_name(q, number.place)) {
            i++;
            continue;
        }
        extend_to_range(q, &number);
        read_hint(q, &number);
        ERGO_PUSH(arena, &q->numbers, number);
        i = number.place.end;
    }
}
