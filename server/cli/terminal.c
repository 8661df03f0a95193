#include "server/cli/terminal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/activity.h"

// NOLINTBEGIN(concurrency-mt-unsafe): nothing sets a variable.
static bool is_terminal(int file)
{
    const char *name = getenv("TERM");
    return isatty(file) && !(name && strcmp(name, "dumb") == 0);
}

void ergo_ink_use(ergo_ink ink)
{
    static const int codes[] = {0, 1, 2, 36, 32, 33};
    const char *off = getenv("NO_COLOR");
    if (is_terminal(STDOUT_FILENO) && !(off && *off))
        printf("\033[0;%dm", codes[ink]);
}
// NOLINTEND(concurrency-mt-unsafe)

static struct {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    pthread_t thread;
    bool running;
    char text[64];
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER};

/* The cursor goes back to the line's start, so that a line of the log writes over the text. */
static void *tick(void *unused)
{
    struct timespec next;
    clock_gettime(CLOCK_MONOTONIC, &next);
    pthread_mutex_lock(&progress.lock);
    int seconds = 0;
    for (next.tv_sec++; progress.running;) {
        if (!pthread_cond_clockwait(&progress.ended, &progress.lock, CLOCK_MONOTONIC, &next))
            continue;
        char activity[ERGO_ACTIVITY_BYTES];
        ergo_activity_read(activity);
        fprintf(stderr, "%s, %d s%s%s\033[K\r", progress.text, ++seconds, *activity ? ": " : "",
                activity);
        next.tv_sec++;
    }
    pthread_mutex_unlock(&progress.lock);
    fputs(seconds ? "\033[K" : "", stderr);
    return unused;
}

void ergo_progress_show(const char *format, ...)
{
    if (!is_terminal(STDERR_FILENO))
        return;
    pthread_mutex_lock(&progress.lock);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(progress.text, sizeof progress.text, format, arguments);
    va_end(arguments);
    if (!progress.running)
        progress.running = pthread_create(&progress.thread, NULL, tick, NULL) == 0;
    pthread_mutex_unlock(&progress.lock);
}

void ergo_progress_end(void)
{
    if (!progress.running)
        return;
    pthread_mutex_lock(&progress.lock);
    progress.running = false;
    pthread_cond_signal(&progress.ended);
    pthread_mutex_unlock(&progress.lock);
    pthread_join(progress.thread, NULL);
}
