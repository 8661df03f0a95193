#include "core/logic/numerals.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/utf8.h"
#include "core/english/units.h"

enum { MAX_DIGITS = 12 };

const char *ergo_unit_convert(const char *unit, double *value)
{
    const ergo_unit_of_measure *known = ergo_unit_named(unit, strlen(unit));

    /* Items are no units of anything else, and the "s" of "65s" is no second. */
    if (!known || known->dimension == ERGO_DIMENSION_QUANTITY || strcmp(unit, "s") == 0)
        return unit;
    /* A month is no fixed number of days. */
    const bool years = strcmp(known->symbol, "years") == 0;
    const bool months = years || strcmp(known->symbol, "months") == 0;
    *value *= years ? 12 : months ? 1 : strtod(known->size, NULL);
    return months ? "months" : known->base;
}

/* The number at the start of "1,200.5kg", and what follows it. NULL if there is none. */
static const char *read_digits(const char *text, double *value)
{
    char digits[MAX_DIGITS + 1];
    size_t n = 0;
    for (; ergo_is_digit(*text) || (n && (*text == ',' || *text == '.')); text++) {
        if (n == MAX_DIGITS || (*text == ',' && strspn(text + 1, "0123456789") != 3))
            return NULL;
        if (*text != ',')
            digits[n++] = *text;
    }
    digits[n] = 0;
    char *end;
    *value = strtod(digits, &end);
    return n && !*end ? text : NULL;
}

static bool read_letters(const char *text, double *value)
{
    const long small = ergo_word_rank(text, ERGO_WORD_UNDER_TWENTY);
    *value = (double)(small ? small : 10 * ergo_word_rank(text, ERGO_WORD_TENS));
    return *value > 0 || strcmp(text, "zero") == 0;
}

bool ergo_is_numeral(const ergo_lexeme *word)
{
    double value;
    return read_digits(word->text, &value) || read_letters(word->text, &value);
}

/* The words that are left, and the lexeme that is being made of the first `taken`. */
typedef struct {
    const ergo_lexeme *words;
    size_t count, taken;
    ergo_lexeme number;
} cursor;

static const char *ahead(const cursor *at, size_t skip)
{
    return at->taken + skip < at->count ? at->words[at->taken + skip].text : "";
}

static bool take(cursor *at, const char *text)
{
    const bool found = strcmp(ahead(at, 0), text) == 0;
    at->taken += found;
    return found;
}

static void take_more_letters(cursor *at)
{
    double *value = &at->number.value, more;
    if (*value >= 20 && read_letters(ahead(at, 0), &more) && more < 10) {
        *value += more;
        at->taken++;
    }
    for (long scale; (scale = ergo_word_rank(ahead(at, 0), ERGO_WORD_SCALE)) && *value < 1e6;) {
        *value *= scale == 1 ? 100 : pow(1000, (double)(scale - 1));
        at->taken++;
    }
}

static void take_half(cursor *at)
{
    if (strcmp(ahead(at, 0), "and") == 0 && strcmp(ahead(at, 1), "a") == 0 &&
        strcmp(ahead(at, 2), "half") == 0) {
        at->number.value += 0.5;
        at->taken += 3;
    }
}

/* For the "hours and 50 minutes" after a number, add the smaller part to it and return how many
 * words that part has. Else 0. */
static size_t add_smaller_unit(cursor *at)
{
    const size_t joined = strcmp(ahead(at, 1), "and") == 0;
    const char *large = ahead(at, 0), *small = ahead(at, joined + 2), *digits;
    double large_size = 1, small_size = 1, more;
    const char *base = ergo_unit_convert(large, &large_size),
               *other = ergo_unit_convert(small, &small_size);
    if (!at->number.is_number || at->number.unit || base == large || other == small ||
        strcmp(base, other) != 0 ||
        !(((digits = read_digits(ahead(at, joined + 1), &more)) && !*digits) ||
          read_letters(ahead(at, joined + 1), &more)) ||
        more * small_size >= large_size)
        return 0;
    at->number.value += more * small_size / large_size;
    return joined + 2;
}

static void take_clock(cursor *at, const char *suffix)
{
    double minutes = 0, hour = at->number.value;
    const bool colon = strcmp(ahead(at, 0), ":") == 0 && ergo_is_digit(*ahead(at, 1));
    if (colon) {
        suffix = read_digits(ahead(at, 1), &minutes);
        at->taken += 2;
    }
    const bool in_parts = strcmp(ahead(at, 1), "m") == 0;
    if (suffix && !*suffix && in_parts && (take(at, "a") || take(at, "p")))
        suffix = *at->words[at->taken++ - 1].text == 'a' ? "am" : "pm";
    else if (suffix && !*suffix && (take(at, "am") || take(at, "pm")))
        suffix = at->words[at->taken - 1].text;
    const bool half = suffix && (strcmp(suffix, "am") == 0 || strcmp(suffix, "pm") == 0);
    if (half)
        hour = fmod(hour, 12) + (*suffix == 'p' ? 12 : 0);
    if (half || colon) {
        at->number.is_number = hour == floor(hour);
        at->number.value = 60 * hour + minutes;
        at->number.unit = ERGO_UNIT_CLOCK;
    }
}

static long month_at(const cursor *at, size_t skip)
{
    const long month = ergo_word_rank(ahead(at, skip), ERGO_WORD_MONTH);
    return month && at->words[at->taken + skip].capital ? month : 0;
}

static void take_date(cursor *at, long month)
{
    const size_t of = strcmp(ahead(at, 0), "of") == 0;
    if (!month && (month = month_at(at, of)))
        at->taken += of + 1;
    if (month) {
        at->number.is_number = at->number.value <= 31;
        at->number.ordinal = 0;
        at->number.value += 100 * (double)month;
        at->number.unit = ERGO_UNIT_DATE;
    }
}

static bool take_number(cursor *at)
{
    ergo_lexeme *number = &at->number;
    const long month = ergo_is_digit(*ahead(at, 1)) ? month_at(at, 0) : 0;
    at->taken += month > 0;
    if (take(at, "$") || take(at, "€") || take(at, "£"))
        number->unit = at->words[at->taken - 1].text;
    const char *suffix = read_digits(ahead(at, 0), &number->value);
    if (!suffix && !read_letters(ahead(at, 0), &number->value))
        return false;
    at->taken++;
    number->is_number = true;
    if (suffix && ergo_word_is(suffix, ERGO_WORD_ORDINAL_ENDING)) {
        number->ordinal = (long)number->value;
        number->is_number = false;
        suffix = "";
    }
    take_half(at);
    take_more_letters(at);
    take_clock(at, suffix ? suffix : "");
    take_date(at, month);
    double scaled = 1;
    if (suffix && *suffix && !number->unit && ergo_unit_convert(suffix, &scaled) != suffix)
        number->unit = suffix;
    else if (suffix && *suffix && !(number->unit && strcmp(number->unit, ERGO_UNIT_CLOCK) == 0))
        return false;
    if (strcmp(ahead(at, 0), "degrees") == 0 && strlen(ahead(at, 1)) == 1 &&
        strchr("cf", *ahead(at, 1))) {
        number->unit = *ahead(at, 1) == 'c' ? "degree" : "°f";
        at->taken += 2;
    }
    if (take(at, "%") || (strcmp(ahead(at, 1), "cent") == 0 && take(at, "per") && take(at, "cent")))
        number->unit = "%";
    return number->is_number || number->ordinal;
}

size_t ergo_numerals_join(ergo_arena *arena, ergo_lexeme *words, size_t count)
{
    size_t n = 0;
    for (size_t i = 0; i < count;) {
        cursor at = {words + i, count - i, 0, words[i]};
        if (!take_number(&at)) {
            at = (cursor){.taken = 1, .number = words[i]};
            at.number.ordinal = ergo_word_rank(words[i].text, ERGO_WORD_ORDINAL);
            /* "within an hour" */
            const char *next = i + 1 < count ? words[i + 1].text : "";
            if (n && ergo_word_is(words[i].text, ERGO_WORD_A_OR_AN) &&
                ergo_word_is(words[n - 1].text, ERGO_WORD_BEFORE_ONE_UNIT) &&
                ergo_unit_convert(next, &(double){1}) != next) {
                at.number.is_number = true;
                at.number.value = 1;
            }
            if (ergo_lexeme_is(&words[i], "noon")) {
                at.number.is_number = true;
                at.number.value = 12 * 60;
                at.number.unit = ERGO_UNIT_CLOCK;
            }
        }
        for (size_t k = 1; k < at.taken; k++) {
            const ergo_lexeme *part = &words[i + k];
            at.number.written =
                ergo_arena_format(arena, "%s%s%s", at.number.written,
                                  part->start > at.number.end ? " " : "", part->written);
            at.number.text = ergo_arena_format(arena, "%s%s", at.number.text, part->text);
            at.number.end = part->end;
        }
        const size_t smaller = add_smaller_unit(&at);
        i += at.taken;
        if (smaller) {
            words[i].written = ergo_phrase_written(arena, words + i, smaller + 1);
            words[i].end = words[i + smaller].end;
            words[i + smaller] = words[i];
            i += smaller;
        }
        words[n++] = at.number;
    }
    return n;
}
