#ifndef ERGO_SERVER_SERVICE_CLOCK_H
#define ERGO_SERVER_SERVICE_CLOCK_H

#include <time.h>

/* Seconds on a clock that never goes back. */
static inline double ergo_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The processor time that this thread has used. */
static inline double ergo_thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

#endif
