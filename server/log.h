/* The log, on standard error. Any thread may write to it. */
#ifndef ERGO_SERVER_LOG_H
#define ERGO_SERVER_LOG_H

#include <stddef.h>

#include "core/base/error.h"

/* Write "ergo: " and the message, always as one line. */
void ergo_log(const char *format, ...) ERGO_PRINTF(1, 2);

/* Write up to 2 KiB of text as it is. It must hold nothing that a client could shape. */
void ergo_log_verbatim(const char *format, ...) ERGO_PRINTF(1, 2);

/* From now on, never wait for the log's reader. What it is not ready for is kept, up to 1 MiB, and
 * lines that find no room there are lost. */
void ergo_log_stop_waiting(void);

/* Write what was kept, for as long as the reader takes some within `milliseconds`. */
void ergo_log_flush(int milliseconds);

size_t ergo_log_lost_lines(void);

#endif
