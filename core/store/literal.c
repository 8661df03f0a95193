#include "core/store/literal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ergo_parse_number(const char *text, double *value)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *value = strtod(text, &end) + 0.0; /* The sum turns -0 into 0. */
    return !*end && isfinite(*value);
}

void ergo_format_number(double value, char text[ERGO_NUMBER_BYTES])
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, ERGO_NUMBER_BYTES, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            return;
    }
}

double ergo_date_value(long year, long month, long day)
{
    return (double)year + (double)(32 * month + day) / 512;
}

/* Read "-NN" within [1, most], if that comes next. A zone such as "-05:00" does not count. */
static long date_part(const char **text, long most)
{
    if (**text != '-' || strspn(*text + 1, "0123456789") != 2 || (*text)[3] == ':')
        return 0;
    const long part = strtol(*text + 1, NULL, 10);
    if (part < 1 || part > most)
        return 0;
    *text += 3;
    return part;
}

bool ergo_parse_date(const char *text, double *value)
{
    const char *digits = text + (*text == '-');
    if (strspn(digits, "0123456789") != 4)
        return false;
    const char *rest = digits + 4;
    const long month = date_part(&rest, 12), day = month ? date_part(&rest, 31) : 0;
    *value = ergo_date_value(strtol(text, NULL, 10), month, day);
    const bool timed = strchr("T +-", *rest) && strspn(rest + (*rest != 0), "0123456789") == 2;
    return !*rest || strcmp(rest, "Z") == 0 || (timed && rest[3] == ':');
}
