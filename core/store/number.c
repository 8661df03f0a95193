/* An exact number has no zeros at the end of its decimal places, so equal numbers have equal
 * fields. The work is done in 128 bits, where two such numbers always fit at one scale. */
#include "core/store/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

int64_t ergo_power_of_ten(unsigned exponent)
{
    static const int64_t powers[ERGO_MAX_SCALE + 1] = {1,
                                                       10,
                                                       100,
                                                       1000,
                                                       10000,
                                                       100000,
                                                       1000000,
                                                       10000000,
                                                       100000000,
                                                       1000000000,
                                                       10000000000,
                                                       100000000000,
                                                       1000000000000,
                                                       10000000000000,
                                                       100000000000000,
                                                       1000000000000000,
                                                       10000000000000000,
                                                       100000000000000000,
                                                       1000000000000000000};
    return powers[exponent];
}

static ergo_value inexact(long double real)
{
    const double narrow = (double)real + 0.0; /* The sum turns -0 into 0. */
    if (!isfinite(narrow))
        return ergo_missing();
    return (ergo_value){
        .real = narrow, .term = ERGO_NONE, .kind = ERGO_NUMBER, .scale = ERGO_INEXACT};
}

static bool is_exact(ergo_value number)
{
    return number.scale != ERGO_INEXACT;
}

static long double widen(ergo_value number)
{
    return is_exact(number)
               ? (long double)number.digits / (long double)ergo_power_of_ten(number.scale)
               : (long double)number.real;
}

ergo_value ergo_number_decimal(int64_t digits, unsigned scale)
{
    for (; scale && digits % 10 == 0; scale--)
        digits /= 10;
    if (scale > ERGO_MAX_SCALE)
        return inexact((long double)digits / powl(10, scale));
    ergo_value number = ergo_value_of(ERGO_NUMBER, digits);
    number.scale = (uint8_t)scale;
    return number;
}

bool ergo_number_digits(ergo_value number, unsigned scale, int64_t *out)
{
    return number.scale <= scale && scale <= ERGO_MAX_SCALE &&
           !__builtin_mul_overflow(number.digits, ergo_power_of_ten(scale - number.scale), out) &&
           *out != INT64_MIN;
}

static ergo_value decimal(wide digits, unsigned scale)
{
    for (; digits != (int64_t)digits && scale && digits % 10 == 0; scale--)
        digits /= 10;
    return digits == (int64_t)digits ? ergo_number_decimal((int64_t)digits, scale)
                                     : inexact((long double)digits / powl(10, scale));
}

static wide at_scale(ergo_value number, unsigned scale)
{
    return (wide)number.digits * ergo_power_of_ten(scale - number.scale);
}

/* False if the text is no number, or has too many digits to be exact. */
static bool parse_exact(const char *text, ergo_value *out)
{
    const wide most = (wide)INT64_MAX * INT64_MAX / 10;
    const char *at = text + (*text == '-' || *text == '+');
    wide digits = 0;
    long scale = 0, count = 0;
    for (bool after_point = false; digits < most; at++) {
        if (*at == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (*at < '0' || *at > '9')
            break;
        digits = 10 * digits + (*at - '0');
        scale += after_point;
        count++;
    }
    if ((*at == 'e' || *at == 'E') && at[1] && !at[1 + strspn(at + 1, "+-0123456789")]) {
        char *end;
        const long exponent = strtol(at + 1, &end, 10);
        if (exponent < -100 || exponent > 100)
            return false;
        scale -= exponent;
        at = end;
    }
    for (; scale < 0 && digits < most; scale++)
        digits *= 10;
    if (*at || !count || scale < 0)
        return false;
    *out = decimal(*text == '-' ? -digits : digits, (unsigned)scale);
    return out->kind == ERGO_NUMBER && is_exact(*out);
}

bool ergo_whole_parse(const char *text, int64_t *out)
{
    enum { MOST_DIGITS = 15 };
    int64_t number = 0;
    size_t size = 0;
    for (; size < MOST_DIGITS && text[size] >= '0' && text[size] <= '9'; size++)
        number = 10 * number + (text[size] - '0');
    *out = number;
    return size && !text[size] && (*text != '0' || size == 1);
}

bool ergo_number_parse(const char *text, ergo_value *out)
{
    int64_t whole;
    if (ergo_whole_parse(text, &whole)) {
        *out = ergo_value_of(ERGO_NUMBER, whole);
        return true;
    }
    if (parse_exact(text, out))
        return true;
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *out = inexact((long double)strtod(text, &end));
    return !*end && out->kind == ERGO_NUMBER;
}

static void format_shortest(double real, char text[ERGO_FORMATTED_BYTES])
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, ERGO_FORMATTED_BYTES, "%.*g", digits, real);
        if (strtod(text, NULL) == real)
            return;
    }
}

void ergo_number_format(ergo_value number, char text[ERGO_FORMATTED_BYTES])
{
    if (!is_exact(number) || (number.scale > 4 && fabsl(widen(number)) < 1e-4L)) {
        format_shortest(ergo_number_to_double(number), text);
        return;
    }
    /* Backwards from the last digit. snprintf() would take a third of a large table's load. */
    char digits[ERGO_FORMATTED_BYTES], *const end = digits + sizeof digits, *at = end;
    uint64_t rest = number.digits < 0 ? -(uint64_t)number.digits : (uint64_t)number.digits;
    *--at = '\0';
    for (unsigned place = 0; rest || place <= number.scale; place++, rest /= 10) {
        if (place && place == number.scale)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (number.digits < 0)
        *--at = '-';
    memcpy(text, at, (size_t)(end - at));
}

ergo_value ergo_number_from_double(double real)
{
    char text[ERGO_FORMATTED_BYTES];
    ergo_value number;
    format_shortest(real, text);
    return ergo_number_parse(text, &number) ? number : ergo_missing();
}

double ergo_number_to_double(ergo_value number)
{
    /* Two doubles that are exact have a quotient that is rounded once. */
    const int64_t most = INT64_C(1) << 53;
    if (is_exact(number) && number.digits < most && number.digits > -most)
        return (double)number.digits / (double)ergo_power_of_ten(number.scale);
    return (double)widen(number);
}

ergo_value ergo_number_tidy(ergo_value number)
{
    if (is_exact(number))
        return number;
    char text[ERGO_FORMATTED_BYTES];
    snprintf(text, sizeof text, "%.15g", number.real);
    ergo_value tidy;
    return ergo_number_parse(text, &tidy) ? tidy : number;
}

/* Whether 15 digits may not tell them apart. */
static bool are_close(ergo_value a, ergo_value b)
{
    const double x = ergo_number_to_double(a), y = ergo_number_to_double(b);
    return fabs(x - y) <= 1e-13 * fabs(x);
}

int ergo_number_compare(ergo_value a, ergo_value b)
{
    if (is_exact(a) && a.scale == b.scale)
        return (a.digits > b.digits) - (a.digits < b.digits);
    if ((!is_exact(a) || !is_exact(b)) && are_close(a, b)) {
        a = ergo_number_tidy(a);
        b = ergo_number_tidy(b);
    }
    if (!is_exact(a) || !is_exact(b)) {
        const double x = ergo_number_to_double(a), y = ergo_number_to_double(b);
        return (x > y) - (x < y);
    }
    const unsigned scale = ERGO_MAX(a.scale, b.scale);
    const wide x = at_scale(a, scale), y = at_scale(b, scale);
    return (x > y) - (x < y);
}

ergo_value ergo_number_add(ergo_value a, ergo_value b)
{
    if (!is_exact(a) || !is_exact(b))
        return inexact((long double)ergo_number_to_double(a) +
                       (long double)ergo_number_to_double(b));
    const unsigned scale = ERGO_MAX(a.scale, b.scale);
    return decimal(at_scale(a, scale) + at_scale(b, scale), scale);
}

ergo_value ergo_number_negate(ergo_value a)
{
    return is_exact(a) ? decimal(-(wide)a.digits, a.scale) : inexact(-widen(a));
}

ergo_value ergo_number_multiply(ergo_value a, ergo_value b)
{
    return is_exact(a) && is_exact(b)
               ? decimal((wide)a.digits * b.digits, (unsigned)a.scale + b.scale)
               : inexact(widen(a) * widen(b));
}

ergo_value ergo_number_divide(ergo_value a, ergo_value b)
{
    if (widen(b) == 0)
        return ergo_missing();
    if (is_exact(a) && is_exact(b)) {
        const wide scaled = (wide)a.digits * ergo_power_of_ten(ERGO_MAX_SCALE);
        if (scaled % b.digits == 0)
            return decimal(scaled / b.digits, (unsigned)(ERGO_MAX_SCALE + a.scale - b.scale));
    }
    return inexact(widen(a) / widen(b));
}

ergo_value ergo_number_percent(ergo_value part, ergo_value whole)
{
    part = ergo_number_multiply(part, decimal(100, 0));
    return part.kind == ERGO_NUMBER ? ergo_number_divide(part, whole) : part;
}

ergo_value ergo_amount_of(ergo_value value)
{
    return value.kind == ERGO_DURATION ? decimal(value.milliseconds, 3) : value;
}

ergo_value ergo_number_round(ergo_value number, int64_t places)
{
    number = ergo_number_tidy(number);
    if (places < 0 || places > ERGO_MAX_SCALE)
        return ergo_missing();
    if (!is_exact(number)) {
        const long double unit = (long double)ergo_power_of_ten((unsigned)places);
        return ergo_number_tidy(inexact(roundl(widen(number) * unit) / unit));
    }
    if (number.scale <= places)
        return number;
    const wide unit = ergo_power_of_ten(number.scale - (unsigned)places);
    return decimal((number.digits + (number.digits < 0 ? -unit : unit) / 2) / unit,
                   (unsigned)places);
}

ergo_sum ergo_sum_of(ergo_value number)
{
    return is_exact(number) ? (ergo_sum){number.digits, .scale = number.scale}
                            : (ergo_sum){.inexact = widen(number), .is_inexact = true};
}

void ergo_sum_merge(ergo_sum *sum, const ergo_sum *more)
{
    const unsigned scale = ERGO_MAX(sum->scale, more->scale);
    wide own = sum->digits, other = more->digits;
    if ((sum->scale == more->scale ||
         (!__builtin_mul_overflow(own, ergo_power_of_ten(scale - sum->scale), &own) &&
          !__builtin_mul_overflow(other, ergo_power_of_ten(scale - more->scale), &other))) &&
        !__builtin_add_overflow(own, other, &own)) {
        sum->digits = own;
        sum->scale = scale;
    } else {
        sum->inexact += (long double)more->digits / (long double)ergo_power_of_ten(more->scale);
        sum->is_inexact = true;
    }
    if (more->is_inexact) {
        sum->inexact += more->inexact;
        sum->is_inexact = true;
    }
}

void ergo_sum_add(ergo_sum *sum, ergo_value number)
{
    const ergo_sum one = ergo_sum_of(number);
    ergo_sum_merge(sum, &one);
}

ergo_value ergo_sum_result(const ergo_sum *sum)
{
    const ergo_value exact = decimal(sum->digits, sum->scale);
    return sum->is_inexact ? inexact(widen(exact) + sum->inexact) : exact;
}
