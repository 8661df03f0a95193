#ifndef ERGO_SERVER_LOG_H
#define ERGO_SERVER_LOG_H

#include "core/base/error.h"

/* Write "ergo: " and the message to standard error, always as one line. */
void ergo_log(const char *format, ...) ERGO_PRINTF(1, 2);

#endif
