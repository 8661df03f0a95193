#include "server/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/utf8.h"

void ergo_log(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ergo_utf8_scrub(line);
    fprintf(stderr, "ergo: %s\n", line);
}
