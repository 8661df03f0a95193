#include "server/log.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/passwords.h"
#include "core/base/utf8.h"

enum { LINE_BYTES = 2048, BACKLOG_BYTES = 1 << 20, FOR_EVER = -1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards all of these. */
static char backlog[BACKLOG_BYTES];
static size_t start, end, lost;
static int patience = FOR_EVER;

/* A pipe that polls as writable takes PIPE_BUF bytes at once and unbroken. So the descriptor, which
 * other processes may share, need not be made non-blocking. */
static void write_backlog(int milliseconds)
{
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    while (start < end && poll(&output, 1, milliseconds) > 0) {
        const char *text = backlog + start;
        const size_t most = ERGO_MIN(end - start, (size_t)PIPE_BUF);
        const char *last = memrchr(text, '\n', most);
        const ssize_t written = write(STDERR_FILENO, text, last ? (size_t)(last - text) + 1 : most);
        if (written > 0)
            start += (size_t)written;
        else if (errno != EINTR)
            break;
    }
    if (start >= end - start) {
        memmove(backlog, backlog + start, end - start);
        end -= start;
        start = 0;
    }
}

static void put(const char *text)
{
    const size_t size = strlen(text);
    pthread_mutex_lock(&lock);
    if (size <= BACKLOG_BYTES - end) {
        memcpy(backlog + end, text, size); // NOLINT(bugprone-not-null-terminated-result): counted.
        end += size;
    } else {
        lost++;
    }
    write_backlog(patience);
    pthread_mutex_unlock(&lock);
}

void ergo_log_verbatim(const char *format, ...)
{
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(text);
}

void ergo_log(const char *format, ...)
{
    char line[LINE_BYTES - sizeof "ergo: \n"];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ergo_hide_passwords(line);
    ergo_utf8_defuse(line);
    ergo_log_verbatim("ergo: %s\n", line);
}

void ergo_log_stop_waiting(void)
{
    pthread_mutex_lock(&lock);
    patience = 0;
    pthread_mutex_unlock(&lock);
}

void ergo_log_flush(int milliseconds)
{
    pthread_mutex_lock(&lock);
    write_backlog(milliseconds);
    pthread_mutex_unlock(&lock);
}

size_t ergo_log_lost_lines(void)
{
    pthread_mutex_lock(&lock);
    const size_t count = lost;
    pthread_mutex_unlock(&lock);
    return count;
}
