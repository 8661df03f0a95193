#include "core/import/number_formats.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/import/dates.h"
#include "core/store/number.h"

/* ECMA-376, part 1, 18.8.30. The others are plain numbers. */
static const char *built_in_code(long id)
{
    static const struct {
        long first, last;
        const char *code;
    } codes[] = {{9, 10, "0%"},          {14, 16, "y-m-d"}, {17, 17, "mmm-yy"}, {18, 21, "h:mm"},
                 {22, 22, "y-m-d h:mm"}, {27, 31, "y-m-d"}, {32, 33, "h:mm"},   {34, 36, "y-m-d"},
                 {45, 47, "[h]:mm:ss"},  {50, 58, "y-m-d"}};
    for (size_t i = 0; i < ERGO_COUNT(codes); i++)
        if (id >= codes[i].first && id <= codes[i].last)
            return codes[i].code;
    return "";
}

static void note_unit(ergo_cell_format *format, const char *text, size_t size)
{
    for (; size && *text == ' '; size--)
        text++;
    while (size && text[size - 1] == ' ')
        size--;
    format->unit = format->unit ? format->unit : ergo_unit_named(text, size);
}

/* Pass a literal, a bracket or one character of the code. */
static const char *take_piece(ergo_cell_format *format, const char *at)
{
    if (*at == '"' || *at == '[') {
        const char *end = strchrnul(at + 1, *at == '[' ? ']' : '"');
        if (*at == '"')
            note_unit(format, at + 1, (size_t)(end - at) - 1);
        else if (at[1] == '$')
            note_unit(format, at + 2, strcspn(at + 2, "-]"));
        else
            format->is_elapsed |= end > at + 1 && at + 1 + strspn(at + 1, "hmsHMS") == end;
        return end + (*end != '\0');
    }
    const bool is_spacing = *at == '_' || *at == '*', is_escaped = is_spacing || *at == '\\';
    at += is_escaped;
    size_t size = *at != '\0';
    while ((at[size] & 0xC0) == 0x80)
        size++;
    const int letter = is_escaped ? 0 : tolower((unsigned char)*at);
    if (!is_spacing && (size > 1 || *at == '$'))
        note_unit(format, at, size);
    format->has_day |= letter == 'd';
    format->has_month |= letter == 'y' || (letter == 'm' && strncasecmp(at, "mmm", 3) == 0);
    format->has_hours |= letter == 'h';
    format->has_clock |= letter == 'h' || letter == 's';
    format->is_percent |= letter == '%';
    return at + size;
}

ergo_cell_format ergo_format_code(const char *code, long id)
{
    enum { MAX_PADDING = 20 };
    ergo_cell_format format = {0};
    code = code ? code : built_in_code(id);
    const size_t zeros = strspn(code, "0");
    format.padding = (uint8_t)(!code[zeros] && zeros <= MAX_PADDING ? zeros : 0);
    for (const char *at = code; *at && *at != ';';)
        at = take_piece(&format, at);
    return format;
}

static bool show_clock(double days, const ergo_cell_format *format, char value[ERGO_VALUE_BYTES])
{
    if (!(fabs(days) < 1e6))
        return false;
    const int64_t seconds = llround(days * ERGO_DAY_SECONDS);
    if (!format->is_elapsed && format->has_hours && seconds >= 0)
        return snprintf(value, ERGO_VALUE_BYTES, "%02" PRId64 ":%02" PRId64 ":%02" PRId64,
                        seconds / 3600, seconds / 60 % 60, seconds % 60) > 0;
    ergo_value_format(ergo_value_of(ERGO_DURATION, llround(days * ERGO_DAY_SECONDS * 1000)), value);
    return true;
}

static bool show_date(double days, const ergo_cell_format *format, bool from_1904,
                      char value[ERGO_VALUE_BYTES])
{
    enum { DAYS_TO_1904 = 1462, FALSE_LEAP_DAY = 60, LONGEST_SPAN = 366 };
    const bool is_dated = format->has_day || format->has_month;
    if (format->is_elapsed || (format->has_clock && days < (is_dated ? 1 : LONGEST_SPAN)))
        return show_clock(days, format, value);
    /* Excel counts a 29 February 1900. */
    days += from_1904 ? DAYS_TO_1904 : days > 0 && days < FALSE_LEAP_DAY;
    if (!ergo_serial_date(days, format->has_clock, value))
        return false;
    const size_t size = strlen(value);
    if (!format->has_day && !format->has_clock && strcmp(value + size - 3, "-01") == 0)
        value[size - 3] = '\0';
    return true;
}

bool ergo_show_number(const char *text, const ergo_cell_format *format, bool from_1904,
                      bool is_result, char value[ERGO_VALUE_BYTES])
{
    enum { SURE_BYTES = 15 };
    const size_t size = strlen(text);
    const bool is_timed =
        format->has_day || format->has_month || format->has_clock || format->is_elapsed;
    if (!is_timed && !format->is_percent && !format->unit && format->padding < 2 && size &&
        size <= SURE_BYTES && !text[strspn(text, "0123456789.-")])
        return memcpy(value, text, size + 1);
    ergo_value number;
    if (!ergo_number_parse(text, &number))
        return false;
    const double real = ergo_number_to_double(number);
    if (is_timed && show_date(real, format, from_1904, value))
        return true;
    if (size > SURE_BYTES && number.scale) {
        number =
            (ergo_value){.real = strtod(text, NULL), .kind = ERGO_NUMBER, .scale = ERGO_INEXACT};
        number = is_result ? ergo_number_tidy(number) : ergo_number_from_double(number.real);
    }
    if (format->is_percent && number.kind == ERGO_NUMBER)
        number = ergo_number_tidy(ergo_number_multiply(number, ergo_value_of(ERGO_NUMBER, 100)));
    char digits[ERGO_FORMATTED_BYTES];
    const char *shown = ergo_value_format(number, digits);
    const int zeros =
        real >= 0 && !number.scale ? ERGO_MAX(format->padding - (int)strlen(shown), 0) : 0;
    const char *unit = format->is_percent ? "%" : format->unit ? format->unit->symbol : "";
    return *shown && snprintf(value, ERGO_VALUE_BYTES, "%.*s%s%s%s", zeros, "00000000000000000000",
                              shown, *unit && *unit != '%' ? " " : "", unit) < ERGO_VALUE_BYTES;
}
