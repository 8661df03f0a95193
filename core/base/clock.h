#ifndef ERGO_BASE_CLOCK_H
#define ERGO_BASE_CLOCK_H

#include <time.h>

/* Seconds on a clock that never goes back. */
static inline double ergo_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* One of those times, to wait until on CLOCK_MONOTONIC. */
static inline struct timespec ergo_timespec(double time)
{
    const time_t seconds = (time_t)time;
    return (struct timespec){seconds, (long)((time - (double)seconds) * 1e9)};
}

/* The processor time that this thread has used. */
static inline double ergo_thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

#endif
