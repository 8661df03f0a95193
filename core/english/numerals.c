#include "core/english/numerals.h"

#include <math.h>
#include <strings.h>

static bool says(const ergo_words *words, size_t i, const char *word)
{
    return ergo_word_equals(ergo_word_at(words, i), word);
}

static bool is_in(const ergo_words *words, size_t i, ergo_word_class class)
{
    return ergo_word_is(ergo_word_at(words, i), class);
}

/* The rank of a name that is whole, or cut to three letters. */
static long name_rank(const char *text, size_t size, ergo_word_class class)
{
    long rank = 1;
    for (ergo_listed_word name = {0}; ergo_next_word(class, &name); rank++)
        if ((size == 3 || size == name.size) && strncasecmp(text, name.text, size) == 0)
            return rank;
    return 0;
}

long ergo_month_of(const char *text, size_t size)
{
    const bool is_sept = size == 4 && strncasecmp(text, "sept", size) == 0;
    return name_rank(text, size - is_sept, ERGO_WORD_MONTH);
}

long ergo_weekday_of(const char *text, size_t size)
{
    return name_rank(text, size, ERGO_WORD_WEEKDAY);
}

double ergo_scale_of(const char *word)
{
    const long rank = ergo_word_rank(word, ERGO_WORD_SCALE);
    if (ergo_word_equals(word, "dozen"))
        return 12;
    if (ergo_word_is(word, ERGO_WORD_SHORT_SCALE))
        return *word == 'b' ? 1e9 : 1e6;
    return rank == 1 ? 100 : pow(1000, (double)ERGO_MAX(rank - 1, 0));
}

uint32_t ergo_read_under_hundred(const ergo_words *words, size_t i, double *value)
{
    const char *word = ergo_word_at(words, i), *next = ergo_word_at(words, i + 1);
    const long tens = ergo_word_rank(word, ERGO_WORD_TENS);
    const long units = tens > 1 && ergo_word_rank(next, ERGO_WORD_UNDER_TWENTY) < 10
                           ? ergo_word_rank(next, ERGO_WORD_UNDER_TWENTY)
                           : 0;
    *value = (double)(tens ? 10 * tens + units : ergo_word_rank(word, ERGO_WORD_UNDER_TWENTY));
    return *value > 0 ? 1 + (units > 0) : 0;
}

uint32_t ergo_read_numeral(const ergo_words *words, size_t i, double *value)
{
    const bool compared = is_in(words, i - 1, ERGO_WORD_BEFORE_QUANTITY);
    const uint32_t count = ergo_read_under_hundred(words, i, value);
    const bool scaled = ergo_scale_of(ergo_word_at(words, i + 1)) > 1;
    if (count)
        return *value > 1 || scaled || compared || says(words, i + 1, "point")
                   ? count
                   : 0; /* "which one" */
    if (says(words, i, "half") && says(words, i + 1, "a") &&
        ergo_scale_of(ergo_word_at(words, i + 2)) > 1) {
        *value = 0.5;
        return 2;
    }
    *value = says(words, i, "zero") ? 0 : says(words, i, "twice") ? 2 : 1;
    return says(words, i, "zero") || (says(words, i, "a") && scaled) ||
           (is_in(words, i, ERGO_WORD_TIMES) && compared);
}

uint32_t ergo_read_fraction(const ergo_words *words, size_t i, double *value)
{
    if (says(words, i, "and") && says(words, i + 1, "a") && says(words, i + 2, "half")) {
        *value += 0.5;
        return 3;
    }
    uint32_t count = 0;
    double digits = 0;
    for (long rank; says(words, i, "point") && count < 6 &&
                    (rank = ergo_word_rank(ergo_word_at(words, i + 1 + count), ERGO_WORD_DIGIT));
         count++)
        digits = 10 * digits + (double)(rank - 1);
    *value += digits / pow(10, count);
    return count + (count > 0);
}

uint32_t ergo_read_scales(const ergo_words *words, size_t first, double *value)
{
    const bool is_range = says(words, first - 2, "between");
    double done = 0, group = *value, last_scale = HUGE_VAL;
    size_t i = first;
    for (double scale; (scale = ergo_scale_of(ergo_word_at(words, i))) > 1;) {
        const bool closes = scale >= 1000 && scale < last_scale;
        done = closes ? done + group * scale : group == 0 ? done * scale : done;
        group = closes ? 0 : group * scale;
        last_scale = closes ? scale : last_scale;
        i++;
        const size_t at = i + says(words, i, "and");
        double more;
        const uint32_t count = ergo_read_under_hundred(words, at, &more);
        const double next = ergo_scale_of(ergo_word_at(words, at + count));
        /* In "between one hundred and two hundred", another number starts. */
        if (count && scale != 12 && !(at > i && is_range) && next < last_scale && next != scale) {
            group += more;
            i = at + count;
        }
    }
    *value = done + group;
    return (uint32_t)(i - first);
}
