#include "core/base/activity.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/utf8.h"

/* A line that wrapped could not be wiped. */
enum { QUIET_MILLISECONDS = 1000, STEP_MILLISECONDS = 100, LINE_BYTES = 72 };

static _Thread_local bool is_on, is_shown;
static _Thread_local int64_t due;

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1000 * (int64_t)now.tv_sec + now.tv_nsec / 1000000;
}

void ergo_activity_begin(void)
{
    const char *terminal = getenv("TERM");
    is_on = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    due = milliseconds() + QUIET_MILLISECONDS;
}

void ergo_activity_show(const char *format, ...)
{
    if (!is_on || milliseconds() < due)
        return;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ergo_utf8_scrub(line);
    ergo_utf8_defuse(line);
    fprintf(stderr, "\rergo: %s\033[K", line);
    is_shown = true;
    due = milliseconds() + STEP_MILLISECONDS;
}

void ergo_activity_end(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_on = is_shown = false;
}
