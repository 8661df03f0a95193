#include "core/base/activity.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"

static _Thread_local bool is_heard;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char latest[ERGO_ACTIVITY_BYTES];

void ergo_activity_begin(void)
{
    is_heard = true;
}

void ergo_activity_end(void)
{
    ergo_activity_say("%s", "");
    is_heard = false;
}

void ergo_activity_say(const char *format, ...)
{
    if (!is_heard)
        return;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    vsnprintf(latest, sizeof latest, format, arguments);
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void ergo_activity_read(char out[ERGO_ACTIVITY_BYTES])
{
    pthread_mutex_lock(&lock);
    memcpy(out, latest, sizeof latest);
    pthread_mutex_unlock(&lock);
    ergo_utf8_scrub(out);
    ergo_utf8_defuse(out);
}
