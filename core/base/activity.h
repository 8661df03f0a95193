/* A few words on how far a long piece of work has come, for another thread to show. */
#ifndef ERGO_BASE_ACTIVITY_H
#define ERGO_BASE_ACTIVITY_H

#include "core/base/error.h"

enum { ERGO_ACTIVITY_BYTES = 52 };

/* Only what this thread says between these two is heard. */
void ergo_activity_begin(void);
void ergo_activity_end(void);

void ergo_activity_say(const char *format, ...) ERGO_PRINTF(1, 2);

/* The latest words, which are safe on a terminal; or "". Threads  Any. */
void ergo_activity_read(char out[ERGO_ACTIVITY_BYTES]);

#endif
